#pragma once

#include "recipe.h"

namespace weft::generator {

/// Makes each of the program's launches on Weft, and compares its buffers with the evaluator's. Prints what
/// it does.
Verdict check_in_this_process(const Recipe& recipe);

}  // namespace weft::generator
