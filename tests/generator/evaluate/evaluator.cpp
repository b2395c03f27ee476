#include "evaluator.h"

#include <span>

namespace weft::generator {
namespace {

template <class Body>
void for_each_point(const std::array<uint64_t, 3>& size, Body body) {
  for (uint64_t z = 0; z < size[2]; ++z)
    for (uint64_t y = 0; y < size[1]; ++y)
      for (uint64_t x = 0; x < size[0]; ++x) body(std::array{x, y, z});
}

/// Returns the state shared by the unfinished work-items, and throws unless they all wait at the same step.
/// Finished work-items do not block a barrier, as in Weft.
WorkItem::State common_state(std::span<const WorkItem> items) {
  const WorkItem* waiting = nullptr;
  for (const WorkItem& item : items) {
    if (item.state == WorkItem::State::finished) continue;
    if (waiting && (waiting->next_step != item.next_step || waiting->callers != item.callers))
      throw UndefinedBehavior("the kernel's work-items wait at different barriers");
    waiting = &item;
  }
  return waiting ? waiting->state : WorkItem::State::finished;
}

class Evaluation {
 public:
  Evaluation(const Program& program, const Launch& launch)
      : program_(program), launch_(launch), memory_(program, launch) {
    for (size_t i = 0; i < program.steps.size(); ++i) {
      const std::optional<Label> label = program.steps[i].label;
      if (!label) continue;
      positions_.resize(std::max<size_t>(positions_.size(), *label + 1));
      positions_[*label] = i;
    }
  }

  Outcome run() {
    for_each_point({launch_.groups(0), launch_.groups(1), launch_.groups(2)},
                   [&](const std::array<uint64_t, 3>& group_id) { run_group(group_id); });
    return {memory_.buffers(), saw_float_denormal_, memory_.first_fault()};
  }

 private:
  void run_group(const std::array<uint64_t, 3>& group_id) {
    WorkItem first(program_, launch_, memory_);
    first.group_id = group_id;
    for (int d = 0; d < 3; ++d)
      first.local_size[d] = std::min(launch_.local[d], launch_.global[d] - group_id[d] * launch_.local[d]);
    first.jump(program_.entry);
    std::vector<WorkItem> items;
    items.reserve(first.group_items());
    first.group = items.data();
    for_each_point(first.local_size, [&](const auto& id) { items.emplace_back(first).local_id = id; });

    memory_.start_group(items.size());
    for (WorkItem::State state = first.state; state != WorkItem::State::finished;
         state = common_state(items)) {
      if (state == WorkItem::State::at_barrier) memory_.pass_barrier();
      for (size_t i = 0; i < items.size(); i += launch_.sub_group_size)
        run_sub_group(std::span(items).subspan(i, items[i].sub_group_items()));
    }
    saw_float_denormal_ |= std::ranges::any_of(items, &WorkItem::saw_float_denormal);
  }

  /// Runs a sub-group until its work-items have finished or wait for the rest of the work-group.
  void run_sub_group(std::span<WorkItem> items) const {
    do {
      for (WorkItem& item : items) {
        if (item.state != WorkItem::State::finished) item.state = WorkItem::State::running;
        while (item.state == WorkItem::State::running) take_step(item);
      }
    } while (common_state(items) == WorkItem::State::awaits_sub_group);
  }

  void take_step(WorkItem& item) const {
    if (item.target) item.next_step = positions_.at(*item.target);
    item.target.reset();
    const Step& step = program_.steps[item.next_step++];
    if (step.action) step.action(item);
  }

  const Program& program_;
  const Launch& launch_;
  Memory memory_;
  std::vector<size_t> positions_;  ///< The index of the step at each label.
  bool saw_float_denormal_ = false;
};

}  // namespace

int64_t WorkItem::update(Address address, Type type, int kind,
                         const std::function<int64_t(int64_t)>& change) {
  const int64_t old = memory_.load(address, type, -1 - kind)[0];
  memory_.store(address, type, -1 - kind, {change(old)});
  return old;
}

void WorkItem::leave_function() {
  if (callers.empty()) {
    state = State::finished;
    return;
  }
  next_step = callers.back();
  callers.pop_back();
}

Outcome evaluate(const Program& program, const Launch& launch) { return Evaluation(program, launch).run(); }

}  // namespace weft::generator
