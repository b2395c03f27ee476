#include <algorithm>

#include "opencl/info.h"

namespace weft {
namespace {

void write_binaries(Program& program, InfoReply reply) {
  const size_t count = program.devices().size();
  auto* const* targets = static_cast<unsigned char**>(reply.reserve(count * sizeof(unsigned char*)));
  for (size_t i = 0; targets != nullptr && i < count; ++i)
    if (targets[i] != nullptr) std::ranges::copy(*program.exported_binary(i), targets[i]);
}

std::vector<size_t> binary_sizes(Program& program) {
  std::vector<size_t> sizes(program.devices().size());
  for (size_t i = 0; i < sizes.size(); ++i) sizes[i] = program.exported_binary(i)->size();
  return sizes;
}

std::string kernel_names(const ProgramSignature& program) {
  std::string names;
  for (const KernelSignature& kernel : program.kernels)
    names += concat(names.empty() ? "" : ";", kernel.name);
  return names;
}

void program_info(Program& program, cl_program_info name, InfoReply reply) {
  switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return reply.as<cl_uint>(program.application_references());
    case CL_PROGRAM_CONTEXT: return reply.as<cl_context>(handle(program.context()));
    case CL_PROGRAM_NUM_DEVICES: return reply.as<cl_uint>(program.devices().size());
    case CL_PROGRAM_DEVICES: return reply.devices(program.devices());
    case CL_PROGRAM_SOURCE: return reply.text(program.source_text());
    case CL_PROGRAM_IL: {
      const std::optional<IntermediateCode>& code = program.intermediate_code();
      return reply.list<uint8_t>(code ? code->spirv : ByteView());
    }
    case CL_PROGRAM_BINARY_SIZES: return reply.list<size_t>(binary_sizes(program));
    case CL_PROGRAM_BINARIES: return write_binaries(program, reply);
    case CL_PROGRAM_NUM_KERNELS: return reply.as<size_t>(Program::Use(program).signature().kernels.size());
    case CL_PROGRAM_KERNEL_NAMES: return reply.text(kernel_names(Program::Use(program).signature()));
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: return reply.as<cl_bool>(CL_FALSE);
    default: InfoReply::unknown(name);
  }
}

cl_program_binary_type binary_type(const Build& build) {
  if (!build.binary) return CL_PROGRAM_BINARY_TYPE_NONE;
  switch (build.binary->module.kind) {
    case ModuleKind::object: return CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    case ModuleKind::library: return CL_PROGRAM_BINARY_TYPE_LIBRARY;
    default: return CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  }
}

void build_info(const Build& build, cl_program_build_info name, InfoReply reply) {
  switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return reply.as<cl_build_status>(build.status);
    case CL_PROGRAM_BUILD_OPTIONS: return reply.text(build.options);
    case CL_PROGRAM_BUILD_LOG: return reply.text(build.log);
    case CL_PROGRAM_BINARY_TYPE: return reply.as<cl_program_binary_type>(binary_type(build));
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
      return reply.as<size_t>(build.executable ? build.executable->signature().variable_bytes : 0);
    default: InfoReply::unknown(name);
  }
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_int CL_API_CALL clGetProgramInfo(cl_program program, cl_program_info name, size_t capacity, void* value,
                                    size_t* size) {
  return guarded([&] { program_info(checked(program), name, {capacity, value, size}); });
}

cl_int CL_API_CALL clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                                         size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    const Program& built = checked(program);
    require(built.has(checked(device)), CL_INVALID_DEVICE, "the device is not one of the program's");
    build_info(built.build_on(checked(device)), name, {capacity, value, size});
  });
}
