#include "cuda/graph.h"

namespace weft {

using cuda::check;
using cuda::driver;

namespace {

using OwnedGraph = std::unique_ptr<cuda::OpaqueGraph, decltype(cuda::Driver::destroy_graph)>;

/// Captures on a new stream. Other threads may poll a queue's stream at any time, which would invalidate a
/// capture.
OwnedGraph capture(Gpu& gpu, const Issue& issue) {
  QueueStream stream(gpu);
  const auto end = [&] {
    cuda::Graph graph = nullptr;
    const cuda::Result result = driver().end_capture(stream.handle(), &graph);
    return std::pair(result, OwnedGraph(graph, driver().destroy_graph));
  };
  stream.begin_capture();
  try {
    issue(stream);
  } catch (...) {
    end();
    throw;
  }
  auto [result, graph] = end();
  check(result, "capture a graph");
  return std::move(graph);
}

}  // namespace

Issue capture_graph(Gpu& gpu, const Issue& issue) {
  const Gpu::Current current(gpu);
  cuda::GraphExec handle = nullptr;
  check(driver().instantiate(&handle, capture(gpu, issue).get(), nullptr, nullptr, 0), "instantiate a graph");
  const std::shared_ptr<cuda::OpaqueGraphExec> graph(
      handle, [&gpu](cuda::GraphExec unused) { gpu.destroy(driver().destroy_graph_exec, unused); });
  // CUDA's graph objects are not thread-safe, and several queues may replay one command buffer.
  return [graph, mutex = std::make_shared<std::mutex>()](Stream& stream) {
    const std::scoped_lock lock(*mutex);
    auto& target = static_cast<CudaStream&>(stream);
    const CudaStream::Issuing issuing(target);
    check(driver().launch_graph(graph.get(), target.handle()), "launch a graph");
  };
}

}  // namespace weft
