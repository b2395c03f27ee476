#pragma once

#include "compiler/checks/hook.h"

namespace weft {

/// Checks at each barrier that the whole work-group has arrived at that same barrier, and tells the runtime.
///
///     barrier   =>   group's sum += n; own sum += n; barrier;
///                    check(group's sum == own sum * group size); hook; barrier
///
/// `n` is the barrier's number.
void check_barriers(llvm::Function& item, Hook& hook);

/// Describes a work-group or sub-group barrier, or a fence.
CheckSite synchronization_site(CheckAction action, uint64_t flags);

}  // namespace weft
