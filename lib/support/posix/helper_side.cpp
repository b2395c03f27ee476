#include "support/process/helper_side.h"

#include <poll.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <tuple>

#include "support/posix/descriptor.h"

namespace weft {
namespace {

void report_crash(int signal) {
  const std::string_view message =
      signal == SIGSEGV ? "segmentation fault: the process accessed an invalid address or ran out of stack\n"
                        : "the process aborted, or received a fatal signal such as SIGILL\n";
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  // SA_RESETHAND has restored the default action, so this dumps core if core dumps are enabled.
  std::raise(signal);
}

/// The parent cannot do this for its child: posix_spawn has no such action before glibc 2.34.
void close_inherited_descriptors() {
  std::vector<int> numbers;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored))
    numbers.push_back(std::stoi(entry.path().filename()));
  for (const int number : numbers)
    if (number > STDERR_FILENO) close(number);
}

}  // namespace

struct ParentChannel::State {
  Descriptor output{dup(STDOUT_FILENO)};
};

ParentChannel::ParentChannel() {
  close_inherited_descriptors();
  state_ = std::make_unique<State>();
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

ParentChannel::~ParentChannel() = default;

std::optional<Bytes> ParentChannel::receive(size_t size, std::chrono::milliseconds timeout) {
  Bytes bytes(size);
  for (size_t filled = 0; filled < size;) {
    pollfd input{STDIN_FILENO, POLLIN};
    if (poll(&input, 1, timeout.count()) == 0) return std::nullopt;
    const ssize_t count = uninterrupted([&] { return read(STDIN_FILENO, &bytes[filled], size - filled); });
    if (count <= 0) return std::nullopt;
    filled += count;
  }
  return bytes;
}

bool ParentChannel::send(ByteView bytes) { return state_->output.write_all(bytes); }

bool ParentChannel::has_gone() const {
  pollfd output{state_->output.number(), 0};
  return poll(&output, 1, 0) > 0;
}

void give_up(std::string_view message) {
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  _exit(EXIT_FAILURE);
}

void report_crashes() {
  static std::array<char, 1 << 16> handler_stack;
  const stack_t stack{.ss_sp = handler_stack.data(), .ss_size = handler_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = report_crash;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT})
    sigaction(signal, &action, nullptr);
}

}  // namespace weft
