// A random graph of commands and user events, which several threads build at once, with its expected results.
//
// Each node owns one int (a cell) of a buffer, and computes it from the cells of the nodes that it depends
// on. So a command that runs too early, or despite a failed dependency, leaves a wrong value.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <random>

#include "harness/session.h"

namespace weft::test {

class EventGraph {
 public:
  static constexpr int threads = 3;

  /// `program` must be built from `source`, or be null if the device cannot run kernels.
  EventGraph(const Session& session, const std::vector<Queue>& queues, cl_program program, uint32_t seed);

  static const char* const source;

  /// Enqueues one thread's share of the nodes, and sometimes waits for some of them.
  void build(int thread);
  /// Waits for all nodes, and returns a line for each wrong result. Call it after every build() has returned.
  std::string errors();

 private:
  static constexpr int nodes_per_thread = 6;
  static constexpr int node_count = threads * nodes_per_thread;
  /// The index of a cell that stays 0. It follows one cell for each node, and one for each node's callback.
  static constexpr int zero_cell = 2 * node_count;

  struct Node {
    EventGraph* graph = nullptr;
    int cell = 0;
    Event event;
    bool fails = false;
    int value = 0;
    bool has_callback = false;
    Event callback_gate;                              ///< A user event that the callback completes.
    std::atomic<cl_int> callback_status = CL_QUEUED;  ///< The status that the callback received.
    Event callback_command;  ///< The event of the command that the callback enqueues.
  };
  struct Builder;

  static void CL_CALLBACK on_end(cl_event event, cl_int status, void* node);
  cl_int fill(cl_command_queue queue, int cell, int value, const WaitList& waits, cl_event* event) const;

  const Session& session_;
  const std::vector<Queue>& queues_;
  cl_program program_;
  uint32_t seed_;
  Memory cells_;
  std::array<Node, node_count> nodes_;

  std::mutex mutex_;  ///< Guards enqueued_. No other lock is taken while it is held.
  std::vector<const Node*> enqueued_;
};

}  // namespace weft::test
