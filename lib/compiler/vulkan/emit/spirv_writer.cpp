#include "compiler/vulkan/emit/spirv_writer.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

constexpr uint32_t version_of_vulkan_1_2 = 0x10500;

void append(std::vector<uint32_t>& words, spv::Op opcode, const Words& operands) {
  words.push_back((operands.size() + 1) << spv::WordCountShift | static_cast<uint32_t>(opcode));
  for (const Word operand : operands) words.push_back(operand.value);
}

}  // namespace

void SpirvWriter::require(spv::Capability capability, StringRef extension) {
  capabilities_.insert(capability);
  if (!extension.empty()) extensions_.insert(extension);
}

void SpirvWriter::add(Section section, spv::Op opcode, const Words& operands) {
  append(sections_[section], opcode, operands);
}

Id SpirvWriter::add_value(Section section, spv::Op opcode, Id type, const Words& operands) {
  const Id id = new_id();
  Words all = type != 0 ? Words{type, id} : Words{id};
  all.append(operands);
  add(section, opcode, all);
  return id;
}

Id SpirvWriter::unique(spv::Op opcode, Id type, const Words& operands) {
  Words key{opcode, type};
  key.append(operands);
  Id& id = known_[key];
  if (id == 0) id = add_value(globals, opcode, type, operands);
  return id;
}

void SpirvWriter::decorate(Id target, spv::Decoration decoration, const Words& operands) {
  Words all{target, decoration};
  all.append(operands);
  add(decorations, spv::Op::OpDecorate, all);
}

Words SpirvWriter::text(StringRef characters) {
  Words words(characters.size() / 4 + 1, Word(0));
  for (size_t i = 0; i < characters.size(); ++i)
    words[i / 4].value |= uint32_t{static_cast<uint8_t>(characters[i])} << (i % 4 * 8);
  return words;
}

std::vector<uint32_t> SpirvWriter::finish() const {
  std::vector<uint32_t> words{spv::MagicNumber, version_of_vulkan_1_2, 0, bound_, 0};
  for (const spv::Capability capability : capabilities_) append(words, spv::Op::OpCapability, {capability});
  for (const StringRef extension : extensions_) append(words, spv::Op::OpExtension, text(extension));
  for (const std::vector<uint32_t>& section : sections_)
    words.insert(words.end(), section.begin(), section.end());
  return words;
}

}  // namespace weft::vulkan
