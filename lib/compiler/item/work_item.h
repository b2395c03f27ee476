#pragma once

#include "compiler/backend.h"

namespace weft {

/// The first stage of every back end: reduces the program to one function that does all the work of one
/// work-item of the requested kernel. Throws ProgramError if the program has no such kernel, or if the back
/// end cannot give it the sub-group size that it requires.
WorkItem make_work_item(Compilation& compilation, Backend& backend);

}  // namespace weft
