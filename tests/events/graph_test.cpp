#include "graph.h"

#include <future>

#include "harness/every_device.h"
#include "harness/programs.h"

namespace weft::test {
namespace {

class EventGraphs : public EveryDevice {};
WEFT_ON_EVERY_DEVICE(EventGraphs);

TEST_P(EventGraphs, RunInOrderAndStopAfterFailures) {
  const bool runs_kernels = info_text(clGetDeviceInfo, device(), CL_DEVICE_NAME) != "Fake GPU";
  const Program program = runs_kernels ? build(EventGraph::source) : Program();
  const std::vector queues{new_queue(), new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
                           new_queue(CL_QUEUE_PROFILING_ENABLE)};
  for (int seed = 0, count = rounds(1000, 100'000); seed < count; ++seed) {
    EventGraph graph(*this, queues, program, seed);
    std::array<std::future<void>, EventGraph::threads> builders;
    for (int thread = 0; thread < EventGraph::threads; ++thread)
      builders[thread] = std::async(std::launch::async, [&graph, thread] { graph.build(thread); });
    for (std::future<void>& builder : builders) builder.get();
    ASSERT_EQ(graph.errors(), "");
  }
}

}  // namespace
}  // namespace weft::test
