// The processor and operating system that native code is made for.
#pragma once

#include <string>
#include <vector>

#include "support/fields.h"
#include "target/isa.h"

namespace weft {

enum class Os : uint8_t { none, gnu_linux, windows };

struct Target {
  Isa isa = Isa::x86_64;
  Os os = Os::gnu_linux;
  std::vector<std::string> features =
      {};  ///< In LLVM's names, such as "avx2". See also vector_length_feature.

  /// Such as "x86_64-linux-gnu".
  std::string triple() const;
  uint32_t address_bits() const { return instruction_set(isa).address_bits; }
  bool has(std::string_view feature) const;

  // These two are only for an instruction set that has levels.
  /// The newest level whose required features the target has, with those of all earlier levels.
  const IsaLevel& level() const;
  VectorUnit vector_unit() const;
  /// The exact length of scalable vector registers that the code needs. Zero if it uses none.
  uint32_t scalable_vector_bits() const;

  /// True if code for this target runs on `device`, with the same results as code made for `device`.
  bool suits(const Target& device) const;

  bool operator==(const Target&) const = default;
  WEFT_FIELDS(isa, os, features)
};

/// The feature that records the length of scalable vectors. LLVM does not know it.
std::string vector_length_feature(uint32_t bits);

/// A level's required and usual features, for compiling without the processor at hand. Throws
/// std::invalid_argument if the instruction set has no such level.
Target target_at_level(Isa isa, Os os, std::string_view level, uint32_t scalable_vector_bits = 128);

}  // namespace weft
