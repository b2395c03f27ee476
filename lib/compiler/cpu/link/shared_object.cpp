#include "compiler/cpu/link/shared_object.h"

#include <lld/Common/CommonLinkerContext.h>
#include <lld/Common/Driver.h>
#include <llvm/Object/ObjectFile.h>

#include <list>
#include <set>

#include "compiler/ir/error.h"
#include "support/scratch_file.h"

LLD_HAS_DRIVER(coff)
LLD_HAS_DRIVER(elf)

namespace weft {
namespace {

using Arguments = std::vector<std::string>;

/// The options minimise the number of segments, which makes loading faster.
Arguments elf_arguments(const std::string& output) {
  return {"ld.lld",         "-shared",   "--no-undefined", "-Bsymbolic", "--threads=1", "--hash-style=gnu",
          "--no-rosegment", "-znorelro", "-znoexecstack",  "-o",         output};
}

/// In MinGW mode, LLD does not search for Visual Studio, and exports undecorated names.
Arguments coff_arguments(const std::string& output) {
  return {"lld-link",    "-lldmingw",       "-lldignoreenv",
          "-dll",        "-noentry",        "-nodefaultlib",
          "-noimplib",   "-auto-import:no", "-runtime-pseudo-reloc:no",
          "-safeseh:no", "-manifest:no",    "-timestamp:0",
          "-threads:1",  "-out:" + output};
}

void run_linker(lld::Driver linker, const Arguments& arguments) {
  std::vector<const char*> pointers;
  pointers.reserve(arguments.size());
  for (const std::string& argument : arguments) pointers.push_back(argument.c_str());

  std::string messages;
  llvm::raw_string_ostream stream(messages);
  const bool linked = linker(pointers, stream, stream, /*exitEarly=*/false, /*disableOutput=*/false);
  lld::CommonLinkerContext::destroy();
  llvm::outs().flush();
  if (!linked) throw InternalError("the native code did not link: " + messages);
}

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

Bytes link_shared_object(const std::vector<Bytes>& objects, const llvm::Triple& triple) {
  const std::list<ScratchFile> inputs(objects.begin(), objects.end());
  const bool is_dll = triple.isOSBinFormatCOFF();
  return ScratchFile::collect([&](const std::string& output) {
    Arguments arguments = is_dll ? coff_arguments(output) : elf_arguments(output);
    for (const ScratchFile& input : inputs) arguments.push_back(input.path());
    run_linker(is_dll ? lld::coff::link : lld::elf::link, arguments);
  });
}

}  // namespace weft
