// Creating, compiling, linking and building programs.
#include <algorithm>
#include <cstring>

#include "opencl/api.h"
#include "runtime/programs/binaries.h"
#include "support/environment.h"

namespace weft {
namespace {

using BuildCallback = void(CL_CALLBACK*)(cl_program, void* user_data);

/// The devices that the application listed, or if it listed none, all those of the context or program.
template <class Owner>
Devices devices_of(const Owner& owner, cl_uint count, const cl_device_id* list) {
  Devices devices;
  for (cl_device_id given : checked_list(count, list, "the devices")) {
    devices.emplace_back(checked(given));
    require(owner.has(*devices.back()), CL_INVALID_DEVICE, "a device is not one of the ", name_of(owner.kind),
            "'s");
  }
  return devices.empty() ? owner.devices() : devices;
}

std::string options_of(const char* text) { return text != nullptr ? text_from_application(text) : ""; }

/// Calls the application's callback. Then, if the build failed, throws an error whose reason is the build
/// log.
void finish_build(Program& program, Outcome outcome, BuildCallback callback, void* user_data,
                  cl_int invalid_options, cl_int failure) {
  std::string log;
  for (const Ref<Device>& device : program.devices()) {
    if (const Build build = program.build_on(*device); build.status == CL_BUILD_ERROR) log = build.log;
  }
  if (callback != nullptr) callback(handle(program), user_data);
  require(outcome == Outcome::success, outcome == Outcome::invalid_options ? invalid_options : failure, log);
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_program CL_API_CALL clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                                 const size_t* lengths, cl_int* status) {
  return guarded(status, [&] {
    Context& owner = checked(context);
    require(count != 0 && strings != nullptr, CL_INVALID_VALUE,
            "the list of source strings is null or empty");
    Source source;
    for (cl_uint i = 0; i < count; ++i) {
      require(strings[i] != nullptr, CL_INVALID_VALUE, "source string ", i, " is null");
      source.emplace_back(strings[i],
                          lengths != nullptr && lengths[i] != 0 ? lengths[i] : std::strlen(strings[i]));
    }
    return publish(make<Program>(owner, std::move(source)));
  });
}

cl_program CL_API_CALL clCreateProgramWithIL(cl_context context, const void* module, size_t size,
                                             cl_int* status) {
  return guarded(status, [&] {
    Context& owner = checked(context);
    require(module != nullptr && size != 0, CL_INVALID_VALUE,
            "the IL pointer is null, or its length is zero");
    const auto* bytes = static_cast<const uint8_t*>(module);
    return publish(make<Program>(owner, Bytes(bytes, bytes + size)));
  });
}

cl_int CL_API_CALL clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t size,
                                                      const void* value) {
  return guarded([&] {
    Program& target = checked(program);
    const std::optional<IntermediateCode>& code = target.intermediate_code();
    if (!code) fail(CL_INVALID_PROGRAM, "the program was not created from SPIR-V");
    const auto found = std::ranges::find(code->constants, id, &SpecConstant::id);
    require(found != code->constants.end(), CL_INVALID_SPEC_ID,
            "the module has no specialisation constant with the id ", id);
    require(size == found->size && value != nullptr, CL_INVALID_VALUE,
            "the specialisation constant needs a value of ", found->size, " bytes");
    SpecConstant constant = *found;
    std::memcpy(&constant.bits, value, size);
    target.specialize(constant);
  });
}

cl_int CL_API_CALL clSetProgramReleaseCallback(cl_program program, void(CL_CALLBACK*)(cl_program, void*),
                                               void*) {
  return guarded([&] {
    checked(program);
    fail(CL_INVALID_OPERATION, "destructors of program-scope variables are not supported");
  });
}

cl_program CL_API_CALL clCreateProgramWithBinary(cl_context context, cl_uint count,
                                                 const cl_device_id* devices, const size_t* sizes,
                                                 const unsigned char** binaries, cl_int* binary_statuses,
                                                 cl_int* status) {
  return guarded(status, [&] {
    Context& owner = checked(context);
    require(count != 0, CL_INVALID_VALUE, "the list of devices is empty");
    Devices targets = devices_of(owner, count, devices);
    require(sizes != nullptr && binaries != nullptr, CL_INVALID_VALUE, "lengths or binaries is null");
    std::vector<ProgramBinary> loaded;
    std::optional<Error> worst;
    for (cl_uint i = 0; i < count; ++i) {
      cl_int code = CL_SUCCESS;
      try {
        require(binaries[i] != nullptr && sizes[i] != 0, CL_INVALID_VALUE, "binary ", i, " is null or empty");
        loaded.push_back(load_binary({binaries[i], sizes[i]}, *targets[i]));
      } catch (const Error& error) {
        code = error.code;
        if (!worst || code == CL_INVALID_VALUE) worst = error;
      }
      if (binary_statuses != nullptr) binary_statuses[i] = code;
    }
    if (worst) fail(worst->code, worst->what());
    return publish(make<Program>(owner, std::move(targets), std::move(loaded)));
  });
}

cl_program CL_API_CALL clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count,
                                                         const cl_device_id* devices, const char*,
                                                         cl_int* status) {
  return guarded(status, [&]() -> cl_program {
    devices_of(checked(context), count, devices);
    fail(CL_INVALID_VALUE, "the devices have no built-in kernels");
  });
}

cl_int CL_API_CALL clRetainProgram(cl_program program) { return retain(program); }

cl_int CL_API_CALL clReleaseProgram(cl_program program) { return release(program); }

cl_int CL_API_CALL clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id* devices,
                                  const char* options, BuildCallback callback, void* user_data) {
  return guarded([&] {
    const Ref<Program> target = checked(program);
    check_callback(callback, user_data);
    const Outcome outcome = target->build(devices_of(*target, device_count, devices), options_of(options));
    finish_build(*target, outcome, callback, user_data, CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE);
  });
}

cl_int CL_API_CALL clCompileProgram(cl_program program, cl_uint device_count, const cl_device_id* devices,
                                    const char* options, cl_uint header_count,
                                    const cl_program* header_programs, const char** header_names,
                                    BuildCallback callback, void* user_data) {
  return guarded([&] {
    const Ref<Program> target = checked(program);
    check_callback(callback, user_data);
    checked_list(header_count, header_names, "header_include_names");
    std::vector<Header> headers;
    for (cl_program header : checked_list(header_count, header_programs, "input_headers")) {
      const char* name = header_names[headers.size()];
      require(name != nullptr, CL_INVALID_VALUE, "a name in header_include_names is null");
      const auto& source = in_context(target->context(), checked(header)).source();
      require(source.has_value(), CL_INVALID_OPERATION, "the header ", name, " has no source");
      headers.push_back({name, *source});
    }
    const Outcome outcome =
        target->compile(devices_of(*target, device_count, devices), options_of(options), headers);
    finish_build(*target, outcome, callback, user_data, CL_INVALID_COMPILER_OPTIONS,
                 CL_COMPILE_PROGRAM_FAILURE);
  });
}

cl_program CL_API_CALL clLinkProgram(cl_context context, cl_uint device_count, const cl_device_id* devices,
                                     const char* options, cl_uint input_count, const cl_program* inputs,
                                     BuildCallback callback, void* user_data, cl_int* status) {
  cl_program linked = nullptr;
  guarded(status, [&] {
    Context& owner = checked(context);
    check_callback(callback, user_data);
    const Ref<Program> target = make<Program>(owner, devices_of(owner, device_count, devices));
    require(input_count != 0 && inputs != nullptr, CL_INVALID_VALUE,
            "the list of input programs is null or empty");
    std::vector<Ref<Program>> parts;
    for (cl_program input : std::span(inputs, input_count))
      parts.emplace_back(in_context(owner, checked(input)));
    const Outcome outcome = target->link(parts, options_of(options));
    if (outcome == Outcome::invalid_options)
      callback = nullptr;
    else
      linked = publish(target);  // Also after a failed link, so that its log can be read.
    finish_build(*target, outcome, callback, user_data, CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE);
    return linked;
  });
  return linked;
}
