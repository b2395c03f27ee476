#include "target/target.h"

#include <algorithm>
#include <stdexcept>

#include "support/text.h"

namespace weft {
namespace {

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
  return unit;
}

bool Target::suits(const Target& device) const {
  return isa == device.isa && os == device.os &&
         std::ranges::all_of(features, [&](const auto& name) { return device.has(name); }) &&
         std::ranges::all_of(device.features,
                             [&](const auto& name) { return has(name) || is_extra(isa, name); });
}

Target target_at_level(Isa isa, Os os, std::string_view level) {
  Target target{isa, os};
  for (const IsaLevel& step : instruction_set(isa).levels) {
    for (const IsaFeature& feature : step.features)
      if (feature.role != IsaFeature::Role::extra) target.features.emplace_back(feature.name);
    if (step.name == level) return target;
  }
  throw std::invalid_argument(concat(instruction_set(isa).architecture, " has no level ", level));
}

}  // namespace weft
