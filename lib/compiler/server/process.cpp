// The compiler as a process: its standard streams, its stack and its signals.
#include <llvm/Support/thread.h>
#include <malloc.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "compiler/server/server.h"

namespace weft {
namespace {

/// Only the pages that are touched cost memory.
constexpr unsigned stack_bytes = sizeof(void*) == 8 ? 512 << 20 : 64 << 20;
constexpr int idle_milliseconds = 30'000;
constexpr int heap_step_bytes = 16 << 20;

void report_crash(int signal) {
  const std::string_view message = signal == SIGSEGV
                                       ? "the compiler touched an invalid address or ran out of stack\n"
                                       : "the compiler crashed\n";
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  // The handler has been reset, so this leaves a core dump where those are wanted.
  std::raise(signal);
}

void catch_crashes() {
  static std::array<char, 1 << 16> handler_stack;
  const stack_t stack{.ss_sp = handler_stack.data(), .ss_size = handler_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = report_crash;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT})
    sigaction(signal, &action, nullptr);
}

/// One heap, which grows in large steps and keeps what is freed, saves thousands of system calls.
void tune_heap() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, heap_step_bytes);
  mallopt(M_MMAP_THRESHOLD, heap_step_bytes);
  mallopt(M_TRIM_THRESHOLD, 4 * heap_step_bytes);
#endif
}

std::optional<Bytes> read_message(std::FILE* input) {
  // A request comes only after the last reply, so none of it can be in the stream's buffer yet.
  pollfd request{fileno(input), POLLIN};
  if (poll(&request, 1, idle_milliseconds) == 0) return std::nullopt;
  Bytes bytes(sizeof(uint64_t));
  if (std::fread(bytes.data(), 1, bytes.size(), input) != bytes.size()) return std::nullopt;
  bytes.resize(decode<uint64_t>(bytes));
  if (std::fread(bytes.data(), 1, bytes.size(), input) != bytes.size()) return std::nullopt;
  return bytes;
}

bool write_message(const Bytes& message, std::FILE* output) {
  const Bytes framed = encode(message);
  return std::fwrite(framed.data(), 1, framed.size(), output) == framed.size() && std::fflush(output) == 0;
}

}  // namespace

void serve() {
  std::FILE* output = fdopen(dup(STDOUT_FILENO), "wb");
  if (output == nullptr) return;
  dup2(STDERR_FILENO, STDOUT_FILENO);
  while (const std::optional<Bytes> message = read_message(stdin)) {
    if (!write_message(encode(answer(decode<Request>(*message))), output)) return;
  }
}

void run_guarded(const std::function<void()>& work) {
  tune_heap();
  llvm::thread(std::optional(stack_bytes), [&] {
    catch_crashes();
    work();
  }).join();
}

}  // namespace weft
