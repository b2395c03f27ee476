#include "target/target.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "support/text.h"

namespace weft {
namespace {

constexpr std::string_view vector_length_prefix = "vector-bits-";
/// Longer registers are left partly empty.
constexpr uint32_t most_used_bits = 512;

bool is_extra(Isa isa, std::string_view name) {
  return std::ranges::any_of(instruction_set(isa).levels, [&](const IsaLevel& level) {
    const auto feature = std::ranges::find(level.features, name, &IsaFeature::name);
    return feature != level.features.end() && feature->role == IsaFeature::Role::extra;
  });
}

}  // namespace

std::string Target::triple() const {
  const InstructionSet& set = instruction_set(isa);
  return concat(set.architecture, "-", os == Os::windows ? "w64-windows-gnu" : set.environment);
}

bool Target::has(std::string_view feature) const { return std::ranges::count(features, feature) != 0; }

const IsaLevel& Target::level() const {
  const auto is_met = [&](const IsaLevel& level) {
    return std::ranges::all_of(level.features, [&](const IsaFeature& feature) {
      return feature.role != IsaFeature::Role::required || has(feature.name);
    });
  };
  const std::span<const IsaLevel> levels = instruction_set(isa).levels;
  return *(std::find_if_not(levels.begin() + 1, levels.end(), is_met) - 1);
}

VectorUnit Target::vector_unit() const {
  VectorUnit unit = level().vectors;
  unit.registers = std::min(unit.registers, instruction_set(isa).max_vector_registers);
  if (unit.is_scalable) unit.bits = std::min(std::bit_floor(scalable_vector_bits()), most_used_bits);
  if (isa == Isa::aarch64 && unit.is_scalable && unit.bits == 128) {
    unit.gathers = unit.scatters = false;  // LLVM uses SVE's only if its registers are longer than NEON's.
    unit.cycles = neoverse_v2;
  }
  return unit;
}

uint32_t Target::scalable_vector_bits() const {
  if (!instruction_set(isa).is_vectorized() || !level().vectors.is_scalable) return 0;
  for (const std::string& feature : features)
    if (feature.starts_with(vector_length_prefix))
      return std::stoul(feature.substr(vector_length_prefix.size()));
  throw std::invalid_argument("the target lacks the length of its vectors");
}

std::string vector_length_feature(uint32_t bits) { return concat(vector_length_prefix, bits); }

bool Target::suits(const Target& device) const {
  return isa == device.isa && os == device.os &&
         std::ranges::all_of(features, [&](const auto& name) { return device.has(name); }) &&
         std::ranges::all_of(device.features,
                             [&](const auto& name) { return has(name) || is_extra(isa, name); });
}

Target target_at_level(Isa isa, Os os, std::string_view level, uint32_t scalable_vector_bits) {
  Target target{isa, os};
  for (const IsaLevel& step : instruction_set(isa).levels) {
    for (const IsaFeature& feature : step.features)
      if (feature.role != IsaFeature::Role::extra) target.features.emplace_back(feature.name);
    if (step.vectors.is_scalable) target.features.push_back(vector_length_feature(scalable_vector_bits));
    if (step.name == level) return target;
  }
  throw std::invalid_argument(concat(instruction_set(isa).architecture, " has no level ", level));
}

}  // namespace weft
