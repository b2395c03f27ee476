#include "compiler/cpu/choices.h"

#include <bit>

#include "compiler/cpu/tile/passes.h"

namespace weft {

namespace {

/// AMD's wavefront. Code that is right in NVIDIA's warps of 32 is right in this too.
constexpr unsigned lockstep_width = 64;

}  // namespace

RequiredWidth required_width(const GenerateRequest& request, const WorkItem& item, const VectorUnit& unit,
                             WidthConstraints constraints) {
  const auto [x, y, z] = request.specialization.local_size;
  if (item.signature.uses_sub_groups)
    return {request.specialization.sub_group_size, "which is its sub-group size", true};
  if (request.effort != Effort::full) return {1, "since the compiler failed on its vector code"};
  // The lanes of a gang run in lock-step, so one that waited for another would never stop.
  if (constraints.yields) return {1, "since it has a loop that may wait for other work-items"};
  if (const uint32_t size = item.signature.required_sub_group_size;
      size != 0 && (constraints.needs_lockstep || (constraints.optimizes && item.signature.cooperates)))
    return {size, "which is its sub-group size", true};
  if (constraints.needs_lockstep) {
    return {x == 0 ? lockstep_width : std::min(lockstep_width, std::bit_ceil(x * y * z)),
            "since its work-items share local memory without barriers", true};
  }
  if (!constraints.optimizes) return {1, "since it was built with -g or -cl-opt-disable"};
  if (request.specialization.checked) return {1, "since it is checked"};
  if (request.gang_width != 0) return {request.gang_width, "as WEFT_GANG_WIDTH asks"};

  if (!unit.exists) return {1, "since the processor has no vector instructions"};
  if (const uint32_t width = item.signature.gang_width)
    return {width, "as its weft_gang_width attribute asks"};
  if (x * y * z == 1) {
    return {.width = 1,
            .reason = "since its groups have one work-item",
            .lacks_items = !is_written_in_wide_vectors(*item.function, unit)};
  }
  if (const Tuning& tuning = request.tuning; tuning.lanes != 0)
    return {
        .width = tuning.lanes * tuning.rows, .reason = "which was measured to be fastest", .is_open = true};
  if (is_written_in_wide_vectors(*item.function, unit))
    return {.width = 1, .reason = "since its own vector types fill the registers", .is_open = true};
  return {.is_open = true};
}

Rearrangements advise_arrangement(const WorkItem& item, const Specialization& facts, const PlanRequest& plan,
                                  bool may_wait, Optimizer& optimizer) {
  llvm::Function& function = *item.function;
  const KernelSignature& signature = item.signature;
  const bool keeps_groups =
      !facts.has_merged_groups() && (signature.observes_groups || signature.required_local_size[0] != 0);
  Rearrangements advice;
  if (!keeps_groups && !may_wait) advice = advise_tiles(function, facts, optimizer);
  if (keeps_groups && !may_wait && !signature.cooperates && only_rebuilds_global_ids(function))
    advice.add(Rearrangement::merge_groups, advise_tiles(function, facts, optimizer) != Rearrangements{});
  if (facts.lane_dimension == 0) {
    const unsigned dimension = better_lane_dimension(function, plan, keeps_groups);
    advice.add(Rearrangement::lanes_along_y, dimension == 1);
    advice.add(Rearrangement::lanes_along_z, dimension == 2);
  }
  return advice;
}

}  // namespace weft
