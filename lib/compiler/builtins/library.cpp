#include "compiler/builtins/library.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/IRMover.h>
#include <llvm/Object/Archive.h>

#include <map>

#include "compiler/builtins/embedded.h"
#include "compiler/ir/error.h"

namespace weft {
namespace {

void check(llvm::Error error) {
  if (error) throw InternalError("cannot use the built-in library: " + llvm::toString(std::move(error)));
}

template <class T>
T checked(llvm::Expected<T> result) {
  check(result.takeError());
  return std::move(*result);
}

/// An archive of bitcode modules, with an index from each function to its module.
class Library {
 public:
  static const Library& for_module(const llvm::Module& module) {
    static std::map<unsigned, Library> libraries;
    const unsigned address_bits = module.getDataLayout().getPointerSizeInBits();
    return libraries.try_emplace(address_bits, address_bits).first->second;
  }

  explicit Library(unsigned address_bits) {
    const llvm::StringRef bytes = embedded_builtins(address_bits);
    if (bytes.empty()) {
      throw ProgramError("this compiler was built without " + std::to_string(address_bits) + "-bit devices");
    }
    archive_ = checked(llvm::object::Archive::create({bytes, "built-ins"}));
    symbols_.reserve(archive_->getNumberOfSymbols());
    for (const auto& symbol : archive_->symbols()) symbols_.try_emplace(symbol.getName(), symbol);
  }

  bool defines(llvm::StringRef name) const { return symbols_.contains(name); }

  auto names() const { return llvm::make_first_range(symbols_); }

  llvm::StringRef member_with(llvm::StringRef name) const {
    return checked(checked(symbols_.at(name).getMember()).getBuffer());
  }

 private:
  std::unique_ptr<llvm::object::Archive> archive_;
  llvm::DenseMap<llvm::StringRef, llvm::object::Archive::Symbol> symbols_;
};

/// Links the definitions from one archive member that the module declares, and whatever they need from the
/// same member. The bodies of the member's other functions are never parsed.
void link_member(llvm::IRMover& mover, llvm::StringRef bitcode) {
  const llvm::Module& module = mover.getModule();
  std::unique_ptr<llvm::Module> member =
      checked(llvm::getLazyBitcodeModule({bitcode, "built-ins"}, module.getContext()));
  // Give the member the program's triple and layout, and drop its module flags, so that nothing conflicts.
  check(member->materializeMetadata());
  member->setDataLayout(module.getDataLayout());
  member->setTargetTriple(module.getTargetTriple());
  while (!member->named_metadata_empty()) member->eraseNamedMetadata(&*member->named_metadata_begin());

  std::vector<llvm::GlobalValue*> wanted;
  for (const llvm::GlobalValue& value : module.global_values()) {
    llvm::GlobalValue* definition = value.isDeclaration() ? member->getNamedValue(value.getName()) : nullptr;
    if (definition != nullptr && !definition->isDeclaration() && !definition->hasLocalLinkage()) {
      wanted.push_back(definition);
    }
  }
  const auto add_if_used = [](llvm::GlobalValue& value, const llvm::IRMover::ValueAdder& add) { add(value); };
  check(mover.move(std::move(member), wanted, add_if_used, /*IsPerformingImport=*/false));
}

/// Renames a definition of the program's that has a built-in's symbol, so that it does not replace the
/// built-in.
void rename_own_definition(llvm::GlobalValue& own) { own.setName(own.getName() + ".own"); }

}  // namespace

bool is_builtin(const llvm::Function& function) {
  return Library::for_module(*function.getParent()).defines(function.getName());
}

std::vector<llvm::StringRef> builtin_symbols(const llvm::Module& module) {
  const auto symbols = Library::for_module(module).names();
  return {symbols.begin(), symbols.end()};
}

std::vector<llvm::StringRef> overloads_of(const llvm::Module& module, llvm::StringRef name) {
  const std::string prefix = "_Z" + std::to_string(name.size()) + name.str();
  std::vector<llvm::StringRef> found;
  for (const llvm::StringRef symbol : Library::for_module(module).names())
    if (symbol.starts_with(prefix)) found.push_back(symbol);
  return found;
}

llvm::Function& declare_builtin(llvm::Module& module, llvm::StringRef symbol, llvm::FunctionType& type) {
  if (llvm::GlobalValue* own = module.getNamedValue(symbol); own != nullptr && !own->isDeclaration())
    rename_own_definition(*own);
  auto& builtin = *llvm::cast<llvm::Function>(module.getOrInsertFunction(symbol, &type).getCallee());
  builtin.setCallingConv(llvm::CallingConv::SPIR_FUNC);
  return builtin;
}

void link_builtins(llvm::Module& module) {
  const Library& library = Library::for_module(module);
  const auto is_missing = [&](const llvm::GlobalValue& value) {
    return value.isDeclaration() && library.defines(value.getName());
  };

  llvm::SmallPtrSet<const llvm::GlobalValue*, 32> own;
  for (llvm::GlobalValue& value : module.global_values()) {
    if (value.isDeclaration()) continue;
    own.insert(&value);
    if (library.defines(value.getName())) rename_own_definition(value);
  }

  llvm::IRMover mover(module);
  for (;;) {
    const auto values = module.global_values();
    const auto missing = llvm::find_if(values, is_missing);
    if (missing == values.end()) break;
    link_member(mover, library.member_with((*missing).getName()));
  }

  for (llvm::GlobalValue& value : module.global_values()) {
    if (!value.isDeclaration() && !own.contains(&value)) value.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

}  // namespace weft
