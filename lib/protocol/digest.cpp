#include "protocol/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace weft {
namespace {

constexpr size_t digest_length = 32;

}  // namespace

std::string digest_of(ByteView bytes) {
  XXH128_canonical_t hash;
  XXH128_canonicalFromHash(&hash, XXH3_128bits(bytes.data(), bytes.size()));
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : hash.digest) text += {digits[byte >> 4], digits[byte & 15]};
  return text;
}

Bytes seal(ByteView bytes) {
  const std::string digest = digest_of(bytes);
  Bytes sealed(digest.begin(), digest.end());
  sealed.insert(sealed.end(), bytes.begin(), bytes.end());
  return sealed;
}

std::optional<ByteView> unseal(ByteView sealed) {
  if (sealed.size() < digest_length) return std::nullopt;
  const ByteView bytes = sealed.subspan(digest_length);
  if (text_of(sealed.first(digest_length)) != digest_of(bytes)) return std::nullopt;
  return bytes;
}

}  // namespace weft
