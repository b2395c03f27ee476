#include "support/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include "support/posix/descriptor.h"

namespace weft {

struct FolderLock::State {
  Descriptor folder;
  bool taken_by_another = false;
};

FolderLock::FolderLock(const std::filesystem::path& folder)
    : state_(new State{Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC))}) {
  state_->taken_by_another = flock(state_->folder.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

FolderLock::~FolderLock() = default;

bool FolderLock::is_taken_by_another() const { return state_->taken_by_another; }

}  // namespace weft
