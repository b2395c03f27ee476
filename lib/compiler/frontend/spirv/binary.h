// A module's instructions and annotations, as SPIRV-Tools has checked and parsed them.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>

#include <spirv/unified1/spirv.hpp11>

#include "protocol/messages.h"

namespace weft::spirv {

using Id = uint32_t;
using Words = llvm::ArrayRef<uint32_t>;
using spv::Decoration;
using spv::Op;

/// The string that the words start with.
inline llvm::StringRef string_at(Words words) { return reinterpret_cast<const char*>(words.data()); }
inline Words after_string(Words words) { return words.drop_front(string_at(words).size() / 4 + 1); }

/// One of SPIR-V's instructions. LLVM's have the shorter name.
struct Statement {
  Op opcode = Op::OpNop;
  Id type = 0;    ///< Zero if it has none.
  Id result = 0;  ///< The same.
  Words operands;

  /// Throws if there are too few, which the validator does not always notice.
  uint32_t operator[](size_t index) const;
  size_t size() const { return operands.size(); }
  /// Such as "OpLoad".
  std::string name() const;
};

class Binary {
 public:
  /// Throws ProgramError if the module is invalid, or needs something that the language lacks.
  Binary(ByteView bytes, const Language& language);
  Binary(const Binary&) = delete;

  const std::vector<Statement>& statements() const { return statements_; }
  const Statement& definition(Id id) const;
  /// Empty if it has none.
  llvm::StringRef name(Id id) const { return names_.lookup(id); }

  /// The operands of each such decoration.
  llvm::SmallVector<Words, 1> decorations(Id id, Decoration kind) const;
  bool has(Id id, Decoration kind) const { return !decorations(id, kind).empty(); }
  /// The first operand of a decoration.
  std::optional<uint32_t> decoration(Id id, Decoration kind) const;

 private:
  void parse();
  void check_needs(const Language& language) const;
  void index();

  std::vector<uint32_t> words_;
  std::vector<Statement> statements_;
  llvm::DenseMap<Id, const Statement*> definitions_;
  llvm::DenseMap<Id, llvm::StringRef> names_;
  llvm::DenseMap<Id, llvm::SmallVector<Words, 1>> decorations_;  ///< Each starts with its kind.
};

}  // namespace weft::spirv
