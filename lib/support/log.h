#pragma once

#include "support/settings.h"
#include "support/text.h"

namespace weft {

/// Writes one line to stderr, regardless of WEFT_LOG.
void write_log(std::string_view line);

/// Joins the parts into a line on stderr, if WEFT_LOG enables this level.
template <class... Parts>
void log(LogLevel level, const Parts&... parts) {
  if (level <= settings().log) write_log(concat(parts...));
}

}  // namespace weft
