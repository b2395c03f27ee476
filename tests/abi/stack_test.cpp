// Win32, where a function takes its own arguments off the stack. A compiler hides a mistake in that behind
// its frame pointer, so these calls are made in assembly.
#include <CL/cl_icd.h>

#include <bit>
#include <condition_variable>
#include <cstring>

#include "harness/every_device.h"
#include "support/library.h"

/// Pushes `count` words and calls, with the stack aligned to 4 bytes and no more. Returns the function's
/// result, and sets `drift` to how far the stack pointer is from where it began.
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

TEST(Stack, EveryExportTakesWhatItsImportNameSays) {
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

TEST(Stack, EverySlotOfTheIcdsTableTakesWhatItsTypeSays) {
  const Library icd = Library::open(WEFT_ICD);
  cl_platform_id platform = nullptr;
  check(reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(icd.symbol("clIcdGetPlatformIDsKHR"))(1, &platform,
                                                                                          nullptr));
  const size_t slots_up_to_3_0 =
      offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void*) + 1;
  EXPECT_GE(expect_balanced_slots(**reinterpret_cast<const cl_icd_dispatch* const*>(platform)),
            slots_up_to_3_0);
}

/// What a callback saw: its first argument, and how deep the stack was.
struct Visit {
  const void* first;
  const void* frame;
};

/// Callbacks whose last argument is one of these. With a wrong count of arguments, none would find it.
class Visits {
 public:
  template <class First, class... Middle>
  static void CL_CALLBACK note(First first, Middle..., void* visits) {
    static_cast<Visits*>(visits)->add({first, __builtin_frame_address(0)});
  }

  void add(Visit visit) {
    const std::scoped_lock lock(mutex_);
    visits_.push_back(visit);
    changed_.notify_all();
  }

  std::vector<Visit> await(size_t count) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_for(lock, std::chrono::minutes(1), [&] { return visits_.size() >= count; }))
      throw std::runtime_error("a callback did not come");
    return visits_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Visit> visits_;
};

class Callbacks : public EveryDevice {
 protected:
  /// The driver makes these calls in one loop, so any words that it left on the stack, or took twice, show.
  void expect_two_at_one_depth(const void* first) {
    const std::vector<Visit> seen = visits.await(2);
    EXPECT_EQ(seen[0].first, first);
    EXPECT_EQ(seen[1].first, first);
    EXPECT_EQ(seen[0].frame, seen[1].frame);
  }

  Visits visits;
  cl_device_id devices[1] = {device()};
  const char* source = "kernel void k(global int* x) { x[get_global_id(0)] = 7; }";
};
WEFT_ON_EVERY_DEVICE(Callbacks);

TEST_P(Callbacks, OfAContextsErrors) {
  const auto note = Visits::note<const char*, const void*, size_t>;
  const Context listed(balanced(clCreateContext, nullptr, 1, devices, note, &visits, nullptr));
  const Context by_type(
      balanced(clCreateContextFromType, nullptr, CL_DEVICE_TYPE_ALL, note, &visits, nullptr));
  for (cl_context context : {listed.get(), by_type.get()})
    EXPECT_EQ(balanced(clCreateBuffer, context, 0, 0, nullptr, nullptr), nullptr);
  EXPECT_EQ(visits.await(2).size(), 2U);
}

TEST_P(Callbacks, OfAContextsEnd) {
  cl_context context = create(clCreateContext, nullptr, 1, devices, nullptr, nullptr);
  for (int i = 0; i < 2; ++i)
    check(balanced(clSetContextDestructorCallback, context, Visits::note<cl_context>, &visits));
  check(balanced(clReleaseContext, context));
  expect_two_at_one_depth(context);
}

TEST_P(Callbacks, OfABuffersEnd) {
  cl_mem memory = create(clCreateBuffer, context(), 0, 16, nullptr);
  for (int i = 0; i < 2; ++i)
    check(balanced(clSetMemObjectDestructorCallback, memory, Visits::note<cl_mem>, &visits));
  check(balanced(clReleaseMemObject, memory));
  expect_two_at_one_depth(memory);
}

TEST_P(Callbacks, OfAnEvent) {
  const Event event = user_event();
  for (int i = 0; i < 2; ++i)
    check(balanced(clSetEventCallback, event, CL_COMPLETE, Visits::note<cl_event, cl_int>, &visits));
  check(balanced(clSetUserEventStatus, event, CL_COMPLETE));
  expect_two_at_one_depth(event);
}

TEST_P(Callbacks, OfBuildingCompilingAndLinking) {
  const auto note = Visits::note<cl_program>;
  const Program built = program_of(source);
  const Program compiled = program_of(source);
  check(balanced(clBuildProgram, built, 0, nullptr, "", note, &visits));
  EXPECT_EQ(visits.await(1).back().first, built);
  check(balanced(clCompileProgram, compiled, 0, nullptr, "", 0, nullptr, nullptr, note, &visits));
  EXPECT_EQ(visits.await(2).back().first, compiled);
  const Program linked(
      balanced(clLinkProgram, context(), 0, nullptr, "", 1, compiled.address(), note, &visits, nullptr));
  EXPECT_EQ(visits.await(3).back().first, linked);
  // No device has the destructors that this one is for.
  EXPECT_EQ(balanced(clSetProgramReleaseCallback, built, note, &visits), CL_INVALID_OPERATION);
}

TEST_P(Callbacks, ThatFreeSharedMemory) {
  void* block = balanced(clSVMAlloc, context(), CL_MEM_READ_WRITE, 16, 0);
  check(balanced(clEnqueueSVMFree, queue(), 1, &block, Visits::note<cl_command_queue, cl_uint, void**>,
                 &visits, 0, nullptr, nullptr));
  check(balanced(clFinish, queue()));
  EXPECT_EQ(visits.await(1).back().first, queue());
  clSVMFree(context(), block);
}

void CL_CALLBACK native_kernel(void* arguments) { (*static_cast<Visits**>(arguments))->add({}); }

TEST_P(Callbacks, ThatAreNativeKernels) {
  if ((info<cl_bitfield>(clGetDeviceInfo, device(), CL_DEVICE_EXECUTION_CAPABILITIES) &
       CL_EXEC_NATIVE_KERNEL) == 0)
    GTEST_SKIP() << "the device runs no native kernels";
  Visits* argument = &visits;
  check(balanced(clEnqueueNativeKernel, queue(), native_kernel, &argument, sizeof argument, 0, nullptr,
                 nullptr, 0, nullptr, nullptr));
  check(balanced(clFinish, queue()));
  EXPECT_EQ(visits.await(1).size(), 1U);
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
