// The optional features of a device.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "support/fields.h"

namespace weft {

/// language.cpp and spirv.cpp list the extensions, macros and SPIR-V capabilities that each brings. What
/// has no feature here is on every device.
enum class Feature : uint8_t {
  fp16,
  fp64,
  images,
  pipes,
  device_enqueue,
  intel_sub_groups,  ///< cl_intel_subgroups, whose users count on a choice of sub-group sizes.
  kernel_clock,      ///< A counter that one work-group can compare readings of.
  device_clock,      ///< A counter that is the same for the whole device.
  native_kernels,
  pci_address,
  nvidia_dialect,  ///< Inline PTX, and NVIDIA's extensions.
  int64_atomics,
  independent_sub_groups,  ///< A sub-group goes on while another of its work-group waits for it.
  // These three share an object with another API, through a file descriptor.
  opaque_fd_memory,
  opaque_fd_semaphores,
  sync_fd_semaphores,
};

class Features {
 public:
  constexpr Features() = default;
  constexpr Features(std::initializer_list<Feature> features) {
    for (const Feature feature : features) add(feature);
  }

  constexpr bool has(Feature feature) const { return (bits_ & bit_of(feature)) != 0; }
  constexpr bool has_all(Features others) const { return (others.bits_ & ~bits_) == 0; }
  constexpr void add(Feature feature) { bits_ |= bit_of(feature); }
  constexpr void remove(Features others) { bits_ &= ~others.bits_; }
  constexpr void add(Features others) { bits_ |= others.bits_; }

  bool operator==(const Features&) const = default;

 private:
  static constexpr uint32_t bit_of(Feature feature) { return 1U << static_cast<unsigned>(feature); }

  uint32_t bits_ = 0;

 public:
  WEFT_FIELDS(bits_)
};

}  // namespace weft
