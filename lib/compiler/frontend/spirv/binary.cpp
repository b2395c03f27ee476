#include "compiler/frontend/spirv/binary.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>
#include <spirv-tools/libspirv.hpp>

#include <cstring>

#include "compiler/frontend/spirv/raw.h"
#include "compiler/frontend/spirv/repairs.h"
#include "compiler/ir/error.h"
#include "support/text.h"
#include "target/spirv.h"

namespace weft::spirv {
namespace {

/// The validator's OpenCL environments stop at SPIR-V 1.2 and accept no extensions, so use the universal one.
constexpr spv_target_env environment = SPV_ENV_UNIVERSAL_1_6;

[[noreturn]] void refuse_module(const std::string& reason) {
  throw ProgramError("the SPIR-V module " + reason);
}

std::vector<uint32_t> words_of(ByteView bytes) {
  if (!is_spirv(bytes)) refuse_module("does not start with the magic number");
  if (bytes.size() % 4 != 0 || bytes.size() < header_words * 4) refuse_module("is truncated");
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != spv::MagicNumber) llvm::transform(words, words.begin(), llvm::byteswap<uint32_t>);

  const uint32_t major = words[1] >> 16;
  const uint32_t minor = words[1] >> 8 & 0xff;
  if (major != 1 || minor > last_spirv_minor_version) {
    refuse_module(concat("is of version ", major, ".", minor, ", and the device takes 1.0 to 1.",
                         last_spirv_minor_version));
  }
  return words;
}

/// Returns the validator's first error, if any.
std::optional<std::string> validation_error(const std::vector<uint32_t>& words) {
  spvtools::SpirvTools tools(environment);
  std::string reason;
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
    if (reason.empty()) reason = llvm::StringRef(message).trim();
  });
  return tools.Validate(words) ? std::nullopt : std::optional(reason);
}

/// Works on raw words, since the parser fails at the capabilities of an extension that it does not know.
void check_extensions(Words words, const Language& language) {
  const std::vector<const char*> offered = spirv_extensions(language.features);
  for (const Words statement : raw_statements(words.drop_front(header_words))) {
    if (opcode_in(statement) == Op::OpCapability &&
        spv::Capability{word_at(statement, 1)} == spv::Capability::Shader)
      refuse_module("has the capability Shader, so it is for Vulkan or OpenGL and not for OpenCL");
    if (opcode_in(statement) == Op::OpExtension && !llvm::is_contained(offered, text_at(statement, 1)))
      refuse_module(
          concat("needs the extension ", text_at(statement, 1).str(), ", which the device does not support"));
  }
}

/// Disassembles a statement that has no result, such as "OpCapability Shader".
std::string spelled(const Statement& statement, Words header) {
  std::vector<uint32_t> words = header.take_front(header_words);
  words.insert(words.end(), statement.operands.begin() - 1, statement.operands.end());
  std::string text;
  spvtools::SpirvTools(environment).Disassemble(words, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  return llvm::StringRef(text).trim().str();
}

}  // namespace

uint32_t Statement::operator[](size_t index) const {
  if (index >= size()) throw ProgramError(name() + " has too few operands");
  return operands[index];
}

std::string Statement::name() const { return concat("Op", spvOpcodeString(static_cast<uint32_t>(opcode))); }

Binary::Binary(ByteView bytes, const Language& language) : words_(without_hints(words_of(bytes))) {
  std::optional<std::string> fault = validation_error(without_merges(words_));
  if (fault) {
    words_ = repaired(words_);
    fault = validation_error(without_merges(words_));
  }
  // These give clearer messages than the validator, so their errors take precedence.
  check_extensions(words_, language);
  parse();
  check_needs(language);
  if (fault) refuse_module("is invalid: " + *fault);
  index();
}

void Binary::parse() {
  const auto take = [](void* self, const spv_parsed_instruction_t* parsed) {
    Binary& binary = *static_cast<Binary*>(self);
    const uint32_t* start =
        binary.statements_.empty() ? &binary.words_[header_words] : binary.statements_.back().operands.end();
    const size_t skipped = 1 + (parsed->type_id != 0 ? 1 : 0) + (parsed->result_id != 0 ? 1 : 0);
    binary.statements_.push_back({static_cast<Op>(parsed->opcode), parsed->type_id, parsed->result_id,
                                  Words(start, parsed->num_words).drop_front(skipped)});
    return SPV_SUCCESS;
  };
  const spvtools::Context context(environment);
  spv_diagnostic found = nullptr;
  if (spvBinaryParse(context.CContext(), this, words_.data(), words_.size(), nullptr, take, &found) ==
      SPV_SUCCESS)
    return;
  const std::unique_ptr<spv_diagnostic_t, void (*)(spv_diagnostic)> diagnostic(found, spvDiagnosticDestroy);
  refuse_module(concat("is truncated or damaged: ", diagnostic ? diagnostic->error : "it cannot be parsed"));
}

void Binary::check_needs(const Language& language) const {
  const std::vector<uint32_t> capabilities = spirv_capabilities(language.features);
  const auto addressing =
      language.address_bits == 32 ? spv::AddressingModel::Physical32 : spv::AddressingModel::Physical64;
  const auto is_met = [&](const Statement& need) {
    switch (need.opcode) {
      case Op::OpCapability: return llvm::is_contained(capabilities, need[0]);
      case Op::OpMemoryModel:
        return spv::AddressingModel{need[0]} == addressing &&
               spv::MemoryModel{need[1]} == spv::MemoryModel::OpenCL;
      default: return true;
    }
  };
  for (const Statement& statement : statements_) {
    if (!is_met(statement))
      refuse_module(concat("has '", spelled(statement, words_), "', which the device does not support"));
    if (statement.opcode != Op::OpExtInstImport) continue;
    const llvm::StringRef set = string_at(statement.operands);
    if (!llvm::is_contained(spirv_instruction_sets, set) && !set.starts_with("NonSemantic."))
      refuse_module(concat("imports '", set.str(), "', which the device does not support"));
  }
}

void Binary::index() {
  for (const Statement& statement : statements_) {
    if (statement.result != 0) definitions_[statement.result] = &statement;
    if (statement.opcode == Op::OpName) names_[statement[0]] = string_at(statement.operands.drop_front());
    if (statement.opcode == Op::OpDecorate || statement.opcode == Op::OpDecorateId)
      decorations_[statement[0]].push_back(statement.operands.drop_front());
    if (statement.opcode != Op::OpGroupDecorate) continue;
    const auto group = decorations_.lookup(statement[0]);
    for (const Id target : statement.operands.drop_front()) decorations_[target].append(group);
  }
}

const Statement& Binary::definition(Id id) const {
  const Statement* found = definitions_.lookup(id);
  if (found == nullptr) refuse_module(concat("does not define %", id));
  return *found;
}

llvm::SmallVector<Words, 1> Binary::decorations(Id id, Decoration kind) const {
  llvm::SmallVector<Words, 1> matches;
  if (const auto found = decorations_.find(id); found != decorations_.end()) {
    for (const Words words : found->second)
      if (Decoration{words.front()} == kind) matches.push_back(words.drop_front());
  }
  return matches;
}

std::optional<uint32_t> Binary::decoration(Id id, Decoration kind) const {
  const auto matches = decorations(id, kind);
  return matches.empty() ? std::nullopt : std::optional(matches.front().front());
}

}  // namespace weft::spirv
