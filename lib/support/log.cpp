#include "support/log.h"

#include <cstdio>

namespace weft {

void write_log(const std::string& line) { std::fprintf(stderr, "weft: %s\n", line.c_str()); }

}  // namespace weft
