// Buffers and accessors: dependencies, ranged accessors, sub-buffers, copies and host tasks.
#include "check.h"

void run(sycl::queue& queue) {
  constexpr size_t rows = 37;
  constexpr size_t columns = 101;
  std::vector<int> copied(rows * columns);
  sycl::buffer<int, 2> grid({rows, columns});
  sycl::buffer<int> line(4096);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor out(grid, commands, sycl::write_only, sycl::no_init);
    commands.parallel_for(grid.get_range(), [=](sycl::item<2> item) { out[item] = item.get_linear_id(); });
  });
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor part(grid, commands, sycl::range(5, 7), sycl::id(3, 2));
    commands.parallel_for(sycl::range(5, 7), [=](sycl::id<2> id) { part[id] = -part[id]; });
  });
  queue
      .submit([&](sycl::handler& commands) {
        commands.copy(sycl::accessor(grid, commands, sycl::read_only), copied.data());
      })
      .wait();
  for (size_t i = 0; i < copied.size(); ++i) {
    const bool is_negated = i / columns - 3 < 5 && i % columns - 2 < 7;
    expect(copied[i] == (is_negated ? -1 : 1) * static_cast<int>(i));
  }

  queue.submit([&](sycl::handler& commands) { commands.fill(sycl::accessor(line, commands), 5); });
  sycl::buffer<int> half(line, 2048, 2048);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor items(half, commands);
    commands.parallel_for(2048, [=](sycl::id<1> i) { items[i] += i; });
  });
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor items(line, commands, sycl::read_write_host_task);
    commands.host_task([=] { items[0] = items[4095]; });
  });
  const sycl::host_accessor result(line);
  expect(result[0] == 5 + 2047 && result[1] == 5 && result[2050] == 7);
}
