#include "support/process/helper_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "support/posix/descriptor.h"
#include "support/posix/hidden_process.h"

namespace weft {
namespace {

constexpr size_t max_error_bytes = 16 << 10;
constexpr size_t block_bytes = 1 << 20;

/// The ends avoid the numbers of the standard streams, which are free in an application that closed those.
std::array<Descriptor, 2> socket_pair() {
  std::array<int, 2> numbers{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, numbers.data()) != 0) throw_errno("socketpair");
  std::array ends{Descriptor(numbers[0]), Descriptor(numbers[1])};
  for (Descriptor& end : ends) {
    if (end.number() <= STDERR_FILENO)
      end = Descriptor(fcntl(end.number(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  }
  return ends;
}

}  // namespace

struct HelperProcess::State {
  Descriptor channel;
  Descriptor errors;
  pid_t process = 0;
  std::string last_words;

  /// Returns whether there may be more.
  bool collect_errors() {
    std::array<char, 1024> block;
    const ssize_t count = recv(errors.number(), block.data(), block.size(), MSG_DONTWAIT);
    if (count == 0) errors = Descriptor();
    if (count > 0 && last_words.size() < max_error_bytes) last_words.append(block.data(), count);
    return count > 0;
  }

  /// Waits until the channel is ready, and then moves some bytes with `transfer`.
  template <class Transfer>
  size_t when_ready(short event, Deadline deadline, Transfer transfer) {
    while (true) {
      const auto left =
          std::chrono::ceil<std::chrono::milliseconds>(deadline - Deadline::clock::now()).count();
      if (left <= 0) {
        if (process > 0) kill(-process, SIGKILL);
        throw Gone(last_words, true);
      }
      std::array<pollfd, 2> waits{{{channel.number(), event}, {errors.number(), POLLIN}}};
      poll(waits.data(), waits.size(), std::min<int64_t>(left, INT32_MAX));
      if (waits[1].revents != 0) collect_errors();
      if (waits[0].revents == 0) continue;
      const ssize_t count = transfer();
      if (count > 0) return count;
      if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
      while (collect_errors()) {
      }
      throw Gone(last_words, false);
    }
  }
};

HelperProcess::HelperProcess(const std::filesystem::path& program,
                             const std::vector<std::string>& arguments) {
  auto [channel, its_channel] = socket_pair();
  auto [errors, its_errors] = socket_pair();
  const pid_t process = start_hidden_process(program, arguments, its_channel, its_errors);
  state_.reset(new State{std::move(channel), std::move(errors), process});
}

HelperProcess::~HelperProcess() = default;

void HelperProcess::send(ByteView bytes, Deadline deadline) {
  while (!bytes.empty()) {
    bytes = bytes.subspan(state_->when_ready(POLLOUT, deadline, [&] {
      return ::send(state_->channel.number(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    }));
  }
}

Bytes HelperProcess::receive(uint64_t size, Deadline deadline) {
  Bytes bytes;
  // The size may be nonsense, so room is made only as bytes arrive.
  for (size_t filled = 0; filled < size;) {
    bytes.resize(std::min<uint64_t>(size, filled + block_bytes));
    filled += state_->when_ready(POLLIN, deadline, [&] {
      return recv(state_->channel.number(), &bytes[filled], bytes.size() - filled, MSG_DONTWAIT);
    });
  }
  return bytes;
}

}  // namespace weft
