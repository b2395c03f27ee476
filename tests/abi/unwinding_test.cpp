// On 64-bit Windows, debuggers and crash handlers walk the stack with the unwind tables of each function.
#include "harness/every_device.h"
#include "support/windows/win32.h"

namespace weft::test {
namespace {

#ifdef __aarch64__
constexpr auto program_counter = &CONTEXT::Pc;
#else
constexpr auto program_counter = &CONTEXT::Rip;
#endif

HMODULE module_at(DWORD64 address) {
  void* module = nullptr;
  return static_cast<HMODULE>(RtlPcToFileHeader(reinterpret_cast<void*>(address), &module));
}

HMODULE faulting_module = nullptr;
HMODULE calling_module = nullptr;

LONG WINAPI unwind_to_a_dll(EXCEPTION_POINTERS* fault) {
  if (fault->ExceptionRecord->ExceptionCode != STATUS_GUARD_PAGE_VIOLATION) return EXCEPTION_CONTINUE_SEARCH;
  CONTEXT frame = *fault->ContextRecord;
  faulting_module = module_at(frame.*program_counter);
  DWORD64 base = 0;
  while (auto* function = RtlLookupFunctionEntry(frame.*program_counter, &base, nullptr)) {
    void* data = nullptr;
    DWORD64 start = 0;
    RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, frame.*program_counter, function, &frame, &data, &start,
                     nullptr);
    calling_module = module_at(frame.*program_counter);
    if (calling_module != nullptr) break;
  }
  return EXCEPTION_CONTINUE_EXECUTION;
}

class Unwinding : public EveryDevice {};
WEFT_ON_EVERY_DEVICE(Unwinding);

TEST_P(Unwinding, LeadsFromAKernelWithALargeFrameToTheDriver) {
  constexpr size_t bytes = 1 << 16;
  const Kernel kernel = kernel_of(R"(
    #define EACH(x) _Pragma("unroll") for (int i = 0; i < 80; ++i) x;
    kernel void k(global ulong16* p, int n) {
      ulong16 v[80];
      EACH(v[i] = p[i]) while (n--) EACH(v[i] *= v[(i + 1) % 80]) EACH(p[i] = v[i])
    })");
  void* pages = VirtualAlloc(nullptr, bytes, MEM_COMMIT, PAGE_READWRITE);
  const Memory memory(create(clCreateBuffer, context(), CL_MEM_USE_HOST_PTR, bytes, pages));
  DWORD before = 0;
  ASSERT_TRUE(VirtualProtect(pages, 1, PAGE_READWRITE | PAGE_GUARD, &before));
  void* handler = AddVectoredExceptionHandler(/*First=*/1, unwind_to_a_dll);
  run(kernel, {{1}}, memory, 2);
  RemoveVectoredExceptionHandler(handler);
  EXPECT_EQ(faulting_module, nullptr);  // The driver maps kernels itself.
  EXPECT_EQ(calling_module, GetModuleHandleW(L"OpenCL.dll"));
}

}  // namespace
}  // namespace weft::test
