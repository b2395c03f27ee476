// The targets that the tool knows by name.
#pragma once

#include "protocol/native_code.h"

namespace weft::tool {

struct NamedTarget {
  std::string_view name;
  Target target;
  uint32_t address_bits = 64;
  uint32_t sub_group_size = 4;
};

/// Throws a Failure that lists the names.
NamedTarget target_named(std::string_view name);
/// The one that is most like this machine's CPU device.
NamedTarget host_target();
/// With commas between them.
std::string target_names();

}  // namespace weft::tool
