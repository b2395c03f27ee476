#include "harness/session.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <mutex>

#include "harness/spirv.h"

namespace weft::test {
namespace {

template <class T>
const T* data_or_null(const std::vector<T>& items) {
  return items.empty() ? nullptr : items.data();
}

/// Saves a program in the folder WEFT_TEST_PROGRAMS, if that is set: see SAVES_PROGRAMS in
/// tests/CMakeLists.txt. Each file holds the build options, a NUL and the source.
void save_program(const std::string& source, const std::string& options) {
  const char* folder = std::getenv("WEFT_TEST_PROGRAMS");
  if (folder == nullptr) return;
  const std::string text = options + '\0' + source;
  std::filesystem::create_directories(folder);
  std::ofstream(std::filesystem::path(folder) / std::to_string(std::hash<std::string>()(text)),
                std::ios::binary)
      << text;
}

}  // namespace

struct Session::Reasons {
  std::mutex mutex;  ///< Guards `last`. No other lock is taken while it is held.
  std::string last;

  static void CL_CALLBACK record(const char* reason, const void*, size_t, void* self) {
    auto& reasons = *static_cast<Reasons*>(self);
    const std::scoped_lock lock(reasons.mutex);
    reasons.last = reason;
  }
  static void CL_CALLBACK destroy(cl_context, void* self) { delete static_cast<Reasons*>(self); }
};

Session::Session(cl_device_id device)
    : device_(device),
      reasons_(new Reasons),
      context_(create(clCreateContext, nullptr, 1, &device, Reasons::record, reasons_)),
      queue_(new_queue()) {
  check(clSetContextDestructorCallback(context_, Reasons::destroy, reasons_));
}

Queue Session::new_queue(cl_command_queue_properties properties) const {
  const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, properties, 0};
  return Queue(create(clCreateCommandQueueWithProperties, context_, device_, list));
}

std::string Session::last_reason() const {
  const std::scoped_lock lock(reasons_->mutex);
  return reasons_->last;
}

std::string Session::take_reason() const {
  const std::scoped_lock lock(reasons_->mutex);
  return std::exchange(reasons_->last, {});
}

void Session::explain(cl_int status, const std::string& what) const {
  if (status != CL_SUCCESS) throw CallFailed(status, what + ": " + last_reason());
}

Program Session::program_of(const std::string& source) const {
  const char* text = source.data();
  const size_t length = source.size();
  return Program(create(clCreateProgramWithSource, context_, 1, &text, &length));
}

BuildResult Session::try_build(const std::string& source, const std::string& options) const {
  const std::optional<std::string> module = translated(source, options);
  const Program program =
      module ? Program(create(clCreateProgramWithIL, context_, module->data(), module->size()))
             : program_of(source);
  const cl_int status = clBuildProgram(program, 1, &device_, options.c_str(), nullptr, nullptr);
  if (status == CL_SUCCESS) save_program(source, options);
  return {status, build_log(program), program};
}

Program Session::build(const std::string& source, const std::string& options) const {
  const BuildResult result = try_build(source, options);
  check(result.status, "clBuildProgram:\n" + result.log);
  return result.program;
}

std::string Session::build_log(cl_program program) const {
  return info_text(clGetProgramBuildInfo, program, device_, CL_PROGRAM_BUILD_LOG);
}

std::vector<unsigned char> Session::binary_of(cl_program program) {
  std::vector<unsigned char> binary(info<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES));
  unsigned char* bytes = binary.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr), "reading a binary");
  return binary;
}

Program Session::build_binary(const std::vector<unsigned char>& binary) const {
  const unsigned char* bytes = binary.data();
  const size_t size = binary.size();
  Program program(create(clCreateProgramWithBinary, context_, 1, &device_, &size, &bytes, nullptr));
  explain(clBuildProgram(program, 1, &device_, "", nullptr, nullptr), "building a binary");
  return program;
}

Kernel Session::kernel(cl_program program, const std::string& name) {
  return Kernel(create(clCreateKernel, program, name.c_str()));
}

Kernel Session::kernel_of(const std::string& source, const std::string& options) const {
  const Program program = build(source, options);
  return kernel(program, info_text(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES));
}

Memory Session::buffer_of_bytes(const void* bytes, size_t size) const {
  return Memory(create(clCreateBuffer, context_, CL_MEM_COPY_HOST_PTR, size, const_cast<void*>(bytes)));
}

Event Session::read_bytes_async(cl_mem buffer, void* bytes, size_t size, const WaitList& waits) const {
  Event event;
  explain(clEnqueueReadBuffer(queue_, buffer, CL_FALSE, 0, size, bytes, waits.size(), data_or_null(waits),
                              event.out()),
          "clEnqueueReadBuffer");
  return event;
}

cl_int Session::enqueue(cl_kernel kernel, const Range& range, const WaitList& waits, Event& event) const {
  return clEnqueueNDRangeKernel(queue_, kernel, range.global.size(), data_or_null(range.offset),
                                range.global.data(), data_or_null(range.local), waits.size(),
                                data_or_null(waits), event.out());
}

Event Session::launch(cl_kernel kernel, const Range& range, const WaitList& waits) const {
  Event event;
  explain(enqueue(kernel, range, waits, event), "clEnqueueNDRangeKernel");
  return event;
}

cl_int Session::try_run(cl_kernel kernel, const Range& range) const {
  Event event;
  const cl_int status = enqueue(kernel, range, {}, event);
  return status == CL_SUCCESS ? wait(event) : status;
}

Event Session::user_event() const { return Event(create(clCreateUserEvent, context_)); }

void Session::complete(cl_event user_event) { check(clSetUserEventStatus(user_event, CL_COMPLETE)); }

void Session::fail(cl_event user_event) { check(clSetUserEventStatus(user_event, -1)); }

cl_int Session::wait(cl_event event) {
  const cl_int status = clWaitForEvents(1, &event);
  if (status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) check(status, "clWaitForEvents");
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

void Session::check_wait(cl_event event) const { explain(wait(event), "an enqueued command"); }

}  // namespace weft::test
