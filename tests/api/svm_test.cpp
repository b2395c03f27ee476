// Tests shared virtual memory (SVM).
#include <atomic>
#include <memory>

#include "fixture.h"

namespace weft::test {
namespace {

class Svm : public Api {
 protected:
  void SetUp() override { WEFT_NEEDS(has_svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER)); }

  template <class T>
  std::shared_ptr<T[]> allocate(size_t count, cl_svm_mem_flags flags = CL_MEM_SVM_FINE_GRAIN_BUFFER) const {
    void* memory = clSVMAlloc(context(), flags, count * sizeof(T), 0);
    explain(memory != nullptr ? CL_SUCCESS : CL_OUT_OF_RESOURCES, "clSVMAlloc");
    return {static_cast<T*>(memory), [this](T* items) { clSVMFree(context(), items); }};
  }
};
WEFT_ON_EVERY_DEVICE(Svm);

TEST_P(Svm, AllocationsAreAlignedAndInvalidRequestsReturnNull) {
  for (const cl_uint wanted : {0, 1, 16, 128}) {
    void* memory = clSVMAlloc(context(), 0, 3, wanted);
    ASSERT_NE(memory, nullptr);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(memory) % (wanted == 0 ? sizeof(cl_long16) : wanted), 0U);
    clSVMFree(context(), memory);
  }
  EXPECT_REFUSED(clSVMAlloc(context(), 0, 0, 0), nullptr);
  EXPECT_REFUSED(clSVMAlloc(context(), 0, SIZE_MAX, 0), nullptr);
  EXPECT_REFUSED(clSVMAlloc(context(), 0, 4, 3), nullptr);
  EXPECT_REFUSED(clSVMAlloc(context(), CL_MEM_SVM_ATOMICS, 4, 0), nullptr);
  EXPECT_REFUSED(clSVMAlloc(context(), CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, 0), nullptr);
}

TEST_P(Svm, CoarseGrainedMemorySupportsFillsCopiesKernelsAndMaps) {
  const auto items = allocate<int>(4, CL_MEM_READ_WRITE);
  const int pattern = 1, host = 2;
  const void* start = items.get();
  check(clEnqueueSVMMemFill(queue(), items.get(), &pattern, 4, 16, 0, nullptr, nullptr));
  check(clEnqueueSVMMemcpy(queue(), CL_FALSE, &items[2], &host, 4, 0, nullptr, nullptr));
  check(clEnqueueSVMMigrateMem(queue(), 1, &start, nullptr, 0, 0, nullptr, nullptr));
  run(append_digit(), {{2}}, SvmPointer{&items[1]}, 3);
  check(clEnqueueSVMMap(queue(), CL_TRUE, CL_MAP_READ, items.get(), 16, 0, nullptr, nullptr));
  EXPECT_THAT(std::vector(items.get(), items.get() + 4), ElementsAre(1, 13, 23, 1));
  check(clEnqueueSVMUnmap(queue(), items.get(), 0, nullptr, nullptr));
  finish();
}

TEST_P(Svm, KernelsFollowPointersIntoSystemMemory) {
  WEFT_NEEDS(has_svm(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM));
  struct Node {
    const Node* next;
    cl_int digit;
  };
  const Node last{nullptr, 3};
  const auto middle = std::make_unique<Node>(Node{&last, 2});
  const auto first = allocate<Node>(1);
  first[0] = {middle.get(), 1};
  const Kernel kernel = kernel_of(R"(
    typedef struct Node { global struct Node* next; int digit; } Node;
    kernel void k(global int* out, global Node* node) {
      for (; node; node = node->next) *out = *out * 10 + node->digit;
    })",
                                  "-cl-std=CL3.0");
  const cl_bool yes = CL_TRUE;
  check(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof yes, &yes));
  int out = 0;
  run(kernel, {{1}}, SvmPointer{&out}, SvmPointer{first.get()});
  EXPECT_EQ(out, 123);
}

TEST_P(Svm, ARunningKernelAndTheHostSeeEachOthersAtomics) {
  WEFT_NEEDS(has_svm(CL_DEVICE_SVM_ATOMICS));
  const auto turn = allocate<int>(1, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS);
  const Kernel kernel = kernel_of(R"(
    kernel void k(global atomic_int* turn, int awaited) {
      atomic_store(turn, 1);
      while (atomic_load(turn) != awaited) {}
      atomic_store(turn, 3);
    })",
                                  "-cl-std=CL3.0");
  // These launches end at once. The next one waits for this thread, so it must still not run inside the
  // enqueue call.
  for (int i = 0; i < 20; ++i) run(kernel, {{1}}, SvmPointer{turn.get()}, 1);
  const std::atomic_ref<int> shared(turn[0]);
  set_arguments(kernel, SvmPointer{turn.get()}, 2);
  const Event done = launch(kernel, {{1}});
  check(clFlush(queue()));
  EXPECT_TRUE(eventually([&] { return shared == 1; }));
  shared = 2;
  EXPECT_EQ(wait(done), CL_COMPLETE);
  EXPECT_EQ(shared, 3);
}

TEST_P(Svm, ABufferMayUseAnSvmPointerAsItsHostMemory) {
  const auto items = allocate<int>(2);
  items[1] = 4;
  const Memory over = new_buffer(CL_MEM_USE_HOST_PTR, sizeof(int), &items[1]);
  run(append_digit(), {{1}}, over, 2);
  EXPECT_EQ(items[1], 42);
  EXPECT_TRUE(info<cl_bool>(clGetMemObjectInfo, over, CL_MEM_USES_SVM_POINTER));
  EXPECT_FALSE(info<cl_bool>(clGetMemObjectInfo, buffer<int>(1), CL_MEM_USES_SVM_POINTER));
}

TEST_P(Svm, AnEnqueuedFreeWaitsForEventsAndCopiesItsPointerList) {
  const auto items = allocate<int>(1);
  void* list[] = {items.get()};
  void* freed = nullptr;
  const auto note = [](cl_command_queue, cl_uint, void** pointers, void* out)
                        CL_CALLBACK { *static_cast<void**>(out) = pointers[0]; };
  const Event gate = user_event();
  check(clEnqueueSVMFree(queue(), 1, list, note, &freed, 1, gate.address(), nullptr));
  list[0] = nullptr;
  EXPECT_EQ(freed, nullptr);
  complete(gate);
  finish();
  EXPECT_EQ(freed, items.get());
}

TEST_P(Svm, CommandsRefuseBadArguments) {
  const auto items = allocate<int>(4);
  const int pattern = 0;
  EXPECT_REFUSED(clEnqueueSVMMemcpy(queue(), CL_TRUE, &items[0], &items[1], 8, 0, nullptr, nullptr),
                 CL_MEM_COPY_OVERLAP);
  EXPECT_REFUSED(clEnqueueSVMMemcpy(queue(), CL_TRUE, nullptr, &items[1], 4, 0, nullptr, nullptr),
                 CL_INVALID_VALUE);
  EXPECT_REFUSED(clEnqueueSVMMemFill(queue(), &items[0], &pattern, 4, 6, 0, nullptr, nullptr),
                 CL_INVALID_VALUE);
  EXPECT_REFUSED(clEnqueueSVMMap(queue(), CL_TRUE, CL_MAP_READ, &items[0], 0, 0, nullptr, nullptr),
                 CL_INVALID_VALUE);
  EXPECT_REFUSED(clEnqueueSVMFree(queue(), 1, nullptr, nullptr, nullptr, 0, nullptr, nullptr),
                 CL_INVALID_VALUE);
  EXPECT_REFUSED(clSetKernelExecInfo(append_digit(), unknown_query, 4, &pattern), CL_INVALID_VALUE);
}

}  // namespace
}  // namespace weft::test
