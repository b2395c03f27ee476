// The decisions that come before the planner's: a gang width that the kernel demands, and a better
// arrangement of its work-items.
#pragma once

#include "compiler/backend.h"
#include "compiler/cpu/plan/passes.h"

namespace weft {

struct RequiredWidth {
  unsigned width = 0;  ///< Zero lets the planner choose.
  const char* reason = "which is estimated to be fastest";
  bool is_linear = false;  ///< Each gang must consist of consecutive linear local ids.
  bool lacks_items = false;
  bool is_open = false;  ///< The width is a guess, which measurements may overturn.
};

struct WidthConstraints {
  bool optimizes;  ///< False for -g and -cl-opt-disable.
  bool yields;     ///< A loop may wait for other work-items, and yields to them.
  bool needs_lockstep;
};

RequiredWidth required_width(const GenerateRequest& request, const WorkItem& item, const VectorUnit& unit,
                             WidthConstraints constraints);

/// Returns the arrangements in which a vectorised kernel would run much faster. Needs canonical form.
Rearrangements advise_arrangement(const WorkItem& item, const Specialization& facts, const PlanRequest& plan,
                                  bool may_wait, Optimizer& optimizer);

}  // namespace weft
