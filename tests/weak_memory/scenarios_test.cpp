#include <dlfcn.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "abi/launch_record.h"
#include "abi/pipe.h"
#include "cpu/pieces.h"
#include "model.h"
#include "runtime/objects/object.h"

namespace weft {

const void* dispatch_table() { return nullptr; }

namespace test {
namespace {

/// The arguments of the kernels in kernels.cl.
struct Buffers {
  int out = 0;
  int data[model_threads] = {};
  int flags[2] = {};
  PipeHeader pipe{.capacity = 2, .packet_bytes = sizeof(int)};
  PipeSlot slots[2] = {};
  int packets[2] = {};

  bool has_lost_no_packet() const {
    int waiting = 0;
    for (uint64_t position = pipe.reads; position < pipe.writes; ++position) waiting += packets[position % 2];
    return data[0] + data[1] + data[2] == waiting;
  }
};

std::string explore_kernel(const std::string& name) {
  const auto entry = reinterpret_cast<KernelEntry>(dlsym(RTLD_DEFAULT, ("weft." + name).c_str()));
  if (entry == nullptr) return "there is no such kernel";
  Buffers buffers;
  const void* const arguments[] = {&buffers.out, buffers.data, buffers.flags, &buffers.pipe, &buffers.pipe};
  const LaunchRecord launch{.global_size = {model_threads, 1, 1},
                            .group_count = {model_threads, 1, 1},
                            .enqueued_local_size = {1, 1, 1},
                            .local_size = {1, 1, 1},
                            .box_groups = {model_threads, 1, 1},
                            .work_dim = 1,
                            .arguments = reinterpret_cast<uintptr_t>(arguments)};
  alignas(memory_alignment) char memories[model_threads][2][arena_margin];
  return explore(
      {.set_up = [&] { buffers = {}; },
       .run =
           [&](unsigned group) { entry(&launch, memories[group][0], memories[group][1], group, group + 1); },
       .check =
           [&] { return buffers.out == 0 && (!name.starts_with("pipe") || buffers.has_lost_no_packet()); }});
}

TEST(WeakMemory, OrderedKernelsHaveNoRaceAndSeeNoStaleValue) {
  for (const char* name :
       {"release_and_acquire", "fences", "device_barriers", "legacy_fences", "last_group", "legacy_lock",
        "flag_lock", "sequential_atomics", "sequential_fences", "pipe_packets", "pipe_reservations"})
    EXPECT_EQ(explore_kernel(name), "") << name;
}

TEST(WeakMemory, TheModelFindsMissingOrders) {
  for (const char* name : {"relaxed_message", "unordered_exclusion"})
    EXPECT_EQ(explore_kernel(name), "DATA RACE") << name;
}

TEST(WeakMemory, WorkersTakeEachWorkGroupOnce) {
  std::optional<Pieces> pieces;
  std::array<int, 20> runs{};
  const auto work = [&](unsigned worker) {
    while (const std::optional<IndexRange> piece = pieces->next(worker))
      for (size_t i = piece->first; i < piece->end; ++i) ++runs[i];
  };
  const auto set_up = [&] {
    runs = {};
    pieces.emplace(IndexRange{0, runs.size()}, model_threads, 1);
  };
  const auto check = [&] {
    pieces.reset();
    return std::ranges::count(runs, 1) == std::ssize(runs);
  };
  EXPECT_EQ(explore({set_up, work, check}), "");
}

struct Counted : Object {
  explicit Counted(int& total) : Object(ObjectKind::sampler), total(total) {}
  ~Counted() override { total += std::reduce(parts.begin(), parts.end()); }

  int& total;
  std::array<int, model_threads> parts{};
};

TEST(WeakMemory, AnObjectIsDestroyedOnceAndAfterEveryUse) {
  int total = 0;
  std::array<Ref<Counted>, 2> references;
  Counted* handle = nullptr;
  const auto set_up = [&] {
    make<Counted>(total);  // Destroying an object shows the model the heap's counters.
    total = 0;
    references.fill(make<Counted>(total));
    handle = references[0].get();
    handle->retain_for_application();
  };
  const auto use = [&](unsigned thread) {
    if (thread < references.size()) {
      const Ref<Counted> own = std::move(references[thread]);
      Ref<Counted>::if_alive(*own)->parts[thread] = 1;
    } else {
      handle->parts[thread] = 1;
      handle->release_for_application();
    }
  };
  EXPECT_EQ(explore({set_up, use, [&] { return total == model_threads; }}), "");
}

}  // namespace
}  // namespace test
}  // namespace weft
