#include "compiler/frontend/opencl_c/source_files.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "compiler/builtins/embedded.h"
#include "compiler/program/limits.h"
#include "support/text.h"

namespace weft {
namespace {

namespace vfs = llvm::vfs;

/// Converts UTF-16 that starts with a byte-order mark. Any other text is returned as it is.
std::string to_utf8(std::string_view text) {
  if (!llvm::hasUTF16ByteOrderMark({text.data(), text.size()})) return std::string(text);
  if (text.size() % 2 != 0 && text.ends_with('\0')) text.remove_suffix(1);  // The NUL of a C string.
  std::string converted;
  if (llvm::convertUTF16ToUTF8String(llvm::ArrayRef(text.data(), text.size()), converted) &&
      !converted.empty())
    return converted;
  return "#error this is UTF-16 that is damaged, or was cut short at its first zero byte. Save it as UTF-8\n";
}

std::string too_large_error() {
  return concat("#error this file is past the limit of ", limits::source_bytes >> 20, " MiB\n");
}

/// A file whose contents were already read, so that Clang sees exactly the bytes that were recorded as a
/// dependency.
class ReadFile : public vfs::File {
 public:
  ReadFile(vfs::Status status, std::unique_ptr<llvm::MemoryBuffer> content)
      : status_(std::move(status)), content_(std::move(content)) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  std::error_code close() override { return {}; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t, bool,
                                                               bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(content_->getBuffer(), name);
  }

 private:
  vfs::Status status_;
  std::unique_ptr<llvm::MemoryBuffer> content_;
};

bool is_virtual(llvm::StringRef absolute) {
  const std::string path = "/" + llvm::sys::path::convert_to_slash(llvm::sys::path::relative_path(absolute));
  return path.starts_with(program_folder) || path.starts_with(system_folder);
}

class RecordingDisk : public vfs::ProxyFileSystem {
 public:
  explicit RecordingDisk(std::vector<Dependency>& dependencies)
      : ProxyFileSystem(vfs::createPhysicalFileSystem().release()), dependencies_(dependencies) {}

  /// Pretends that every folder exists. Clang looks for no file in a missing folder, so the cache would not
  /// learn that it depends on the absence of such a file.
  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    if (auto found = ProxyFileSystem::status(path)) return found;
    return vfs::Status(path, vfs::getNextVirtualUniqueID(), {}, 0, 0, 0,
                       llvm::sys::fs::file_type::directory_file, llvm::sys::fs::all_all);
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const auto found = ProxyFileSystem::status(path);
    if (!found || !found->isRegularFile()) {
      record(path, std::nullopt);
      return std::make_error_code(std::errc::no_such_file_or_directory);
    }
    // This compilation fails and is not cached, so no dependency needs recording.
    if (found->getSize() > limits::source_bytes) return file_of(*found, too_large_error());
    auto content = getUnderlyingFS().getBufferForFile(path, -1, true, /*IsVolatile=*/true);
    if (!content) {
      record(path, std::nullopt);
      return content.getError();
    }
    record(path, (*content)->getBuffer().str());
    return file_of(*found, to_utf8((*content)->getBuffer()));
  }

 private:
  static std::unique_ptr<vfs::File> file_of(const vfs::Status& status, const std::string& text) {
    return std::make_unique<ReadFile>(vfs::Status::copyWithNewSize(status, text.size()),
                                      llvm::MemoryBuffer::getMemBufferCopy(text));
  }

  void record(const llvm::Twine& path, std::optional<std::string> content) {
    llvm::SmallString<256> absolute;
    path.toVector(absolute);
    if (makeAbsolute(absolute)) return;
    llvm::sys::path::remove_dots(absolute);
    if (is_virtual(absolute)) return;
    if (recorded_.insert(absolute).second)
      dependencies_.push_back({absolute.str().str(), std::move(content)});
  }

  std::vector<Dependency>& dependencies_;
  llvm::StringSet<> recorded_;
};

/// Joins a source's strings into UTF-8 text. Each string may be a whole file, with a byte-order mark and a
/// final NUL.
std::string join_source(const Source& source) {
  std::string text;
  for (const std::string& part : source) text += to_utf8(part);
  if (text.size() > limits::source_bytes) return too_large_error();
  const std::string_view mark = "\xEF\xBB\xBF";
  for (size_t at = 0; (at = text.find(mark, at)) != std::string::npos;) {
    if (at == 0 || text[at - 1] == '\n' || text[at - 1] == '\0') {
      text.erase(at, mark.size());
    } else {
      ++at;
    }
  }
  std::erase(text, '\0');
  return text;
}

/// Returns a #line directive, so that the build log shows the file under its own name.
std::string name_as(const std::string& name) {
  std::string directive = "#line 1 \"";
  llvm::raw_string_ostream(directive).write_escaped(name) << "\"\n";
  return directive;
}

}  // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> source_files(const CompileRequest& request,
                                                       std::vector<Dependency>& dependencies) {
  const auto memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  const auto files = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
      llvm::makeIntrusiveRefCnt<RecordingDisk>(dependencies));
  files->pushOverlay(memory);
  // If the application's working folder no longer exists, relative paths must not resolve in this process's
  // own.
  if (!request.working_folder.empty() && files->setCurrentWorkingDirectory(request.working_folder)) {
    std::ignore = files->setCurrentWorkingDirectory("/");
  }

  // Add the files only now, because on Windows their paths take the drive of the working folder.
  const auto add = [&](const llvm::Twine& path, const std::string& name, const Source& text) {
    memory->addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(name_as(name) + join_source(text), path));
  };
  memory->addFile(llvm::Twine(system_folder) + "/opencl-c-base.h", 0,
                  llvm::MemoryBuffer::getMemBuffer(embedded_base_header()));
  memory->addFile(prelude_in(*files), 0, llvm::MemoryBuffer::getMemBuffer(embedded_prelude()));
  add(program_path, request.source_path, request.source);
  // If several headers have the same name, the first wins.
  for (const auto& [name, text] : request.headers) {
    add(llvm::sys::path::is_absolute(name) ? name : program_folder + ("/" + name), name, text);
  }
  return files;
}

std::string prelude_in(const vfs::FileSystem& files) {
  llvm::SmallString<64> path{system_folder, "/prelude.h"};
  std::ignore = files.makeAbsolute(path);
  return path.str().str();
}

}  // namespace weft
