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

/// Neither end gets file descriptor 0, 1 or 2, which are free if the application has closed its standard
/// streams.
std::array<Descriptor, 2> socket_pair() {
  std::array<int, 2> numbers{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, numbers.data()) != 0)
    throw_errno("cannot create a socket pair");
  std::array ends{Descriptor(numbers[0]), Descriptor(numbers[1])};
  for (Descriptor& end : ends) {
    if (end.number() <= STDERR_FILENO)
      end = Descriptor(fcntl(end.number(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    if (!end) throw_errno("cannot duplicate a socket");
  }
  return ends;
}

}  // namespace

struct HelperProcess::State {
  Descriptor channel;
  Descriptor errors;
  pid_t process = 0;  ///< Also the id of its process group. Zero if an emulator hides it.
  std::string error_output;

  /// Reads one block of the helper's stderr without blocking. Returns true if more may be waiting.
  bool collect_errors() {
    std::array<char, 1024> block;
    const ssize_t count = recv(errors.number(), block.data(), block.size(), MSG_DONTWAIT);
    if (count == 0) errors = Descriptor();
    if (count > 0 && error_output.size() < max_error_bytes) error_output.append(block.data(), count);
    return count > 0;
  }

  /// Waits until the channel is ready, calls `transfer`, and returns how many bytes that moved.
  template <class Transfer>
  size_t when_ready(short event, Deadline deadline, Transfer transfer) {
    while (true) {
      const auto left =
          std::chrono::ceil<std::chrono::milliseconds>(deadline - Deadline::clock::now()).count();
      if (left <= 0) {
        if (process > 0) kill(-process, SIGKILL);
        throw Terminated(error_output, true);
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
      throw Terminated(error_output, false);
    }
  }
};

HelperProcess::HelperProcess(const std::filesystem::path& program,
                             const std::vector<std::string>& arguments) {
  auto [channel, helper_channel] = socket_pair();
  auto [errors, helper_errors] = socket_pair();
  sigset_t no_signals;
  sigemptyset(&no_signals);
  Spawn spawn(program, arguments, {helper_channel.number(), helper_channel.number(), helper_errors.number()},
              no_signals);
  spawn.isolate();
  spawn_hidden(spawn);
  const pid_t process = spawn.result();
  state_.reset(new State{std::move(channel), std::move(errors), process});
}

HelperProcess::~HelperProcess() = default;

size_t HelperProcess::send_some(ByteView bytes, Deadline deadline) {
  return state_->when_ready(POLLOUT, deadline, [&] {
    return ::send(state_->channel.number(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  });
}

size_t HelperProcess::receive_some(std::span<uint8_t> buffer, Deadline deadline) {
  return state_->when_ready(POLLIN, deadline, [&] {
    return recv(state_->channel.number(), buffer.data(), buffer.size(), MSG_DONTWAIT);
  });
}

}  // namespace weft
