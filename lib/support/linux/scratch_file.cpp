#include "support/scratch_file.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <cstdio>

#include "support/files.h"
#include "support/posix/descriptor.h"

namespace weft {
namespace {

/// Sends standard output elsewhere for as long as it lives.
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
  if (descriptor_ < 0) throw_errno("cannot make a file in memory");
  path_ = "/proc/self/fd/" + std::to_string(descriptor_);
}

ScratchFile::~ScratchFile() { close(descriptor_); }

// A writer that is given a path makes a draft beside it, and this file is in no folder.
Bytes ScratchFile::collect(const std::function<void(const std::string&)>& write) {
  const ScratchFile file;
  {
    const Redirection redirection(file.descriptor_);
    write("-");
  }
  std::optional<Bytes> contents = read_file(file.path());
  if (!contents) throw_errno("cannot read a file in memory");
  return std::move(*contents);
}

}  // namespace weft
