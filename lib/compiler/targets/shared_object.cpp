#include "compiler/targets/shared_object.h"

#include <lld/Common/CommonLinkerContext.h>
#include <lld/Common/Driver.h>
#include <llvm/Object/ObjectFile.h>
#include <sys/mman.h>
#include <unistd.h>

#include <list>
#include <set>

#include "compiler/error.h"

LLD_HAS_DRIVER(elf)

namespace weft {
namespace {

/// LLD reads only what has a path.
class MemoryFile {
 public:
  explicit MemoryFile(ByteView content = {}) : descriptor_(memfd_create("weft", MFD_CLOEXEC)) {
    if (descriptor_ < 0) throw InternalError("cannot make a file in memory");
    llvm::raw_fd_ostream(descriptor_, /*shouldClose=*/false) << text_of(content);
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  const char* path() const { return path_.c_str(); }

  /// Runs `work` with standard output, the only place without a folder that LLD can write to, going here.
  Bytes capture_output(const std::function<void()>& work) const {
    std::fflush(stdout);
    const int original = dup(STDOUT_FILENO);
    dup2(descriptor_, STDOUT_FILENO);
    work();
    llvm::outs().flush();
    dup2(original, STDOUT_FILENO);
    close(original);

    Bytes output(lseek(descriptor_, 0, SEEK_END));
    if (std::cmp_not_equal(pread(descriptor_, output.data(), output.size(), 0), output.size())) {
      throw InternalError("cannot read the linker's output");
    }
    return output;
  }

 private:
  int descriptor_;
  std::string path_ = "/proc/self/fd/" + std::to_string(descriptor_);
};

}  // namespace

std::vector<std::string> undefined_symbols(const std::vector<Bytes>& objects) {
  std::set<std::string> used;
  std::set<std::string> defined = {"_GLOBAL_OFFSET_TABLE_"};
  for (const Bytes& bytes : objects) {
    const auto object =
        llvm::cantFail(llvm::object::ObjectFile::createObjectFile({text_of(bytes), "object"}));
    for (const llvm::object::SymbolRef& symbol : object->symbols()) {
      const uint32_t flags = llvm::cantFail(symbol.getFlags());
      if ((flags & llvm::object::SymbolRef::SF_Global) == 0) continue;
      const bool is_undefined = (flags & llvm::object::SymbolRef::SF_Undefined) != 0;
      (is_undefined ? used : defined).insert(llvm::cantFail(symbol.getName()).str());
    }
  }
  std::vector<std::string> undefined;
  std::ranges::set_difference(used, defined, std::back_inserter(undefined));
  return undefined;
}

Bytes link_shared_object(const std::vector<Bytes>& objects) {
  // Fewer segments load faster.
  std::vector<const char*> arguments = {"ld.lld",
                                        "-shared",
                                        "--no-undefined",
                                        "-Bsymbolic",
                                        "--threads=1",
                                        "--hash-style=gnu",
                                        "--no-rosegment",
                                        "-znorelro",
                                        "-znoexecstack",
                                        "-o",
                                        "-"};
  std::list<MemoryFile> inputs;
  for (const Bytes& object : objects) arguments.push_back(inputs.emplace_back(object).path());

  std::string messages;
  llvm::raw_string_ostream stream(messages);
  bool linked = false;
  Bytes output = MemoryFile().capture_output([&] {
    linked = lld::elf::link(arguments, stream, stream, /*exitEarly=*/false, /*disableOutput=*/false);
    lld::CommonLinkerContext::destroy();
  });
  if (!linked) throw InternalError("the native code did not link: " + messages);
  return output;
}

}  // namespace weft
