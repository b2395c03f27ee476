// Starts programs. Everything is allocated in advance, so the start itself is safe after fork or clone in a
// multi-threaded process.
#pragma once

#include <spawn.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

namespace weft {

/// An argv or envp for exec: a null-terminated array of C strings, which this object owns.
class ExecArray {
 public:
  explicit ExecArray(std::vector<std::string> strings);
  ExecArray(const std::filesystem::path& program, std::vector<std::string> arguments);
  ExecArray(const ExecArray&) = delete;

  char* const* get() const { return pointers_.data(); }

 private:
  std::vector<std::string> strings_;
  std::vector<char*> pointers_;
};

/// A prepared call of posix_spawnp, and its result. The program inherits the environment and the working
/// folder.
class Spawn {
 public:
  /// `streams` are the file descriptors that become the program's stdin, stdout and stderr.
  Spawn(const std::filesystem::path& program, const std::vector<std::string>& arguments,
        const std::array<int, 3>& streams, const sigset_t& signal_mask);
  Spawn(const Spawn&) = delete;
  ~Spawn();

  /// Gives the program default signal dispositions and a process group of its
  /// own, so that it does not receive the terminal's Ctrl-C.
  void isolate();

  /// Starts the program. Never throws.
  void run();
  /// True once the program has started or failed to.
  bool has_result() const { return process_ != 0 || error_ != 0; }
  /// Returns the process id. Throws std::system_error if the program could not be started.
  pid_t result() const;

 private:
  void keep_first_error(int error);

  ExecArray arguments_;
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
  pid_t process_ = 0;
  int error_ = 0;
};

}  // namespace weft
