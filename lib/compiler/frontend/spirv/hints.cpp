#include <llvm/ADT/STLExtras.h>

#include <set>

#include "compiler/frontend/spirv/raw.h"
#include "compiler/frontend/spirv/repairs.h"

namespace weft::spirv {
namespace {

/// An extension that only permits or guides optimisations. It has numbers, since SPIRV-Headers may be older
/// than it. Zero fills the unused places.
struct Hint {
  llvm::StringLiteral extension;
  std::array<uint32_t, 1> capabilities;
  std::array<uint32_t, 3> decorations = {};
  std::array<uint32_t, 3> opcodes = {};
  std::array<uint32_t, 3> execution_modes = {};
};

constexpr Hint hints[] = {
    {"SPV_EXT_optnone", {6094}},
    {"SPV_INTEL_cache_controls", {6441}, {6442, 6443}},
    {"SPV_INTEL_maximum_registers", {6460}, {}, {}, {6461, 6462, 6463}},
    {"SPV_INTEL_memory_access_aliasing", {5910}, {5914, 5915}, {5911, 5912, 5913}},
    {"SPV_INTEL_optnone", {6094}},
    {"SPV_INTEL_runtime_aligned", {5939}, {5940}},
    {"SPV_INTEL_unstructured_loop_controls", {5886}, {}, {5887}},
};

/// The bits that those extensions add to the function control and memory operand masks.
constexpr uint32_t extension_bits = 0x30000;

template <size_t count>
bool is_hint(std::array<uint32_t, count> Hint::* list, uint32_t number) {
  return number != 0 &&
         llvm::any_of(hints, [&](const Hint& hint) { return llvm::is_contained(hint.*list, number); });
}

bool is_only_a_hint(Words statement, std::set<Id>& debug_sets) {
  switch (opcode_in(statement)) {
    case Op::OpExtension:
      return llvm::any_of(hints, [&](const Hint& hint) { return hint.extension == text_at(statement, 1); });
    case Op::OpCapability: return is_hint(&Hint::capabilities, word_at(statement, 1));
    case Op::OpExecutionMode:
    case Op::OpExecutionModeId: return is_hint(&Hint::execution_modes, word_at(statement, 2));
    case Op::OpDecorate:
    case Op::OpDecorateId: return is_hint(&Hint::decorations, word_at(statement, 2));
    case Op::OpExtInstImport:
      if (!text_at(statement, 2).contains("DebugInfo") && text_at(statement, 2) != "SPIRV.debug")
        return false;
      debug_sets.insert(word_at(statement, 1));
      return true;
    case Op::OpExtInst: return debug_sets.contains(word_at(statement, 3));
    default: return is_hint(&Hint::opcodes, static_cast<uint32_t>(opcode_in(statement)));
  }
}

/// Appends a statement without the extensions' bits in its mask. In a memory operand, each has an id at the
/// end.
void append_plain(std::vector<uint32_t>& words, Words statement) {
  const Op opcode = opcode_in(statement);
  const size_t mask = opcode == Op::OpLoad                                ? 4
                      : opcode == Op::OpStore || opcode == Op::OpFunction ? 3
                                                                          : statement.size();
  const size_t ids = opcode == Op::OpFunction ? 0 : llvm::popcount(word_at(statement, mask) & extension_bits);
  const size_t start = words.size();
  llvm::append_range(words, statement);
  if (mask + ids >= statement.size()) return;
  words[start] = first_word(opcode, statement.size() - ids);
  words[start + mask] &= ~extension_bits;
  words.resize(words.size() - ids);
}

}  // namespace

std::vector<uint32_t> without_hints(const std::vector<uint32_t>& words) {
  const std::vector<Words> statements = raw_statements(Words(words).drop_front(header_words));
  if (statements.empty()) return words;
  std::vector<uint32_t> result = Words(words).take_front(header_words);
  std::set<Id> debug_sets;
  for (const Words statement : statements)
    if (!is_only_a_hint(statement, debug_sets)) append_plain(result, statement);
  return result;
}

}  // namespace weft::spirv
