// A reference model of OpenCL's command queues, written from the specification and Weft's manual. It shares
// no code with the runtime and calls no OpenCL function. Each command simply lists every command that it must
// follow.
#pragma once

#include <algorithm>
#include <vector>

namespace weft::test {

class QueueModel {
 public:
  enum class Kind { user_event, work, faulty_work, marker, barrier };
  enum class State {
    blocked,    ///< The command must not have ended or touched memory yet.
    complete,   ///< The command will succeed, with no further action by the host.
    faulted,    ///< The command will run and fail, with no further action by the host.
    cancelled,  ///< An event in the wait list has failed, or the host has failed this user event.
  };
  static constexpr int no_queue = -1;

  struct Node {
    Kind kind = Kind::user_event;
    int queue = no_queue;
    bool has_event = true;
    std::vector<size_t> waits = {};
    std::vector<size_t> after = {};  ///< Predecessors by queue order. Their failures do not propagate.
    State state = State::blocked;
    bool is_reported = false;
  };

  explicit QueueModel(std::vector<bool> in_order) : in_order_(std::move(in_order)) {}

  const std::vector<Node>& nodes() const { return nodes_; }

  /// Appends a node, and returns its index.
  size_t add(Node node) {
    const bool waits_for_all =
        (node.kind == Kind::marker || node.kind == Kind::barrier) && node.waits.empty();
    for (size_t i = 0; i < nodes_.size() && node.queue != no_queue; ++i) {
      if (nodes_[i].queue != node.queue) continue;
      if (in_order_[node.queue] || waits_for_all || nodes_[i].kind == Kind::barrier) node.after.push_back(i);
    }
    nodes_.push_back(std::move(node));
    update_states();
    return nodes_.size() - 1;
  }

  void set_user_event(size_t node, bool succeeds) {
    nodes_[node].state = succeeds ? State::complete : State::cancelled;
    update_states();
  }

  bool can_finish(int queue) const {
    return std::ranges::none_of(nodes_,
                                [&](const Node& node) { return node.queue == queue && is_blocked(node); });
  }

  /// True if a command in the queue faults, has no event, and has not been reported by any call yet.
  bool has_unreported_error(int queue) const {
    return std::ranges::any_of(nodes_, [&](const Node& node) {
      return node.queue == queue && node.state == State::faulted && !node.has_event && !node.is_reported;
    });
  }

  /// Models a call that waits for all of a queue's commands. Returns true if that call must fail.
  bool finish(int queue) {
    const bool fails = has_unreported_error(queue);
    for (Node& node : nodes_) node.is_reported |= node.queue == queue;
    return fails;
  }

 private:
  static bool is_blocked(const Node& node) { return node.state == State::blocked; }

  /// Updates the state of every node. A node depends only on earlier nodes, so one pass is enough.
  void update_states() {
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

  std::vector<bool> in_order_;  ///< Indexed by queue.
  std::vector<Node> nodes_;
};

}  // namespace weft::test
