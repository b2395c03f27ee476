// Tests the stdcall convention on Win32, where the callee pops its arguments. Compiled code restores the
// stack from its frame pointer, which would hide a mismatch, so these calls are made in assembly.
#include <CL/cl_icd.h>

#include <bit>
#include <condition_variable>
#include <cstring>

#include "harness/every_device.h"
#include "support/library.h"

/// Pushes `count` words and calls `function` with the stack aligned to only 4 bytes. Returns its result, and
/// sets `drift` to the net change in the stack pointer.
extern "C" uint32_t call_measured(const void* function, const uint32_t* words, size_t count, int* drift);
asm(R"(
  .text
  .globl _call_measured
_call_measured:
  push %ebp
  mov %esp, %ebp
  push %ebx
  mov 16(%ebp), %ecx
  mov 12(%ebp), %edx
  and $-16, %esp
  lea 0(,%ecx,4), %eax
  and $12, %eax
  lea -20(%esp,%eax), %esp
  mov %esp, %ebx
  jecxz 2f
1:
  push -4(%edx,%ecx,4)
  loop 1b
2:
  call *8(%ebp)
  mov %esp, %ecx
  sub %ebx, %ecx
  mov 20(%ebp), %edx
  mov %ecx, (%edx)
  mov -4(%ebp), %ebx
  leave
  ret
)");

namespace weft::test {
namespace {

using Words = std::vector<uint32_t>;

int drift_of(const void* function, size_t bytes) {
  const Words zeros(bytes / 4);
  int drift = 0;
  call_measured(function, zeros.data(), zeros.size(), &drift);
  return drift;
}

template <class Result, class... Parameters>
int drift_of(Result(CL_API_CALL* function)(Parameters...)) {
  return drift_of(reinterpret_cast<const void*>(function),
                  (0 + ... + std::max(sizeof(Parameters), size_t{4})));
}

/// Calls an entry point, and expects the stack pointer to be unchanged.
template <class Result, class... Parameters>
Result balanced(Result(CL_API_CALL* function)(Parameters...), std::type_identity_t<Parameters>... arguments) {
  Words words;
  const auto push = [&](const auto& argument) {
    words.resize(words.size() + sizeof argument / 4);
    std::memcpy(&words.back() + 1 - sizeof argument / 4, &argument, sizeof argument);
  };
  (push(arguments), ...);
  int drift = 0;
  const uint32_t result =
      call_measured(reinterpret_cast<const void*>(function), words.data(), words.size(), &drift);
  EXPECT_EQ(drift, 0);
  return std::bit_cast<Result>(result);
}

void __cdecl leaves_its_arguments(int, int) {}
void __stdcall takes_three_words(int, int, int) {}

TEST(Stack, TheMeasurementSeesAWrongConventionAndAWrongSize) {
  EXPECT_EQ(drift_of(reinterpret_cast<const void*>(leaves_its_arguments), 8), -8);
  EXPECT_EQ(drift_of(reinterpret_cast<const void*>(takes_three_words), 8), 4);
  EXPECT_EQ(drift_of(takes_three_words), 0);
}

TEST(Stack, EveryExportPopsTheBytesInItsImportName) {
  const Library drop_in = Library::open(WEFT_DROP_IN);
  const Library icd = Library::open(WEFT_ICD);
  const auto expect_balanced = [&](const char* name, size_t bytes, std::string_view exported) {
    if (exported.starts_with("api")) EXPECT_EQ(drift_of(drop_in.symbol(name), bytes), 0) << name;
    if (exported.ends_with("icd")) EXPECT_EQ(drift_of(icd.symbol(name), bytes), 0) << name;
  };
#define ENTRY_POINT(name, version, bytes, exported) expect_balanced(#name, bytes, #exported);
#define DIRECT3D_SLOT(name)
#include WEFT_ENTRY_POINTS
}

template <class Table>
size_t expect_balanced_slots(const Table& table) {
  size_t count = 0;
#define DIRECT3D_SLOT(name)                      \
  if constexpr (requires { table.name; }) {      \
    EXPECT_EQ(drift_of(table.name), 0) << #name; \
    ++count;                                     \
  }
#define ENTRY_POINT(name, version, bytes, exported) DIRECT3D_SLOT(name)
#include WEFT_ENTRY_POINTS
  return count;
}

TEST(Stack, EveryDispatchTableEntryPopsItsArguments) {
  const Library icd = Library::open(WEFT_ICD);
  cl_platform_id platform = nullptr;
  check(reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(icd.symbol("clIcdGetPlatformIDsKHR"))(1, &platform,
                                                                                          nullptr));
  const size_t slots_up_to_3_0 =
      offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void*) + 1;
  EXPECT_GE(expect_balanced_slots(**reinterpret_cast<const cl_icd_dispatch* const*>(platform)),
            slots_up_to_3_0);
}

/// One call of a callback: its first argument and its frame address.
struct CallbackCall {
  const void* first;
  const void* frame;
};

/// Records the calls of callbacks whose user data is this object. With the wrong number of arguments, a
/// callback would not find the object. `mutex_` guards `calls_`.
class CallbackLog {
 public:
  template <class First, class... Middle>
  static void CL_CALLBACK record(First first, Middle..., void* callback_log) {
    static_cast<CallbackLog*>(callback_log)->add({first, __builtin_frame_address(0)});
  }

  void add(CallbackCall call) {
    const std::scoped_lock lock(mutex_);
    calls_.push_back(call);
    changed_.notify_all();
  }

  std::vector<CallbackCall> await(size_t count) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_for(lock, std::chrono::minutes(1), [&] { return calls_.size() >= count; }))
      throw std::runtime_error("a callback was not called within a minute");
    return calls_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<CallbackCall> calls_;
};

class Callbacks : public EveryDevice {
 protected:
  /// The driver calls both callbacks from one loop, so a stack imbalance gives them different frame
  /// addresses.
  void expect_two_at_one_depth(const void* first) {
    const std::vector<CallbackCall> seen = callback_log.await(2);
    EXPECT_EQ(seen[0].first, first);
    EXPECT_EQ(seen[1].first, first);
    EXPECT_EQ(seen[0].frame, seen[1].frame);
  }

  CallbackLog callback_log;
  cl_device_id devices[1] = {device()};
  const char* source = "kernel void k(global int* x) { x[get_global_id(0)] = 7; }";
};
WEFT_ON_EVERY_DEVICE(Callbacks);

TEST_P(Callbacks, ForContextErrors) {
  const auto record = CallbackLog::record<const char*, const void*, size_t>;
  const Context listed(balanced(clCreateContext, nullptr, 1, devices, record, &callback_log, nullptr));
  const Context by_type(
      balanced(clCreateContextFromType, nullptr, CL_DEVICE_TYPE_ALL, record, &callback_log, nullptr));
  for (cl_context context : {listed.get(), by_type.get()})
    EXPECT_EQ(balanced(clCreateBuffer, context, 0, 0, nullptr, nullptr), nullptr);
  EXPECT_EQ(callback_log.await(2).size(), 2U);
}

TEST_P(Callbacks, ForContextDestruction) {
  cl_context context = create(clCreateContext, nullptr, 1, devices, nullptr, nullptr);
  for (int i = 0; i < 2; ++i)
    check(balanced(clSetContextDestructorCallback, context, CallbackLog::record<cl_context>, &callback_log));
  check(balanced(clReleaseContext, context));
  expect_two_at_one_depth(context);
}

TEST_P(Callbacks, ForBufferDestruction) {
  cl_mem memory = create(clCreateBuffer, context(), 0, 16, nullptr);
  for (int i = 0; i < 2; ++i)
    check(balanced(clSetMemObjectDestructorCallback, memory, CallbackLog::record<cl_mem>, &callback_log));
  check(balanced(clReleaseMemObject, memory));
  expect_two_at_one_depth(memory);
}

TEST_P(Callbacks, ForEventStatus) {
  const Event event = user_event();
  for (int i = 0; i < 2; ++i)
    check(balanced(clSetEventCallback, event, CL_COMPLETE, CallbackLog::record<cl_event, cl_int>,
                   &callback_log));
  check(balanced(clSetUserEventStatus, event, CL_COMPLETE));
  expect_two_at_one_depth(event);
}

TEST_P(Callbacks, ForBuildCompileAndLink) {
  const auto record = CallbackLog::record<cl_program>;
  const Program built = program_of(source);
  const Program compiled = program_of(source);
  check(balanced(clBuildProgram, built, 0, nullptr, "", record, &callback_log));
  EXPECT_EQ(callback_log.await(1).back().first, built);
  check(balanced(clCompileProgram, compiled, 0, nullptr, "", 0, nullptr, nullptr, record, &callback_log));
  EXPECT_EQ(callback_log.await(2).back().first, compiled);
  const Program linked(balanced(clLinkProgram, context(), 0, nullptr, "", 1, compiled.address(), record,
                                &callback_log, nullptr));
  EXPECT_EQ(callback_log.await(3).back().first, linked);
  // No device supports the program-scope destructors that this callback is for.
  EXPECT_EQ(balanced(clSetProgramReleaseCallback, built, record, &callback_log), CL_INVALID_OPERATION);
}

TEST_P(Callbacks, ForSvmFree) {
  void* block = balanced(clSVMAlloc, context(), CL_MEM_READ_WRITE, 16, 0);
  check(balanced(clEnqueueSVMFree, queue(), 1, &block, CallbackLog::record<cl_command_queue, cl_uint, void**>,
                 &callback_log, 0, nullptr, nullptr));
  check(balanced(clFinish, queue()));
  EXPECT_EQ(callback_log.await(1).back().first, queue());
  clSVMFree(context(), block);
}

void CL_CALLBACK native_kernel(void* arguments) { (*static_cast<CallbackLog**>(arguments))->add({}); }

TEST_P(Callbacks, ForNativeKernels) {
  if ((info<cl_bitfield>(clGetDeviceInfo, device(), CL_DEVICE_EXECUTION_CAPABILITIES) &
       CL_EXEC_NATIVE_KERNEL) == 0)
    GTEST_SKIP() << "the device runs no native kernels";
  CallbackLog* argument = &callback_log;
  check(balanced(clEnqueueNativeKernel, queue(), native_kernel, &argument, sizeof argument, 0, nullptr,
                 nullptr, 0, nullptr, nullptr));
  check(balanced(clFinish, queue()));
  EXPECT_EQ(callback_log.await(1).size(), 1U);
}

using Launches = Callbacks;
WEFT_ON_EVERY_DEVICE(Launches);

// A short kernel runs on the caller's stack, in the call that enqueues it or in the one that waits.
TEST_P(Launches, LeaveTheStackAsItWas) {
  const Kernel kernel = kernel_of(source);
  const size_t size = 64;
  for (int launch = 0; launch < 3; ++launch) {
    const Memory memory = buffer<int>(size);
    set_arguments(kernel, memory);
    check(balanced(clEnqueueNDRangeKernel, queue(), kernel, 1, nullptr, &size, nullptr, 0, nullptr, nullptr));
    check(balanced(clFinish, queue()));
    EXPECT_THAT(read<int>(memory), testing::Each(7));
  }
}

}  // namespace
}  // namespace weft::test
