#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "protocol/messages.h"

namespace weft {

/// These paths exist only in the virtual file system. The source is in the same folder as its embedded
/// headers.
inline constexpr const char* program_folder = "/weft-virtual/program";
inline constexpr const char* program_path = "/weft-virtual/program/<source>";
inline constexpr const char* system_folder = "/weft-virtual/system";

/// Returns the file system for one compilation: the request's source and headers and OpenCL C's own header,
/// overlaid on the disk. Relative paths start in the application's working folder. Every file that Clang
/// looks for on the disk is added to `dependencies`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> source_files(const CompileRequest& request,
                                                             std::vector<Dependency>& dependencies);

/// Returns the prelude's absolute path. On Windows it needs a drive, or Clang would search the include path
/// for it.
std::string prelude_in(const llvm::vfs::FileSystem& files);

}  // namespace weft
