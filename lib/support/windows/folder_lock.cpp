#include "support/folder_lock.h"

#include "support/windows/win32.h"

namespace weft {

struct FolderLock::State {
  SystemHandle file;
  bool taken_by_another = false;
};

FolderLock::FolderLock(const std::filesystem::path& folder) : state_(new State) {
  const std::filesystem::path path = folder / ".lock";
  state_->file = SystemHandle(CreateFileW(path.c_str(), GENERIC_WRITE, /*dwShareMode=*/0, nullptr,
                                          OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, nullptr));
  state_->taken_by_another = !state_->file && GetLastError() == ERROR_SHARING_VIOLATION;
}

FolderLock::~FolderLock() = default;

bool FolderLock::is_taken_by_another() const { return state_->taken_by_another; }

}  // namespace weft
