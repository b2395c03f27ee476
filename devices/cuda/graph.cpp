#include "cuda/graph.h"

namespace weft {

using cuda::check;
using cuda::driver;

namespace {

using OwnedGraph = std::unique_ptr<cuda::OpaqueGraph, decltype(cuda::Driver::destroy_graph)>;

/// Other threads ask about a queue's stream at any time, which would spoil a capture, so it has its own.
OwnedGraph capture(Gpu& gpu, const Issue& issue) {
  CudaStream stream(gpu);
  const auto end = [&] {
    cuda::Graph graph = nullptr;
    const cuda::Result result = driver().end_capture(CudaStream::handle_of(stream), &graph);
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
  cuda::ReadyGraph handle = nullptr;
  check(driver().instantiate(&handle, capture(gpu, issue).get(), nullptr, nullptr, 0), "prepare a graph");
  const std::shared_ptr<cuda::OpaqueReadyGraph> graph(
      handle, [&gpu](cuda::ReadyGraph unused) { gpu.destroy(driver().destroy_ready_graph, unused); });
  // CUDA's graph objects are not thread-safe, and several queues may replay one command buffer.
  return [&gpu, graph, mutex = std::make_shared<std::mutex>()](Stream& stream) {
    const std::scoped_lock lock(*mutex);
    const Gpu::Current launching(gpu);
    check(driver().launch_graph(graph.get(), CudaStream::handle_of(stream)), "launch a graph");
  };
}

}  // namespace weft
