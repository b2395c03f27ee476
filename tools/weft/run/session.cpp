#include "run/session.h"

#include <iostream>

#include "files.h"
#include "protocol/binary.h"
#include "support/files.h"
#include "support/settings.h"
#include "support/text.h"
#include "target/spirv.h"
#include "text.h"

namespace weft::tool {
namespace {

void CL_CALLBACK keep_reason(const char* reason, const void* /*details*/, size_t /*size*/, void* kept) {
  // Drops the leading name of the API function, which means nothing to the tool's user.
  const std::string text = reason;
  *static_cast<std::string*>(kept) = text.substr(text.find(": ") + 2);
}

/// Returns the text as a C string literal.
std::string c_literal(const std::string& text) {
  std::string literal = "\"";
  for (const char character : text) {
    if (character == '"' || character == '\\' || character == '?') literal += '\\';
    literal += character == '\n' ? ' ' : character;
  }
  return literal + '"';
}

}  // namespace

RunSession::RunSession(const Driver& driver, cl_device_id device) : api_(driver.api()), device_(device) {
  cl_int status = CL_SUCCESS;
  context_ = api_.clCreateContext(nullptr, 1, &device_, keep_reason, &reason_, &status);
  check(status, "cannot open the device", Exit::no_driver);
  queue_ = api_.clCreateCommandQueue(context_, device_, CL_QUEUE_PROFILING_ENABLE, &status);
  check(status, "cannot open the device", Exit::no_driver);
}

void RunSession::check(cl_int status, const std::string& what, Exit code) const {
  if (status != CL_SUCCESS)
    throw Failure(code, concat(what, ": ",
                               reason_.empty() ? concat("error ", status) : join(split(reason_, '\n'), " ")));
}

ProgramSignature RunSession::build(const std::string& file, const std::string& options) {
  const std::filesystem::path path = from_utf8(file);
  const std::string content = read_text(path);
  // The file is a separate source string, so that its byte-order mark is at the start of a string.
  const std::string directive = concat("#line 1 ", c_literal(file), "\n");
  const char* strings[] = {directive.c_str(), content.c_str()};
  const size_t lengths[] = {directive.size(), content.size()};
  cl_int status = CL_SUCCESS;
  program_ = is_spirv(bytes_of(content))
                 ? api_.clCreateProgramWithIL(context_, content.data(), content.size(), &status)
                 : api_.clCreateProgramWithSource(context_, 2, strings, lengths, &status);
  check(status, file);
  std::string folder;
  for (const char character : absolute(path).parent_path().generic_string())
    folder.append(character == '"' ? "\\" : "") += character;
  status = api_.clBuildProgram(program_, 0, nullptr, concat("-I \"", folder, "\" ", options).c_str(), nullptr,
                               nullptr);
  if (status == CL_INVALID_BUILD_OPTIONS) check(status, "--options");

  size_t size = 0;
  api_.clGetProgramBuildInfo(program_, device_, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::vector<char> log(size + 1);
  api_.clGetProgramBuildInfo(program_, device_, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  std::cerr << log.data();
  if (status != CL_SUCCESS) throw Failure(Exit::bad_input, file + " does not build");

  // The signature comes from the binary, because clGetKernelArgInfo does not resolve typedefs.
  check(api_.clGetProgramInfo(program_, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr), file);
  Bytes binary(size);
  uint8_t* place = binary.data();
  check(api_.clGetProgramInfo(program_, CL_PROGRAM_BINARIES, sizeof place, &place, nullptr), file);
  ProgramBinary program = decode_binary(binary);
  if (program.foreign) throw Failure(Exit::no_driver, "the driver and the tool are not from the same build");
  return std::move(program.module.signature);
}

cl_mem RunSession::bind(cl_kernel kernel, cl_uint index, const RunArgument& argument) {
  const auto set = [&](cl_int status, size_t size, const void* value) {
    check(status == CL_SUCCESS ? api_.clSetKernelArg(kernel, index, size, value) : status,
          argument.parameter.name);
  };
  cl_int status = CL_SUCCESS;
  cl_mem memory = nullptr;
  if (argument.parameter.kind == ArgumentKind::sampler) {
    cl_sampler sampler = api_.clCreateSamplerWithProperties(context_, argument.sampler.data(), &status);
    set(status, sizeof sampler, &sampler);
  } else if (argument.parameter.kind == ArgumentKind::image) {
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, argument.extent[0], argument.extent[1]};
    memory = api_.clCreateImage(context_, CL_MEM_READ_WRITE, &format, &shape, nullptr, &status);
    set(status, sizeof memory, &memory);
  } else if (argument.is_memory()) {
    memory = api_.clCreateBuffer(context_, CL_MEM_READ_WRITE, argument.data.bytes.size(), nullptr, &status);
    set(status, sizeof memory, &memory);
  } else if (argument.parameter.kind == ArgumentKind::local_pointer) {
    set(status, argument.local_bytes, nullptr);
  } else {
    set(status, argument.data.bytes.size(), argument.data.bytes.data());
  }
  return memory;
}

void RunSession::transfer(cl_mem memory, RunArgument& argument, bool to_device) {
  const auto move = [&](auto write, auto read, auto... place) {
    void* bytes = argument.data.bytes.data();
    check(to_device ? write(queue_, memory, CL_TRUE, place..., bytes, 0, nullptr, nullptr)
                    : read(queue_, memory, CL_TRUE, place..., bytes, 0, nullptr, nullptr),
          argument.parameter.name);
  };
  if (argument.parameter.kind != ArgumentKind::image)
    return move(api_.clEnqueueWriteBuffer, api_.clEnqueueReadBuffer, 0, argument.data.bytes.size());
  const size_t origin[3] = {};
  const size_t region[3] = {argument.extent[0], argument.extent[1], 1};
  move(api_.clEnqueueWriteImage, api_.clEnqueueReadImage, origin, region, 0, 0);
}

double RunSession::launch(cl_kernel kernel, const LaunchSizes& sizes) {
  cl_event event = nullptr;
  const cl_int status =
      api_.clEnqueueNDRangeKernel(queue_, kernel, sizes.global.size(), nullptr, sizes.global.data(),
                                  sizes.local.empty() ? nullptr : sizes.local.data(), 0, nullptr, &event);
  check(status, status == CL_OUT_OF_RESOURCES ? "cannot launch the kernel" : "--global and --local");
  // Unlike clWaitForEvents, clFinish does not overwrite `reason_` if the kernel fails.
  api_.clFinish(queue_);
  cl_int outcome = CL_COMPLETE;
  api_.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, nullptr);
  if (outcome != CL_COMPLETE && settings().check)
    throw Failure(Exit::failed, "the kernel failed");  // The check has printed the reason.
  check(outcome, "the kernel failed", Exit::failed);
  const auto time = [&](cl_profiling_info name) {
    cl_ulong nanoseconds = 0;
    check(api_.clGetEventProfilingInfo(event, name, sizeof nanoseconds, &nanoseconds, nullptr),
          "cannot read the kernel's run time");
    return nanoseconds;
  };
  const cl_ulong nanoseconds = time(CL_PROFILING_COMMAND_END) - time(CL_PROFILING_COMMAND_START);
  api_.clReleaseEvent(event);
  return static_cast<double>(nanoseconds) / 1e9;
}

double RunSession::run(const std::string& name, std::vector<RunArgument>& arguments, const LaunchSizes& sizes,
                       unsigned repeats) {
  cl_int status = CL_SUCCESS;
  cl_kernel kernel = api_.clCreateKernel(program_, name.c_str(), &status);
  check(status, name);
  std::vector<std::pair<cl_mem, RunArgument*>> memories;
  for (cl_uint i = 0; i < arguments.size(); ++i)
    if (cl_mem memory = bind(kernel, i, arguments[i])) memories.emplace_back(memory, &arguments[i]);

  double best = std::numeric_limits<double>::infinity();
  for (unsigned repeat = 0; repeat < repeats; ++repeat) {
    for (const auto& [memory, argument] : memories)
      if (repeat == 0 || argument->may_be_written()) transfer(memory, *argument, true);
    best = std::min(best, launch(kernel, sizes));
  }
  for (const auto& [memory, argument] : memories) transfer(memory, *argument, false);
  return best;
}

}  // namespace weft::tool
