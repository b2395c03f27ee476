#include "target/vulkan.h"

#include "support/text.h"

namespace weft::vulkan {
namespace {

/// The names of the traits among a Target's features.
constexpr std::pair<const char*, bool Traits::*> trait_names[] = {
    {"doubles", &Traits::doubles},
    {"halves", &Traits::halves},
    {"fma", &Traits::fma},
    {"narrow-memory", &Traits::narrow_memory},
    {"explicit-layout", &Traits::explicit_layout},
    {"long-atomics", &Traits::long_atomics},
    {"float-atomics", &Traits::float_atomics},
    {"reconvergence", &Traits::reconvergence},
    {"flattens-branches", &Traits::flattens_branches},
    {"minima-pass-subnormals", &Traits::minima_pass_subnormals},
    {"misrounds-doubles", &Traits::misrounds_doubles},
    {"half-denormal-mode", &Traits::half_denormal_mode},
    {"float-denormal-mode", &Traits::float_denormal_mode},
    {"double-denormal-mode", &Traits::double_denormal_mode},
};

constexpr uint32_t largest_sub_group = 128;

std::string sub_group_feature(uint32_t size) { return concat("sub-groups-", size); }

}  // namespace

Traits Traits::of(const Target& target) {
  Traits traits;
  for (uint32_t size = 1; size <= largest_sub_group; size *= 2)
    if (target.has(sub_group_feature(size))) traits.sub_group_size = size;
  for (const auto& [name, trait] : trait_names) traits.*trait = target.has(name);
  return traits;
}

Target Traits::target() const {
  Target target{Isa::vulkan, Os::none, {sub_group_feature(sub_group_size)}};
  for (const auto& [name, trait] : trait_names)
    if (this->*trait) target.features.emplace_back(name);
  return target;
}

Traits usual_traits() {
  return {.sub_group_size = 32,
          .doubles = true,
          .halves = true,
          .fma = true,
          .narrow_memory = true,
          .explicit_layout = true,
          .long_atomics = true,
          .float_atomics = true,
          .reconvergence = true,
          .half_denormal_mode = true};
}

}  // namespace weft::vulkan
