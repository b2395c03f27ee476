// The rules of OpenCL's queues, written straight from the specification and the manual. It shares no code
// with the runtime, calls no OpenCL, and takes no short cut: each command lists all that it must come after.
#pragma once

#include <algorithm>
#include <vector>

namespace weft::test {

class QueueModel {
 public:
  enum class Kind { user_event, work, faulty_work, marker, barrier };
  enum class State {
    blocked,    ///< It cannot have ended, or touched memory.
    complete,   ///< This and the next two: it ends so, without any more help from the host.
    faulted,    ///< It fails as it runs.
    cancelled,  ///< An event in its wait list has failed, or it is a user event that the host has failed.
  };
  static constexpr int no_queue = -1;

  struct Node {
    Kind kind = Kind::user_event;
    int queue = no_queue;
    bool has_event = true;
    std::vector<size_t> waits = {};
    std::vector<size_t> after = {};  ///< What the queue's order adds. Their failures do not spread.
    State state = State::blocked;
    bool is_reported = false;
  };

  explicit QueueModel(std::vector<bool> in_order) : in_order_(std::move(in_order)) {}

  const std::vector<Node>& nodes() const { return nodes_; }

  /// Returns the node's index.
  size_t add(Node node) {
    const bool waits_for_all =
        (node.kind == Kind::marker || node.kind == Kind::barrier) && node.waits.empty();
    for (size_t i = 0; i < nodes_.size() && node.queue != no_queue; ++i) {
      if (nodes_[i].queue != node.queue) continue;
      if (in_order_[node.queue] || waits_for_all || nodes_[i].kind == Kind::barrier) node.after.push_back(i);
    }
    nodes_.push_back(std::move(node));
    settle();
    return nodes_.size() - 1;
  }

  void set_user_event(size_t node, bool succeeds) {
    nodes_[node].state = succeeds ? State::complete : State::cancelled;
    settle();
  }

  bool can_finish(int queue) const {
    return std::ranges::none_of(nodes_,
                                [&](const Node& node) { return node.queue == queue && is_blocked(node); });
  }

  /// Whether the queue has a command without an event that faults, and that no call has reported.
  bool owes_error(int queue) const {
    return std::ranges::any_of(nodes_, [&](const Node& node) {
      return node.queue == queue && node.state == State::faulted && !node.has_event && !node.is_reported;
    });
  }

  /// For a call that has waited for all of a queue's commands. Returns whether that call must fail.
  bool finish(int queue) {
    const bool fails = owes_error(queue);
    for (Node& node : nodes_) node.is_reported |= node.queue == queue;
    return fails;
  }

 private:
  static bool is_blocked(const Node& node) { return node.state == State::blocked; }

  /// A node depends only on earlier ones, so one pass is enough.
  void settle() {
    const auto blocks = [&](size_t earlier) { return is_blocked(nodes_[earlier]); };
    const auto succeeded = [&](size_t earlier) { return nodes_[earlier].state == State::complete; };
    for (Node& node : nodes_) {
      if (node.kind == Kind::user_event || std::ranges::any_of(node.waits, blocks) ||
          std::ranges::any_of(node.after, blocks))
        continue;
      const State outcome = node.kind == Kind::faulty_work ? State::faulted : State::complete;
      node.state = std::ranges::all_of(node.waits, succeeded) ? outcome : State::cancelled;
    }
  }

  std::vector<bool> in_order_;  ///< For each queue.
  std::vector<Node> nodes_;
};

}  // namespace weft::test
