#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "protocol/messages.h"

namespace weft {

/// These exist only in the file system below. The source sits among its embedded headers.
inline constexpr const char* program_folder = "/weft-virtual/program";
inline constexpr const char* program_path = "/weft-virtual/program/<source>";
inline constexpr const char* system_folder = "/weft-virtual/system";

/// What one compilation sees: the request's source and headers and OpenCL C's own header, over the disk as
/// seen from the application's working folder. Each file that is sought on the disk is added to
/// `dependencies`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> source_files(const CompileRequest& request,
                                                             std::vector<Dependency>& dependencies);

/// The prelude's path in those files, with its drive on Windows, where Clang would search for one without.
std::string prelude_in(const llvm::vfs::FileSystem& files);

}  // namespace weft
