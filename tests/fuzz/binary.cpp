// Fuzzes program binaries. The checksum is recomputed, since otherwise the code behind it would never be
// reached.
#include "protocol/binary.h"

#include "fuzzer.h"
#include "protocol/digest.h"

namespace weft::fuzz {
namespace {

void try_binary(ByteView bytes) {
  ProgramBinary binary;
  try {
    binary = decode_binary(bytes);
  } catch (const MalformedMessage&) {
    return;
  }
  const Bytes again = encode_binary(binary);
  insist(encode_binary(decode_binary(again)) == again, "a binary can be stored again");
}

}  // namespace

void try_input(ByteView input) {
  constexpr size_t header_bytes = 8, digest_bytes = 32;
  try_binary(input);
  if (input.size() < header_bytes + digest_bytes) return;
  Bytes mended = seal(input.subspan(header_bytes + digest_bytes));
  mended.insert(mended.begin(), input.begin(), input.begin() + header_bytes);
  try_binary(mended);
}

}  // namespace weft::fuzz
