#include "graph.h"

#include <algorithm>
#include <span>
#include <thread>

#include "support/text.h"

namespace weft::test {

// Only the last work-item writes. The others exist so that a large launch uses the device's worker threads.
const char* const EventGraph::source = R"(kernel void add(global int* cells, int to, int a, int b) {
    if (get_global_id(0) == get_global_size(0) - 1) cells[to] = cells[a] + cells[b] + 1; })";

struct EventGraph::Builder {
  EventGraph& graph;
  std::mt19937 random;
  std::vector<Queue> queues = graph.queues_;
  Kernel kernel = graph.program_ != nullptr ? Session::kernel(graph.program_, "add") : Kernel();
  std::vector<const Node*> gates = {};
  const Node* last_in_order = nullptr;  ///< The latest command in queue 0, which is in-order.

  size_t random_below(size_t count) { return random() % count; }

  std::vector<const Node*> choose_waits() {
    const std::scoped_lock lock(graph.mutex_);
    std::vector<const Node*> waits(graph.enqueued_.empty() ? 0 : random_below(4));
    for (const Node*& wait : waits) wait = graph.enqueued_[random_below(graph.enqueued_.size())];
    return waits;
  }

  void add_gate(Node& node) {
    node.event = graph.session_.user_event();
    node.fails = random_below(3) == 0;
    gates.push_back(&node);
  }

  cl_int enqueue(Node& node, cl_command_queue queue, const WaitList& waits, const Node& a, const Node& b) {
    const cl_event* list = waits.empty() ? nullptr : waits.data();
    switch (random_below(kernel ? 6 : 4)) {
      case 0: return clEnqueueMarkerWithWaitList(queue, waits.size(), list, node.event.out());
      case 1: return clEnqueueBarrierWithWaitList(queue, waits.size(), list, node.event.out());
      case 2: return graph.fill(queue, node.cell, node.value = node.cell + 1, waits, node.event.out());
      case 3:
        node.value = a.value;
        return clEnqueueCopyBuffer(queue, graph.cells_, graph.cells_, a.cell * sizeof(int),
                                   node.cell * sizeof(int), sizeof(int), waits.size(), list,
                                   node.event.out());
      default:
        node.value = a.value + b.value + 1;
        graph.session_.set_arguments(kernel, graph.cells_, node.cell, a.cell, b.cell);
        const size_t items = random_below(64) == 0 ? 1 << 20 : 1;
        return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, waits.size(), list,
                                      node.event.out());
    }
  }

  void add_command(Node& node) {
    const size_t queue = random_below(queues.size());
    std::vector<const Node*> inputs = choose_waits();
    WaitList waits;
    for (const Node* input : inputs) {
      waits.push_back(input->event);
      node.fails |= input->fails;
    }
    if (queue == 0 && last_in_order != nullptr) inputs.push_back(last_in_order);
    const Node zero{.cell = zero_cell};
    if (inputs.empty()) inputs.push_back(&zero);
    check(enqueue(node, queues[queue], waits, *inputs.back(), *inputs.front()));
    if (node.fails) node.value = 0;
    if (queue == 0) last_in_order = &node;
  }

  void add_callback(Node& node) {
    node.has_callback = true;
    if (random_below(2) == 0) node.callback_gate = graph.session_.user_event();
    if (node.callback_gate)
      check(clEnqueueBarrierWithWaitList(queues[random_below(queues.size())], 1, node.callback_gate.address(),
                                         nullptr));
    check(clRetainEvent(node.event));
    check(clSetEventCallback(node.event, CL_COMPLETE, on_end, &node));
  }
};

EventGraph::EventGraph(const Session& session, const std::vector<Queue>& queues, cl_program program,
                       uint32_t seed)
    : session_(session),
      queues_(queues),
      program_(program),
      seed_(seed),
      cells_(session.buffer<int>(zero_cell + 1)) {}

cl_int EventGraph::fill(cl_command_queue queue, int cell, int value, const WaitList& waits,
                        cl_event* event) const {
  return clEnqueueFillBuffer(queue, cells_, &value, sizeof value, cell * sizeof value, sizeof value,
                             waits.size(), waits.empty() ? nullptr : waits.data(), event);
}

void CL_CALLBACK EventGraph::on_end(cl_event event, cl_int status, void* data) {
  Node& node = *static_cast<Node*>(data);
  const EventGraph& graph = *node.graph;
  graph.fill(graph.queues_[node.cell % graph.queues_.size()], node_count + node.cell, 1, {event},
             node.callback_command.out());
  clReleaseEvent(event);
  if (node.callback_gate) clSetUserEventStatus(node.callback_gate, CL_COMPLETE);
  node.callback_status = status;
}

void EventGraph::build(int thread) {
  Builder builder{*this, std::mt19937(seed_ * threads + thread)};
  if (builder.random_below(8) == 0) builder.queues.push_back(session_.new_queue());
  const std::span own = std::span(nodes_).subspan(thread * nodes_per_thread, nodes_per_thread);
  for (Node& node : own) {
    node.graph = this;
    node.cell = static_cast<int>(&node - nodes_.data());
    builder.random_below(5) == 0 ? builder.add_gate(node) : builder.add_command(node);
    if (builder.random_below(4) == 0) builder.add_callback(node);
    const std::scoped_lock lock(mutex_);
    enqueued_.push_back(&node);
  }
  builder.queues.resize(queues_.size());  // Releases this thread's extra queue, which may still be busy.
  std::ranges::shuffle(builder.gates, builder.random);
  for (const Node* gate : builder.gates)
    gate->fails ? Session::fail(gate->event) : Session::complete(gate->event);
  if (builder.random_below(2) == 0) Session::wait(own[builder.random_below(own.size())].event);
  if (builder.random_below(2) == 0) check(clFinish(queues_[builder.random_below(queues_.size())]));
}

std::string EventGraph::errors() {
  std::string text;
  const auto expect = [&](bool holds, const Node& node, const char* error) {
    if (!holds) text += concat("graph ", seed_, ", node ", node.cell, ": ", error, "\n");
  };
  for (const Node& node : nodes_) {
    expect((Session::wait(node.event) < 0) == node.fails, node, "the event has the wrong final status");
    if (!node.has_callback) continue;
    while (node.callback_status == CL_QUEUED) std::this_thread::yield();
    expect((node.callback_status < 0) == node.fails, node, "the callback received the wrong status");
    expect(node.callback_command && (Session::wait(node.callback_command) < 0) == node.fails, node,
           "the command that the callback enqueues is missing or has the wrong status");
  }
  const std::vector<int> cells = session_.read<int>(cells_);
  for (const Node& node : nodes_) {
    expect(cells[node.cell] == node.value, node, "the node's cell has the wrong value");
    expect(cells[node_count + node.cell] == (node.has_callback && !node.fails ? 1 : 0), node,
           "the callback's cell has the wrong value");
  }
  return text;
}

}  // namespace weft::test
