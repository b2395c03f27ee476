#pragma once

#include "recipe.h"

namespace weft::generator {

/// Runs each of the program's launches on Weft, and compares the buffers with the evaluator's results. Prints
/// each launch's parameters, and any failure.
Verdict check_in_this_process(const Recipe& recipe);

}  // namespace weft::generator
