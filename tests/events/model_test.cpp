// Runs random sequences of commands, markers, barriers, user events and failures, and compares the driver
// with QueueModel.
#include "model.h"

#include <random>
#include <thread>

#include "faults.h"

namespace weft::test {
namespace {

using Kind = QueueModel::Kind;
using State = QueueModel::State;

class RandomPrograms : public FaultyLaunches {
 protected:
  void run_program(int seed) {
    random_.seed(seed);
    std::vector<bool> in_order(1 + random_below(3));
    queues_.clear();
    for (auto&& is_in_order : in_order) {
      is_in_order = random_below(3) == 0;
      queues_.push_back(new_queue(is_in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    }
    model_ = QueueModel(in_order);
    events_.clear();
    cells_ = buffer<int>(cell_count);

    for (size_t step = 0; step < steps && !HasFailure(); ++step) take_step();
    while (resolve_a_gate()) compare();
    for (int queue = 0; queue < std::ssize(queues_); ++queue) finish(queue);
    compare();
    const std::vector<int> cells = read<int>(cells_);
    for (size_t i = 0; i < events_.size(); ++i) {
      const QueueModel::Node& node = model_.nodes()[i];
      EXPECT_EQ(cells[i], node.kind == Kind::work && node.state == State::complete ? 1 : 0) << "node " << i;
    }
  }

 private:
  static constexpr size_t steps = 30;
  static constexpr size_t cell_count = 2 * steps;  ///< An upper bound on the number of nodes.

  size_t random_below(size_t count) { return random_() % count; }

  void take_step() {
    const auto queue = static_cast<int>(random_below(queues_.size()));
    const size_t choice = random_below(20);
    if (choice < 3) return add_gate();
    if (choice < 7) return enqueue(Kind::work, queue, choose_waits());
    if (choice < 10) return enqueue(Kind::marker, queue, choose_waits());
    if (choice < 14) return enqueue(Kind::barrier, queue, choose_waits());
    if (choice < 15) return enqueue(faults_ ? Kind::faulty_work : Kind::work, queue, choose_waits());
    if (choice < 17) resolve_a_gate();
    if (choice < 18) return compare();
    if (model_.can_finish(queue)) finish(queue);
  }

  std::vector<size_t> choose_waits() {
    std::vector<size_t> waits;
    for (size_t left = random_below(2) == 0 || events_.empty() ? 0 : 1 + random_below(3); left > 0; --left)
      if (const size_t node = random_below(events_.size()); events_[node]) waits.push_back(node);
    return waits;
  }

  void add_gate() {
    model_.add({});
    events_.push_back(user_event());
  }

  /// Completes or fails a random pending user event. Returns false if none is pending.
  bool resolve_a_gate() {
    std::vector<size_t> pending;
    for (size_t i = 0; i < events_.size(); ++i)
      if (model_.nodes()[i].kind == Kind::user_event && model_.nodes()[i].state == State::blocked)
        pending.push_back(i);
    if (pending.empty()) return false;
    const size_t gate = pending[random_below(pending.size())];
    const bool succeeds = random_below(4) != 0;
    model_.set_user_event(gate, succeeds);
    succeeds ? complete(events_[gate]) : fail(events_[gate]);
    return true;
  }

  void enqueue(Kind kind, int queue, const std::vector<size_t>& waits) {
    const bool has_event = random_below(3) != 0 && (kind != Kind::faulty_work || random_below(2) == 0);
    const size_t node = model_.add({kind, queue, has_event, waits});
    WaitList list;
    for (const size_t wait : waits) list.push_back(events_[wait]);
    const cl_event* first = list.empty() ? nullptr : list.data();
    Event& event = events_.emplace_back();
    cl_event* out = has_event ? event.out() : nullptr;
    const int one = 1;
    switch (kind) {
      case Kind::marker: return check(clEnqueueMarkerWithWaitList(queues_[queue], list.size(), first, out));
      case Kind::barrier: return check(clEnqueueBarrierWithWaitList(queues_[queue], list.size(), first, out));
      case Kind::faulty_work: return check(enqueue_fault(queues_[queue], list, out));
      default:
        return check(clEnqueueFillBuffer(queues_[queue], cells_, &one, sizeof one, node * sizeof one,
                                         sizeof one, list.size(), first, out));
    }
  }

  /// Reads one cell with a blocking read. Returns the call's status and the value.
  std::pair<cl_int, int> cell(cl_command_queue queue, size_t index) const {
    int value = -1;
    const cl_int status = clEnqueueReadBuffer(queue, cells_, CL_TRUE, index * sizeof value, sizeof value,
                                              &value, 0, nullptr, nullptr);
    return {status, value};
  }

  /// Waits for the queue, with clFinish or with a barrier and a blocking read, and checks the call's status.
  void finish(int queue) {
    const bool reads = random_below(2) == 0;
    if (reads) enqueue(Kind::barrier, queue, {});
    const cl_int status = reads ? cell(queues_[queue], cell_count - 1).first : clFinish(queues_[queue]);
    EXPECT_EQ(status, model_.finish(queue) ? CL_OUT_OF_RESOURCES : CL_SUCCESS)
        << "waiting for queue " << queue;
  }

  static cl_int status_of_event(cl_event event) {
    return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  }

  /// Waits for each node that can end according to the model, and then checks that no blocked node has run.
  void compare() {
    for (size_t i = 0; i < events_.size(); ++i)
      if (events_[i] && model_.nodes()[i].state != State::blocked) compare_ended(i);
    for (size_t i = 0; i < events_.size(); ++i) {
      if (model_.nodes()[i].state != State::blocked) continue;
      EXPECT_TRUE(model_.nodes()[i].kind != Kind::work || cell(queue(), i).second == 0)
          << "node " << i << " ran too early";
      EXPECT_TRUE(!events_[i] || status_of_event(events_[i]) > CL_RUNNING)
          << "node " << i << " ran too early";
    }
  }

  void compare_ended(size_t index) {
    const QueueModel::Node& node = model_.nodes()[index];
    // Covers both paths: a waiting thread may run commands itself, whereas polling leaves them to the
    // driver's threads.
    if (!model_.has_unreported_error(node.queue) && random_below(2) == 0) wait(events_[index]);
    while (status_of_event(events_[index]) > CL_COMPLETE) std::this_thread::yield();
    const cl_int cancelled =
        node.kind == Kind::user_event ? -1 : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    const cl_int failed = node.state == State::faulted ? CL_OUT_OF_RESOURCES : cancelled;
    EXPECT_EQ(status_of_event(events_[index]), node.state == State::complete ? CL_COMPLETE : failed)
        << "node " << index;
  }

  const bool faults_ = can_fault();
  std::mt19937 random_;
  QueueModel model_{{}};
  std::vector<Queue> queues_;
  std::vector<Event> events_;  ///< Indexed by node. Null for a command without an event.
  Memory cells_;               ///< One int per node, which a Kind::work command sets to 1.
};
WEFT_ON_EVERY_DEVICE(RandomPrograms);

TEST_P(RandomPrograms, MatchTheQueueModel) {
  for (int seed = 0, count = rounds(1000, 100'000); seed < count && !HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    run_program(seed);
  }
}

}  // namespace
}  // namespace weft::test
