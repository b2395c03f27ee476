#include "compiler/ir/dumps.h"

#include <llvm/IR/Verifier.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include "compiler/ir/error.h"

namespace weft {

using namespace llvm;

void Dumps::after(StringRef stage, const Module& module) {
  if (wanted()) {
    std::string text;
    raw_string_ostream(text) << module;
    write(formatv(".{0,0+2}-{1}.ll", ++stages_, stage), text);
  }
  check(stage, module);
}

void Dumps::check(StringRef stage, const Module& module) const {
  if (verifies_) verify(module, stage);
}

void Dumps::write(const Twine& suffix, StringRef text) const {
  if (!wanted() || sys::fs::create_directories(folder_)) return;
  std::error_code failure;
  raw_fd_ostream file((folder_ + "/" + kernel_ + suffix).str(), failure);
  if (!failure) {
    file << text;
    file.close();
  }
  file.clear_error();
}

void verify(const Module& module, StringRef stage) {
  std::string faults;
  raw_string_ostream out(faults);
  if (verifyModule(module, &out))
    throw InternalError("the IR is broken after stage '" + stage.str() + "':\n" + faults);
}

}  // namespace weft
