#include "support/process/helper_process.h"

#include <algorithm>
#include <atomic>

#include "support/text.h"
#include "support/threads.h"
#include "support/windows/process.h"

namespace weft {
namespace {

constexpr DWORD pipe_bytes = 64 << 10;
/// How often the helper's stderr is drained, since the helper blocks while that pipe is full.
constexpr DWORD error_check_milliseconds = 50;

/// A named pipe, because anonymous pipes do not support overlapped I/O and so cannot time out.
struct Pipe {
  /// `direction` is from this process's point of view.
  explicit Pipe(DWORD direction) {
    static std::atomic<uint64_t> count;
    const std::wstring name =
        widen(concat(R"(\\.\pipe\LOCAL\weft-)", GetCurrentProcessId(), "-", now(), "-", ++count));
    parent_end = SystemHandle(
        CreateNamedPipeW(name.c_str(), direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                         PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, pipe_bytes, pipe_bytes, 0, nullptr));
    if (!parent_end) throw_last_error("cannot create a pipe to the helper process");
    helper_end = open_shared(
        name.c_str(), direction == PIPE_ACCESS_INBOUND ? GENERIC_WRITE | FILE_READ_ATTRIBUTES : GENERIC_READ,
        OPEN_EXISTING);
    if (!helper_end) throw_last_error("cannot open the helper process's end of a pipe");
  }

  SystemHandle parent_end;
  SystemHandle helper_end;
};

/// One overlapped read or write. The destructor cancels it if it is still pending.
class Transfer {
 public:
  explicit Transfer(const SystemHandle& pipe)
      : pipe_(pipe.get()),
        done_(CreateEventW(nullptr, TRUE, FALSE, nullptr)),
        state_{.hEvent = done_.get()} {}
  Transfer(const Transfer&) = delete;
  ~Transfer() { finish(); }

  void read(void* bytes, size_t size) { record_start(ReadFile(pipe_, bytes, size, nullptr, &state_)); }
  void write(const void* bytes, size_t size) {
    record_start(WriteFile(pipe_, bytes, size, nullptr, &state_));
  }

  /// Returns true if the transfer finishes or the process exits within the timeout.
  bool wait(const Process& process, DWORD milliseconds) const {
    const std::array events{done_.get(), process.handle()};
    return !started_ ||
           WaitForMultipleObjects(events.size(), events.data(), FALSE, milliseconds) != WAIT_TIMEOUT;
  }

  /// Cancels the transfer if it is still pending. Returns the number of bytes transferred.
  size_t finish() {
    if (!std::exchange(started_, false)) return 0;
    if (!HasOverlappedIoCompleted(&state_)) CancelIoEx(pipe_, &state_);
    DWORD count = 0;
    return GetOverlappedResult(pipe_, &state_, &count, TRUE) ? count : 0;
  }

 private:
  void record_start(BOOL succeeded) { started_ = succeeded || GetLastError() == ERROR_IO_PENDING; }

  HANDLE pipe_;
  SystemHandle done_;
  OVERLAPPED state_;
  bool started_ = false;
};

}  // namespace

struct HelperProcess::State {
  SystemHandle input;
  SystemHandle output;
  SystemHandle errors;
  Process process;
  std::string error_output;

  void collect_errors() {
    DWORD waiting = 0;
    if (!PeekNamedPipe(errors.get(), nullptr, 0, nullptr, &waiting, nullptr) || waiting == 0) return;
    std::string text(waiting, '\0');
    Transfer transfer(errors);
    transfer.read(text.data(), text.size());
    transfer.wait(process, INFINITE);
    text.resize(transfer.finish());
    std::erase(text, '\r');
    if (error_output.size() < max_error_bytes) error_output += text;
  }

  /// Waits for a transfer, and returns its non-zero byte count. Throws Terminated.
  size_t complete(Transfer& transfer, Deadline deadline) {
    while (!transfer.wait(process, error_check_milliseconds)) {
      collect_errors();
      if (Deadline::clock::now() < deadline) continue;
      process.stop();
      throw Terminated(error_output, true);
    }
    if (const size_t count = transfer.finish(); count != 0) return count;
    collect_errors();
    throw Terminated(error_output, false);
  }
};

HelperProcess::HelperProcess(const std::filesystem::path& program,
                             const std::vector<std::string>& arguments) {
  Pipe input(PIPE_ACCESS_OUTBOUND);
  Pipe output(PIPE_ACCESS_INBOUND);
  Pipe errors(PIPE_ACCESS_INBOUND);
  // The helper does not inherit the working folder, because Windows cannot delete a folder while a process is
  // in it.
  Process process({.program = program,
                   .arguments = arguments,
                   .working_folder = program.parent_path(),
                   .streams = {input.helper_end.get(), output.helper_end.get(), errors.helper_end.get()}});
  state_.reset(new State{std::move(input.parent_end), std::move(output.parent_end),
                         std::move(errors.parent_end), std::move(process)});
}

HelperProcess::~HelperProcess() = default;

size_t HelperProcess::send_some(ByteView bytes, Deadline deadline) {
  Transfer transfer(state_->input);
  transfer.write(bytes.data(), std::min(bytes.size(), max_transfer_bytes));
  return state_->complete(transfer, deadline);
}

size_t HelperProcess::receive_some(std::span<uint8_t> buffer, Deadline deadline) {
  Transfer transfer(state_->output);
  transfer.read(buffer.data(), std::min(buffer.size(), max_transfer_bytes));
  return state_->complete(transfer, deadline);
}

}  // namespace weft
