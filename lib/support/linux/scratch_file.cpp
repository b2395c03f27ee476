#include "support/scratch_file.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <cstdio>

#include "support/files.h"
#include "support/posix/descriptor.h"

namespace weft {
namespace {

/// Redirects stdout to a file descriptor until this object is destroyed.
class Redirection {
 public:
  explicit Redirection(int descriptor) : original_(dup(STDOUT_FILENO)) {
    std::fflush(stdout);
    dup2(descriptor, STDOUT_FILENO);
  }
  Redirection(const Redirection&) = delete;
  ~Redirection() { dup2(original_.number(), STDOUT_FILENO); }

 private:
  Descriptor original_;
};

}  // namespace

ScratchFile::ScratchFile(ByteView contents) {
  const Descriptor file(memfd_create("weft", MFD_CLOEXEC));
  if (file && file.fill(contents)) descriptor_ = fcntl(file.number(), F_DUPFD_CLOEXEC, 0);
  if (descriptor_ < 0) throw_errno("cannot create a temporary file with memfd_create");
  path_ = "/proc/self/fd/" + std::to_string(descriptor_);
}

ScratchFile::~ScratchFile() { close(descriptor_); }

// Given a path, LLD first creates a temporary file in the same folder, and a memfd has no folder. So it
// writes to stdout instead.
Bytes ScratchFile::collect(const std::function<void(const std::string&)>& write) {
  const ScratchFile file;
  {
    const Redirection redirection(file.descriptor_);
    write("-");
  }
  std::optional<Bytes> contents = read_file(file.path());
  if (!contents) throw_errno("cannot read the temporary file " + file.path());
  return std::move(*contents);
}

}  // namespace weft
