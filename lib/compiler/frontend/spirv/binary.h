// A module's instructions and annotations, validated and parsed by SPIRV-Tools.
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

/// Returns the literal string at the start of the words.
inline llvm::StringRef string_at(Words words) { return reinterpret_cast<const char*>(words.data()); }
inline Words after_string(Words words) { return words.drop_front(string_at(words).size() / 4 + 1); }

/// One SPIR-V instruction. It is called a statement to avoid confusion with llvm::Instruction.
struct Statement {
  Op opcode = Op::OpNop;
  Id type = 0;    ///< The result type's id, or zero.
  Id result = 0;  ///< The result id, or zero.
  Words operands;

  /// Returns an operand. Throws ProgramError if there are too few, which the validator does not always check.
  uint32_t operator[](size_t index) const;
  size_t size() const { return operands.size(); }
  /// Returns the opcode's name, such as "OpLoad".
  std::string name() const;
};

class Binary {
 public:
  /// Throws ProgramError if the module is invalid, or needs a capability or an extension that the device
  /// lacks.
  Binary(ByteView bytes, const Language& language);
  Binary(const Binary&) = delete;

  const std::vector<Statement>& statements() const { return statements_; }
  const Statement& definition(Id id) const;
  /// Returns the id's OpName, or an empty string.
  llvm::StringRef name(Id id) const { return names_.lookup(id); }

  /// Returns the operands of each decoration of this kind on the id.
  llvm::SmallVector<Words, 1> decorations(Id id, Decoration kind) const;
  bool has(Id id, Decoration kind) const { return !decorations(id, kind).empty(); }
  /// Returns the first operand of the id's decoration of this kind, if it has one.
  std::optional<uint32_t> decoration(Id id, Decoration kind) const;

 private:
  void parse();
  void check_needs(const Language& language) const;
  void index();

  std::vector<uint32_t> words_;
  std::vector<Statement> statements_;
  llvm::DenseMap<Id, const Statement*> definitions_;
  llvm::DenseMap<Id, llvm::StringRef> names_;
  llvm::DenseMap<Id, llvm::SmallVector<Words, 1>> decorations_;  ///< The first word is the kind.
};

}  // namespace weft::spirv
