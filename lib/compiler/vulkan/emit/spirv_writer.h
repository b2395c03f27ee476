#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <array>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp11>
#include <vector>

namespace weft::vulkan {

using Id = uint32_t;

/// An operand: an id, a literal number or an enumerator.
struct Word {
  template <class Number>
  Word(Number number) : value(static_cast<uint32_t>(number)) {}

  auto operator<=>(const Word&) const = default;

  uint32_t value;
};
using Words = llvm::SmallVector<Word, 8>;

/// Collects a module's instructions in any order, and puts them in SPIR-V's.
class SpirvWriter {
 public:
  enum Section : uint8_t {
    imports,
    memory_model,
    entry_points,
    modes,
    decorations,
    globals,
    variables,
    code,
    sections
  };

  Id new_id() { return bound_++; }
  void require(spv::Capability capability, llvm::StringRef extension = "");

  void add(Section section, spv::Op opcode, const Words& operands);
  /// Adds an instruction with a result, which has no type if `type` is zero.
  Id add_value(Section section, spv::Op opcode, Id type, const Words& operands);
  /// Returns a type or constant, which is added the first time that it is asked for.
  Id unique(spv::Op opcode, Id type, const Words& operands);
  void decorate(Id target, spv::Decoration decoration, const Words& operands = {});

  static Words text(llvm::StringRef characters);

  std::vector<uint32_t> finish() const;

 private:
  Id bound_ = 1;
  std::set<spv::Capability> capabilities_;
  std::set<llvm::StringRef> extensions_;
  std::array<std::vector<uint32_t>, sections> sections_;
  std::map<Words, Id> known_;
};

}  // namespace weft::vulkan
