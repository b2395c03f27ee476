// Statements as raw words, for the modules that SPIRV-Tools cannot parse: those with an extension that it
// does not know, or with an OpSwitch that precedes its selector's definition.
#pragma once

#include "compiler/frontend/spirv/binary.h"

namespace weft::spirv {

inline constexpr size_t header_words = 5;

using RawStatements = llvm::ArrayRef<Words>;

inline Op opcode_in(Words statement) { return Op{statement[0] & spv::OpCodeMask}; }
inline uint32_t first_word(Op opcode, size_t length) {
  return length << spv::WordCountShift | static_cast<uint32_t>(opcode);
}
/// Returns one word of a statement, or zero, which is never an id, if the statement is too short.
inline uint32_t word_at(Words statement, size_t index) {
  return index < statement.size() ? statement[index] : 0;
}

/// Returns the string that starts at a word of a statement. Unlike string_at, it needs no final zero.
inline llvm::StringRef text_at(Words statement, size_t index) {
  const Words rest = statement.drop_front(std::min(index, statement.size()));
  return llvm::StringRef(reinterpret_cast<const char*>(rest.data()), rest.size() * 4).split('\0').first;
}

/// Splits words into statements. Returns nothing if the statements' lengths are inconsistent.
inline std::vector<Words> raw_statements(Words words) {
  std::vector<Words> statements;
  while (!words.empty()) {
    const size_t length = words[0] >> spv::WordCountShift;
    if (length == 0 || length > words.size()) return {};
    statements.push_back(words.take_front(length));
    words = words.drop_front(length);
  }
  return statements;
}

}  // namespace weft::spirv
