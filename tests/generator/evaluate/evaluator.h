// The reference evaluator. It runs a program's steps for one work-item at a time, and switches to the next
// work-item at a barrier or a collective function.
#pragma once

#include <algorithm>

#include "arrays.h"

namespace weft::generator {

/// The state of one work-item, which each step reads and updates.
class WorkItem {
 public:
  /// Of the three waiting states, only `at_barrier` orders memory accesses. The other two are for collective
  /// functions.
  enum class State { running, awaits_sub_group, awaits_group, at_barrier, finished };

  WorkItem(const Program& program, const Launch& launch, Memory& memory)
      : launch(launch), variables(program.variable_count), memory_(memory) {}

  uint64_t global_id(int dimension) const {
    return launch.offset[dimension] + group_id[dimension] * launch.local[dimension] + local_id[dimension];
  }
  int local_linear_id() const {
    return (local_id[2] * local_size[1] + local_id[1]) * local_size[0] + local_id[0];
  }
  int group_items() const { return local_size[0] * local_size[1] * local_size[2]; }
  // The specification does not say how work-items map to sub-groups. Weft uses consecutive linear local ids.
  int sub_group_id() const { return local_linear_id() / launch.sub_group_size; }
  int sub_group_local_id() const { return local_linear_id() % launch.sub_group_size; }
  int sub_group_count() const { return (group_items() - 1) / launch.sub_group_size + 1; }
  int sub_group_items() const {
    return std::min(launch.sub_group_size, group_items() - sub_group_id() * launch.sub_group_size);
  }

  Value load(Address address, Type type) { return memory_.load(address, type, local_linear_id()); }
  void store(Address address, Type type, const Value& value) {
    memory_.store(address, type, local_linear_id(), value);
  }
  /// Applies `change` atomically, and returns the old value. Updates of the same `kind` commute, so they do
  /// not count as a race.
  int64_t update(Address address, Type type, int kind, const std::function<int64_t(int64_t)>& change);
  Array::Kind kind_of(Address address) const { return memory_.kind_of(address); }
  void note_fault(const std::string& text) { memory_.note_fault(text); }

  void jump(Label label) { target = label; }
  void call(Label label) {
    callers.push_back(next_step);
    jump(label);
  }
  void leave_function();

  const Launch& launch;
  const WorkItem* group = nullptr;  ///< All work-items of the group, indexed by linear local id.
  std::array<uint64_t, 3> group_id{};
  std::array<uint64_t, 3> local_id{};
  std::array<uint64_t, 3> local_size{};
  std::vector<Value> variables;
  bool saw_float_denormal = false;

  State state = State::running;
  size_t next_step = 0;
  std::optional<Label> target;
  std::vector<size_t> callers;

 private:
  Memory& memory_;
};

struct Outcome {
  std::vector<Contents> buffers;    ///< See Memory::buffers.
  bool saw_float_denormal = false;  ///< If set, a device that flushes subnormals may give a different result.
  std::string first_fault;  ///< Describes a race or a use of an uninitialised value, if there was one.
};

Outcome evaluate(const Program& program, const Launch& launch);

}  // namespace weft::generator
