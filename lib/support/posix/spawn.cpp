#include "support/posix/spawn.h"

#include "support/posix/descriptor.h"
#include "support/text.h"

namespace weft {
namespace {

std::vector<std::string> prepend(std::string first, std::vector<std::string> rest) {
  rest.insert(rest.begin(), std::move(first));
  return rest;
}

}  // namespace

ExecArray::ExecArray(std::vector<std::string> strings) : strings_(std::move(strings)) {
  pointers_.reserve(strings_.size() + 1);
  for (std::string& string : strings_) pointers_.push_back(string.data());
  pointers_.push_back(nullptr);
}

ExecArray::ExecArray(const std::filesystem::path& program, std::vector<std::string> arguments)
    : ExecArray(prepend(program.string(), std::move(arguments))) {}

Spawn::Spawn(const std::filesystem::path& program, const std::vector<std::string>& arguments,
             const std::array<int, 3>& streams, const sigset_t& signal_mask)
    : arguments_(program, arguments) {
  posix_spawn_file_actions_init(&actions_);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (streams[stream] != stream)
      keep_first_error(posix_spawn_file_actions_adddup2(&actions_, streams[stream], stream));
  }
  posix_spawnattr_init(&attributes_);
  posix_spawnattr_setsigmask(&attributes_, &signal_mask);
  posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSIGMASK);
}

Spawn::~Spawn() {
  posix_spawn_file_actions_destroy(&actions_);
  posix_spawnattr_destroy(&attributes_);
}

void Spawn::isolate() {
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_setsigdefault(&attributes_, &all_signals);
  posix_spawnattr_setflags(&attributes_,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
}

void Spawn::run() {
  if (error_ == 0)
    error_ = posix_spawnp(&process_, arguments_.get()[0], &actions_, &attributes_, arguments_.get(), environ);
}

pid_t Spawn::result() const {
  if (error_ != 0) throw_errno(concat("cannot start ", arguments_.get()[0]), error_);
  return process_;
}

void Spawn::keep_first_error(int error) {
  if (error_ == 0) error_ = error;
}

}  // namespace weft
