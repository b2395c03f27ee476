#pragma once

#include <filesystem>
#include <memory>

namespace weft {

/// An advisory lock on a folder, shared between processes. It never blocks, and is released even if the
/// process is killed.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();

  /// True if another process already held the lock. Always false on a file system without locks.
  bool is_taken_by_another() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
