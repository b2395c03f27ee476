#include "support/process/helper_side.h"

#include <io.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "support/windows/win32.h"

namespace weft {
namespace {

[[noreturn]] void exit_with(std::string_view message, DWORD exit_code) {
  DWORD count = 0;
  WriteFile(GetStdHandle(STD_ERROR_HANDLE), message.data(), message.size(), &count, nullptr);
  TerminateProcess(GetCurrentProcess(), exit_code);
  __builtin_unreachable();
}

/// A vectored handler, because frame-based handlers cannot be found after a stack overflow.
LONG WINAPI report_crash(EXCEPTION_POINTERS* crash) {
  switch (const DWORD code = crash->ExceptionRecord->ExceptionCode) {
    case EXCEPTION_STACK_OVERFLOW: exit_with("the process ran out of stack\n", code);
    case EXCEPTION_ACCESS_VIOLATION:
      exit_with("access violation: the process accessed an invalid address\n", code);
    case EXCEPTION_ILLEGAL_INSTRUCTION:
    case EXCEPTION_INT_DIVIDE_BY_ZERO:
      exit_with("the process executed an illegal instruction or divided by zero\n", code);
    default: return EXCEPTION_CONTINUE_SEARCH;
  }
}

SystemHandle copy_of(DWORD stream) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), GetStdHandle(stream), GetCurrentProcess(), &copy, 0, FALSE,
                  DUPLICATE_SAME_ACCESS);
  return SystemHandle(copy);
}

/// Cancels any read that is still pending after `timeout`, until this object is destroyed.
class ReadTimeout {
 public:
  ReadTimeout(const SystemHandle& input, std::chrono::milliseconds timeout) {
    CreateTimerQueueTimer(&timer_, nullptr, cancel, input.get(), timeout.count(), timeout.count(),
                          WT_EXECUTEDEFAULT);
  }
  ReadTimeout(const ReadTimeout&) = delete;
  ~ReadTimeout() {
    if (timer_ != nullptr) DeleteTimerQueueTimer(nullptr, timer_, /*CompletionEvent=*/INVALID_HANDLE_VALUE);
  }

 private:
  static void CALLBACK cancel(void* input, BOOLEAN /*timed_out*/) { CancelIoEx(input, nullptr); }

  HANDLE timer_ = nullptr;
};

}  // namespace

/// Raw handles are used because the C runtime's streams would translate line endings.
struct ParentChannel::State {
  SystemHandle input = copy_of(STD_INPUT_HANDLE);
  SystemHandle output = copy_of(STD_OUTPUT_HANDLE);
};

ParentChannel::ParentChannel() : state_(new State) { _dup2(_fileno(stderr), _fileno(stdout)); }

ParentChannel::~ParentChannel() = default;

std::optional<Bytes> ParentChannel::receive(size_t size, std::chrono::milliseconds timeout) {
  const ReadTimeout limit(state_->input, timeout);
  Bytes bytes(size);
  DWORD count = 0;
  for (size_t filled = 0; filled < size; filled += count) {
    if (!ReadFile(state_->input.get(), &bytes[filled], std::min(size - filled, max_transfer_bytes), &count,
                  nullptr) ||
        count == 0)
      return std::nullopt;
  }
  return bytes;
}

bool ParentChannel::send(ByteView bytes) { return state_->output.write_all(bytes); }

// The parent's job object kills this process when the parent closes the channel or exits.
bool ParentChannel::has_gone() const { return false; }

void give_up(std::string_view message) { exit_with(message, EXIT_FAILURE); }

void report_crashes() {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  ULONG handler_stack_bytes = 64 << 10;
  SetThreadStackGuarantee(&handler_stack_bytes);
  AddVectoredExceptionHandler(/*First=*/0, report_crash);
  // Without a console, the C runtime would report a failed assertion or abort() in a message box.
  _set_error_mode(_OUT_TO_STDERR);
  std::signal(SIGABRT, [](int) { exit_with("the process aborted\n", EXCEPTION_NONCONTINUABLE_EXCEPTION); });
}

void set_up_helper_memory() {
  std::set_new_handler([] { give_up("the process ran out of memory\n"); });
}

}  // namespace weft
