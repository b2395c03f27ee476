// Device, shared and host allocations, with copies, fills, hints and pointers in memory.
#include "check.h"

void run(sycl::queue& queue) {
  constexpr int count = 100'000;
  int* device = sycl::malloc_device<int>(count, queue);
  int* host = sycl::malloc_host<int>(count, queue);
  int* shared = counting<int>(queue, count);
  const sycl::event filled = queue.fill(device, 3, count);
  queue.prefetch(shared, count * sizeof(int)).wait();
  const sycl::event added = queue.parallel_for(count, filled, [=](sycl::id<1> i) { device[i] += shared[i]; });
  queue.memcpy(host, device, count * sizeof(int), added).wait();
  queue.parallel_for(count, [=](sycl::id<1> i) { shared[i] = 2 * host[i]; }).wait();
  for (int i = 0; i < count; ++i) expect(shared[i] == 2 * (i + 3));
  queue.memset(shared, 0, 40).wait();
  expect(shared[9] == 0 && shared[10] == 26);

  struct Node {
    Node* next;
    const int* value;
  };
  Node* nodes = sycl::malloc_shared<Node>(100, queue);
  for (int i = 0; i < 100; ++i) nodes[i] = {i == 99 ? nullptr : &nodes[i + 1], device + i};
  queue
      .single_task([=] {
        *host = 0;
        for (const Node* node = nodes; node != nullptr; node = node->next) *host += *node->value;
      })
      .wait();
  expect(*host == 300 + 4950);
  expect(sycl::get_pointer_type(shared + 1, queue.get_context()) == sycl::usm::alloc::shared);
  for (void* block : std::initializer_list<void*>{device, host, shared, nodes}) sycl::free(block, queue);
}
