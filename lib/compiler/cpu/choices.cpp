#include "compiler/cpu/choices.h"

#include "compiler/cpu/tile/passes.h"

namespace weft {

RequiredWidth required_width(const GenerateRequest& request, const WorkItem& item, const VectorUnit& unit,
                             bool optimizes, bool yields) {
  if (item.signature.uses_sub_groups)
    return {request.specialization.sub_group_size, "which is its sub-group size"};
  if (request.effort != Effort::full) return {1, "since the compiler failed on its vector code"};
  if (!optimizes) return {1, "since it was built with -g or -cl-opt-disable"};
  if (request.specialization.checked) return {1, "since it is checked"};
  // The lanes of a gang run in lockstep, so one that waited for another would never stop.
  if (yields) return {1, "since it has a loop that may wait for other work-items"};
  if (request.gang_width != 0) return {request.gang_width, "as WEFT_GANG_WIDTH asks"};

  if (const uint32_t width = item.signature.gang_width)
    return {width, "as its weft_gang_width attribute asks"};
  if (request.specialization.local_size == std::array{1U, 1U, 1U})
    return {1, "since its groups have one work-item", !is_written_in_wide_vectors(*item.function, unit)};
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
