#include "support/threads.h"

#include <process.h>

#include <cerrno>
#include <memory>
#include <system_error>

#include "support/windows/win32.h"

extern "C" BOOLEAN NTAPI RtlDllShutdownInProgress();

namespace weft {
namespace {

using Work = std::function<void()>;

unsigned __stdcall run(void* work) {
  (*std::unique_ptr<Work>(static_cast<Work*>(work)))();
  return 0;
}

/// Pins the DLL in memory, because its threads may still be running when the application calls FreeLibrary.
[[gnu::constructor]] void stay_loaded() {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                     reinterpret_cast<const wchar_t*>(own_module()), &module);
}

}  // namespace

void start_thread(Work work, size_t stack_bytes) {
  auto* owned = new Work(std::move(work));
  const SystemHandle thread(reinterpret_cast<HANDLE>(
      _beginthreadex(nullptr, stack_bytes, run, owned, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr)));
  if (thread) return;
  const int error = errno;
  delete owned;
  throw std::system_error(error, std::generic_category(), "cannot start a thread");
}

void without_signals(const Work& work) { work(); }

size_t free_stack_bytes() {
  MEMORY_BASIC_INFORMATION stack{};
  if (VirtualQuery(&stack, &stack, sizeof stack) == 0) return 0;
  return reinterpret_cast<uintptr_t>(&stack) - reinterpret_cast<uintptr_t>(stack.AllocationBase);
}

void around_fork(void (*)(), void (*)(), void (*)()) {}

uint64_t process_id() { return GetCurrentProcessId(); }

uint32_t fork_generation() { return 0; }

bool process_is_ending() { return RtlDllShutdownInProgress() != 0; }

}  // namespace weft
