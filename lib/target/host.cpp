#include "target/host.h"

#include <algorithm>

#include "support/log.h"

namespace weft {

HostProcessor host_processor() {
  HostProcessor processor = detect_processor();
  const Target detected = processor.target;
  const std::span<const IsaLevel> levels = instruction_set(detected.isa).levels;
  const std::string& cap = settings().max_isa;
  if (!cap.empty() && std::ranges::count(levels, cap, &IsaLevel::name) == 0)
    log(LogLevel::error, "ignoring WEFT_MAX_ISA=", cap, ": this processor has no level of that name");

  processor.target.features.clear();
  const IsaLevel& newest = detected.level();
  for (const IsaLevel& level : levels) {
    for (const IsaFeature& feature : level.features)
      if (detected.has(feature.name)) processor.target.features.emplace_back(feature.name);
    if (level.vectors.is_scalable)
      processor.target.features.push_back(vector_length_feature(scalable_vector_bits()));
    if (&level == &newest || level.name == cap) break;
  }
  return processor;
}

}  // namespace weft
