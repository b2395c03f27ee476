#pragma once

#include <filesystem>
#include <memory>

namespace weft {

/// Keeps other processes that ask for the same lock out of a folder. However the process ends, the lock does.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();

  /// Whether another process had it first. On a file system without locks, none ever does.
  bool is_taken_by_another() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
