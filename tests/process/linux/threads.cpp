// Scenarios in which the application binds threads, or limits the oneTBB that it shares with the driver.
#include <sched.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <iostream>

#include "client.h"
#include "support/library.h"
#include "support/text.h"

namespace weft::test {
namespace {

cpu_set_t affinity_of(pid_t thread) {
  cpu_set_t mask{};
  sched_getaffinity(thread, sizeof mask, &mask);
  return mask;
}

/// Returns the size of each thread's affinity mask.
std::vector<int> mask_sizes() {
  std::vector<int> sizes;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    const cpu_set_t mask = affinity_of(std::stoi(task.path().filename()));
    sizes.push_back(CPU_COUNT(&mask));
  }
  return sizes;
}

void bind_to_first_processor() {
  const cpu_set_t before = affinity_of(0);
  cpu_set_t mask{};
  for (int number = 0; CPU_COUNT(&mask) == 0; ++number)
    if (CPU_ISSET(number, &before)) CPU_SET(number, &mask);
  sched_setaffinity(0, sizeof mask, &mask);
}

/// Returns true if two work-groups ever run concurrently. Each spins for a bounded time until the other has
/// started.
bool runs_in_parallel(const Session& session, int tries) {
  const Kernel kernel = session.kernel_of(R"(kernel void k(volatile global int* arrived, global int* met) {
      atomic_inc(arrived);
      for (int i = 0; i < 2000000 && atomic_add(arrived, 0) < 2; ++i) {}
      met[get_group_id(0)] = atomic_add(arrived, 0); })");
  while (tries-- > 0) {
    const Memory met = session.buffer<int>(2);
    session.run(kernel, {{2}, {1}}, session.buffer<int>(1), met);
    if (session.read<int>(met) == std::vector{2, 2}) return true;
  }
  return false;
}

/// Prints the compute units, whether kernels run in parallel, and the sizes of the widest
/// affinity mask of any thread and of this thread's.
void report_threads(const Session& session) {
  const auto units = info<cl_uint>(clGetDeviceInfo, session.device(), CL_DEVICE_MAX_COMPUTE_UNITS);
  std::cout << "units " << units << ", parallel " << runs_in_parallel(session, 100);
  const cpu_set_t own = affinity_of(0);
  std::cout << ", widest " << std::ranges::max(mask_sizes()) << ", own " << CPU_COUNT(&own) << '\n';
}

/// Prints how many threads are bound to one processor after launches under OpenMP.
void count_bound_threads(const Words&) {
  Library::open("libgomp.so.1").keep_loaded();
  const Session session;
  const bool is_parallel = runs_in_parallel(session, 100);
  std::cout << "parallel " << is_parallel << ", bound " << std::ranges::count(mask_sizes(), 1) << '\n';
}

/// Performs the named steps in order, and then calls report_threads.
void share_threads(const Words& steps) {
  const cpu_set_t initial = affinity_of(0);
  std::optional<Session> session;
  std::optional<tbb::global_control> limit;
  for (const std::string& step : steps) {
    if (step == "openmp") Library::open("libgomp.so.1").keep_loaded();
    if (step == "query") session.emplace();
    if (step == "launch") runs_in_parallel(*session, 1);
    if (step == "bind") bind_to_first_processor();
    if (step == "unbind") sched_setaffinity(0, sizeof initial, &initial);
    if (step == "limit") limit.emplace(tbb::global_control::max_allowed_parallelism, 1);
    if (step == "unlimit") limit.reset();
  }
  report_threads(session.value());
}

/// Starts oneTBB with stacks that are smaller than a kernel's frame, and prints whether the kernel works.
void shrink_worker_stacks(const Words&) {
  const tbb::global_control small(tbb::global_control::thread_stack_size, 64 << 10);
  tbb::task_arena arena;
  arena.initialize();

  constexpr size_t vectors = 1200, groups = 64, rounds = 100;
  std::string loads, steps, stores;
  for (size_t i = 0; i < vectors; ++i) {
    loads += concat("uint16 v", i, " = p[", i, "];");
    steps += concat("v", i, " += v", (i + 1) % vectors, ";");
    stores += concat("p[", i, "] = v", i, ";");
  }
  const Session session;
  const Kernel kernel =
      session.kernel_of(concat("kernel void k(global uint16* p, int n) { p += get_group_id(0) * ", vectors,
                               ";", loads, "while (n--) {", steps, "}", stores, "}"));
  std::vector<cl_uint> expected(vectors * 16, 1);
  const Memory memory = session.buffer_of(std::vector<cl_uint>(groups * expected.size(), 1));
  constexpr size_t launches = 10;
  for (size_t i = 0; i < launches; ++i)
    session.run(kernel, {{groups}, {1}}, memory, static_cast<int>(rounds));
  for (size_t i = 0; i < launches * rounds * expected.size(); ++i)
    expected[i % expected.size()] += expected[(i + 16) % expected.size()];
  const std::vector<cl_uint> results = session.read<cl_uint>(memory);
  bool works = true;
  for (size_t i = 0; i < results.size(); ++i) works &= results[i] == expected[i % expected.size()];
  std::cout << "works " << works << '\n';
}

const ScenarioRegistration thread_scenarios({
    {"count_bound_threads", count_bound_threads},
    {"share_threads", share_threads},
    {"shrink_worker_stacks", shrink_worker_stacks},
});

}  // namespace
}  // namespace weft::test
