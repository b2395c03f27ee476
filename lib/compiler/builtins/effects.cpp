#include "compiler/builtins/effects.h"

#include <llvm/ADT/StringExtras.h>

namespace weft {

using namespace llvm;

namespace {

constexpr BuiltinEffects group_query{.observes_groups = true};
constexpr BuiltinEffects group_copy{.observes_groups = true, .cooperates = true};
constexpr BuiltinEffects group_collective{.observes_groups = true, .barrier = true, .cooperates = true};
constexpr BuiltinEffects sub_group_function{
    .observes_groups = true, .cooperates = true, .uses_sub_groups = true};

constexpr BuiltinEffects needing(Feature feature, BuiltinEffects effects = {}) {
  effects.needs.add(feature);
  return effects;
}

/// Describes the built-ins whose names are any of the stems followed by any of the endings. Both lists are
/// separated by spaces.
struct Row {
  BuiltinEffects effects;
  StringLiteral stems;
  StringLiteral endings = "";
};

constexpr StringLiteral all_operations = "add mul min max and or xor logical_and logical_or logical_xor";

constexpr Row rows[] = {
    {group_query, "get_", "group_id local_id local_linear_id local_size enqueued_local_size num_groups"},
    // Its scope may be the work-group. The older mem_fence functions always have the device's scope.
    {group_query, "atomic_work_item_fence"},
    {{.barrier = true}, "barrier work_group_barrier"},

    {group_copy, "async_work_group_", "copy strided_copy copy_2D2D copy_3D3D"},
    {group_collective, "wait_group_events async_work_group_copy_fence"},
    {group_collective, "work_group_", "all any broadcast"},
    {group_collective, "work_group_reduce_ work_group_scan_inclusive_ work_group_scan_exclusive_",
     all_operations},

    {sub_group_function, "get_", "max_sub_group_size num_sub_groups enqueued_num_sub_groups"},
    {sub_group_function, "get_sub_group_", "id local_id size eq_mask ge_mask gt_mask le_mask lt_mask"},
    {sub_group_function, "sub_group_",
     "all any ballot barrier broadcast broadcast_first clustered_rotate elect"},
    {sub_group_function, "sub_group_", "inverse_ballot rotate shuffle shuffle_down shuffle_up shuffle_xor"},
    {sub_group_function, "sub_group_ballot_",
     "bit_count bit_extract exclusive_scan inclusive_scan find_lsb find_msb"},
    {sub_group_function, "sub_group_non_uniform_", "all all_equal any broadcast"},
    {sub_group_function, "sub_group_reduce_ sub_group_scan_inclusive_ sub_group_scan_exclusive_",
     "add min max"},
    {sub_group_function, "sub_group_clustered_reduce_ sub_group_non_uniform_reduce_", all_operations},
    {sub_group_function, "sub_group_non_uniform_scan_inclusive_ sub_group_non_uniform_scan_exclusive_",
     all_operations},
    {sub_group_function, "intel_sub_group_", "shuffle shuffle_down shuffle_up shuffle_xor"},
    {sub_group_function, "intel_sub_group_block_read intel_sub_group_block_write",
     " 2 4 8 16 _uc _uc2 _uc4 _uc8 _uc16 _us _us2 _us4 _us8 _us16 _ul _ul2 _ul4 _ul8 _ul16"},

    // Readings of these clocks can be compared only within the scope that they name.
    {needing(Feature::device_clock), "clock_read_ clock_read_hilo_", "device"},
    {needing(Feature::kernel_clock, group_query), "clock_read_ clock_read_hilo_", "work_group"},
    {needing(Feature::kernel_clock, sub_group_function), "clock_read_ clock_read_hilo_", "sub_group"},

    {needing(Feature::images), "read_image write_image", "f h i ui"},
    {needing(Feature::images), "get_image_",
     "array_size channel_data_type channel_order depth dim height width"},

    {needing(Feature::pipes), "is_valid_reserve_id"},
    {needing(Feature::pipes), "__read_pipe_ __write_pipe_", "2 4"},
    {needing(Feature::pipes), "__get_pipe_num_packets_ __get_pipe_max_packets_", "ro wo"},
    {needing(Feature::pipes), "__reserve_ __commit_", "read_pipe write_pipe"},
    {needing(Feature::pipes, group_collective), "__work_group_reserve_ __work_group_commit_",
     "read_pipe write_pipe"},
    {needing(Feature::pipes, sub_group_function), "__sub_group_reserve_ __sub_group_commit_",
     "read_pipe write_pipe"},

    {needing(Feature::device_enqueue), "ndrange_", "1D 2D 3D"},
    {needing(Feature::device_enqueue, {.enqueues = true}),
     "get_default_queue enqueue_marker __enqueue_block create_user_event is_valid_event retain_event "
     "release_event set_user_event_status capture_event_profiling_info"},
    {needing(Feature::device_enqueue, {.enqueues = true}), "__enqueue_kernel_",
     "basic basic_events varargs events_varargs"},
    {needing(Feature::device_enqueue, {.enqueues = true}), "__get_kernel_",
     "work_group_size_impl preferred_work_group_size_multiple_impl max_sub_group_size_for_ndrange_impl "
     "sub_group_count_for_ndrange_impl max_sub_groups size_for_sub_groups"},

    {{.prints = true}, "printf __stop_at_assertion"},
};

StringMap<BuiltinEffects> expand_rows() {
  StringMap<BuiltinEffects> table;
  for (const Row& row : rows) {
    SmallVector<StringRef> endings;
    row.endings.split(endings, ' ');  // An empty list gives one empty ending.
    for (const StringRef stem : split(row.stems, ' '))
      for (const StringRef ending : endings) table[(stem + ending).str()] = row.effects;
  }
  return table;
}

}  // namespace

const StringMap<BuiltinEffects>& builtin_effects() {
  static const StringMap<BuiltinEffects> table = expand_rows();
  return table;
}

BuiltinEffects effects_of(StringRef symbol) { return builtin_effects().lookup(base_name(symbol)); }

// LLVM's demangler rejects the symbols that Clang gives some atomic functions. Built-ins are in no namespace,
// so the name always comes first.
StringRef base_name(StringRef symbol) {
  StringRef rest = symbol;
  unsigned length = 0;
  return rest.consume_front("_Z") && !rest.consumeInteger(10, length) ? rest.take_front(length) : symbol;
}

}  // namespace weft
