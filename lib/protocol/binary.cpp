#include "protocol/binary.h"

#include "protocol/build_id.h"
#include "protocol/digest.h"
#include "support/text.h"

namespace weft {
namespace {

constexpr std::string_view magic = "WEFT";
constexpr uint32_t format_version = 1;

/// The stable part of the format. Any change to it needs a new format version.
struct Contents {
  ModuleKind kind = ModuleKind::object;
  uint32_t address_bits = 0;
  uint32_t llvm_version = 0;
  Bytes bitcode;
  std::string build_id;
  Bytes derived;

  WEFT_FIELDS(kind, address_bits, llvm_version, bitcode, build_id, derived)
};

/// Data that can be regenerated from the bitcode. Only the build that wrote it reads it, so it may change
/// freely.
struct Derived {
  ProgramSignature signature;
  std::vector<NativeVariant> variants;

  WEFT_FIELDS(signature, variants)
};

Contents read_contents(ByteView bytes) {
  constexpr size_t header_bytes = magic.size() + sizeof format_version;
  if (bytes.size() < header_bytes || !text_of(bytes).starts_with(magic))
    throw MalformedMessage("it is not a Weft binary");
  const auto version = decode<uint32_t>(bytes.subspan(magic.size(), sizeof format_version));
  if (version != format_version)
    throw MalformedMessage(concat("its format version, ", version, ", is unknown"));
  const std::optional<ByteView> contents = unseal(bytes.subspan(header_bytes));
  if (!contents) throw MalformedMessage("it is cut short or damaged");
  return decode<Contents>(*contents);
}

}  // namespace

Bytes encode_binary(const ProgramBinary& binary) {
  const PortableModule& module = binary.module;
  Contents contents{module.kind, module.address_bits, module.llvm_version, module.bitcode};
  if (!binary.foreign) {
    contents.build_id = build_id();
    contents.derived = encode(Derived{module.signature, binary.variants});
  }
  Bytes bytes(magic.begin(), magic.end());
  for (const Bytes& part : {encode(format_version), seal(encode(contents))})
    bytes.insert(bytes.end(), part.begin(), part.end());
  return bytes;
}

ProgramBinary decode_binary(ByteView bytes) {
  Contents contents = read_contents(bytes);
  if (contents.kind > ModuleKind::executable) throw MalformedMessage("it holds an unknown kind of module");
  const bool foreign = contents.build_id != build_id();
  Derived derived = foreign ? Derived{} : decode<Derived>(contents.derived);
  return {.module = {contents.kind, contents.address_bits, contents.llvm_version, std::move(contents.bitcode),
                     std::move(derived.signature)},
          .variants = std::move(derived.variants),
          .foreign = foreign};
}

}  // namespace weft
