#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include "compiler/nvptx/passes.h"

namespace weft {

using namespace llvm;

namespace {

/// Returns the width of one of the NVPTX back end's integer registers, or zero for any other operand.
unsigned register_bits(StringRef operand) {
  const StringRef kind = operand.rtrim("0123456789");
  return kind == "%rs" ? 16 : kind == "%r" ? 32 : kind == "%rd" ? 64 : 0;
}

std::string protect_store(StringRef line) {
  static const Regex store(R"(^(.st\.[a-z0-9.]*[bu](8|16|32)[[:space:]]+\[[^]]*\], )\{?([^};]*)\}?;$)");
  SmallVector<StringRef> parts;
  if (!line.starts_with("\tst.") || !store.match(line, &parts)) return line.str();
  std::string moves;
  SmallVector<std::string> operands;
  for (const StringRef operand : split(parts[3], ", ")) {
    const unsigned bits = register_bits(operand);
    const bool narrows = bits > std::stoul(parts[2].str());
    operands.push_back(narrows ? "weft_bits" + utostr(operands.size()) : operand.str());
    if (narrows) moves += formatv(".reg .b{0} {1}; mov.b{0} {1}, {2}; ", bits, operands.back(), operand);
  }
  if (moves.empty()) return line.str();
  const std::string values = join(operands, ", ");
  return "\t{ " + moves + parts[1].drop_front().str() + (operands.size() > 1 ? "{" + values + "}" : values) +
         "; }";
}

}  // namespace

Bytes protect_narrow_stores(ByteView ptx) {
  std::string text;
  for (const StringRef line : split(StringRef(text_of(ptx)).rtrim(), '\n'))
    text += protect_store(line) + '\n';
  return {text.begin(), text.end()};
}

}  // namespace weft
