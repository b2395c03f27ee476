// The CPU back end's sub-groups, at sizes beyond those that the CPU device offers. The test calls the
// generated code itself, and compares each built-in with a model of the specification.
#include <gmock/gmock.h>

#include <bitset>
#include <numeric>

#include "abi/launch_record.h"
#include "requests.h"
#include "support/allocation.h"
#include "support/library.h"
#include "support/text.h"
#include "target/host.h"

namespace weft {
namespace {

using LaneBits = std::bitset<max_sub_group_size>;

/// What the model knows of one work-item.
struct Item {
  uint32_t size;  ///< The maximum sub-group size.
  uint32_t lane;
  std::span<const uint32_t> x;      ///< The values in its sub-group, which may be partial.
  std::span<const uint32_t> group;  ///< The values in its work-group.
  LaneBits active;

  template <class Test>
  LaneBits lanes_where(Test test) const {
    LaneBits lanes;
    for (uint32_t i = 0; i < size; ++i) lanes[i] = test(i);
    return lanes;
  }
  LaneBits between(uint32_t first, uint32_t end) const {
    return lanes_where([&](uint32_t i) { return i >= first && i < end; });
  }
  LaneBits odd() const {
    return lanes_where([&](uint32_t i) { return active[i] && x[i] % 2 == 1; });
  }
  LaneBits cluster(uint32_t width) const { return between(lane / width * width, (lane / width + 1) * width); }
  uint32_t sum(const LaneBits& lanes) const {
    uint32_t total = 0;
    for (uint32_t i = 0; i < size; ++i) total += active[i] && lanes[i] ? x[i] : 0;
    return total;
  }
};

uint32_t first_in(const LaneBits& lanes) { return lanes[0] ? 0 : 1 + first_in(lanes >> 1); }
uint32_t last_in(const LaneBits& lanes) { return lanes == 1 ? 0 : 1 + last_in(lanes >> 1); }

/// Combines a ballot's four words as the kernel's `hash` does.
uint32_t hash_of(const LaneBits& lanes) {
  uint32_t hash = 0;
  for (uint32_t word = 0; word < 4; ++word)
    hash = 31 * hash + (lanes >> 32 * word & LaneBits(UINT32_MAX)).to_ulong();
  return hash;
}

struct Check {
  const char* expression;
  uint32_t (*expected)(const Item&);
};
#define EXPECTED(value) []([[maybe_unused]] const Item& i) -> uint32_t { return value; }

/// Every work-item evaluates these.
const Check uniform_checks[] = {
    {"get_sub_group_size()", EXPECTED(i.x.size())},
    {"hash(get_sub_group_eq_mask())", EXPECTED(hash_of(i.between(i.lane, i.lane + 1)))},
    {"hash(get_sub_group_lt_mask())", EXPECTED(hash_of(i.between(0, i.lane)))},
    {"hash(get_sub_group_le_mask())", EXPECTED(hash_of(i.between(0, i.lane + 1)))},
    {"hash(get_sub_group_ge_mask())", EXPECTED(hash_of(i.between(i.lane, i.size)))},
    {"hash(get_sub_group_gt_mask())", EXPECTED(hash_of(i.between(i.lane + 1, i.size)))},
    {"sub_group_ballot_bit_count((uint4)-1)", EXPECTED(i.size)},
    {"sub_group_any(lane == SIZE - 1)", EXPECTED(i.x.size() == i.size)},
    {"sub_group_all(lane < SIZE - 1)", EXPECTED(i.x.size() < i.size)},
    {"sub_group_broadcast((ulong)x << 32, SIZE / 2 + 1) >> 32", EXPECTED(i.x[i.size / 2 + 1])},
    {"sub_group_shuffle(x, x % get_sub_group_size())", EXPECTED(i.x[i.x[i.lane] % i.x.size()])},
    {"sub_group_reduce_add(x)", EXPECTED(i.sum(i.active))},
    {"sub_group_scan_exclusive_add(x)", EXPECTED(i.sum(i.between(0, i.lane)))},
    {"work_group_reduce_add(x)", EXPECTED(std::reduce(i.group.begin(), i.group.end()))},
};

/// Only the work-items for which `takes_part` holds evaluate these.
const Check divergent_checks[] = {
    {"hash(odd)", EXPECTED(hash_of(i.odd()))},
    {"sub_group_inverse_ballot(odd)", EXPECTED(i.odd()[i.lane])},
    {"sub_group_ballot_bit_extract(odd, x % SIZE)", EXPECTED(i.odd()[i.x[i.lane] % i.size])},
    {"sub_group_ballot_bit_count(odd)", EXPECTED(i.odd().count())},
    {"sub_group_ballot_inclusive_scan(odd)", EXPECTED((i.odd() & i.between(0, i.lane + 1)).count())},
    {"sub_group_ballot_exclusive_scan(odd)", EXPECTED((i.odd() & i.between(0, i.lane)).count())},
    {"sub_group_ballot_find_lsb(sub_group_ballot(1))", EXPECTED(first_in(i.active))},
    {"sub_group_ballot_find_msb(sub_group_ballot(1))", EXPECTED(last_in(i.active))},
    {"sub_group_elect()", EXPECTED(i.lane == first_in(i.active))},
    {"sub_group_broadcast_first(x)", EXPECTED(i.x[first_in(i.active)])},
    {"sub_group_non_uniform_all_equal(lane >= SIZE * 3 / 4)",
     EXPECTED((first_in(i.active) >= i.size * 3 / 4) == (last_in(i.active) >= i.size * 3 / 4))},
    {"sub_group_non_uniform_scan_exclusive_add(x)", EXPECTED(i.sum(i.between(0, i.lane)))},
    {"sub_group_clustered_reduce_add(x, 8)", EXPECTED(i.sum(i.cluster(8)))},
    {"sub_group_clustered_reduce_add(x, SIZE / 2)", EXPECTED(i.sum(i.cluster(i.size / 2)))},
};

class WideSubGroups : public testing::TestWithParam<uint32_t> {
 protected:
  WideSubGroups() {
    for (uint32_t id = 0; id < values_.size(); ++id) values_[id] = id * 2654435761U >> 9;
  }

  /// The first sub-group's divergent code starts in the middle of its lanes, and has gaps.
  bool takes_part(uint32_t id) const { return id > size_ / 2 && values_[id] % 5 != 0; }

  /// Runs one work-group, and returns `checks.size()` results for each work-item.
  std::vector<uint32_t> run(std::span<const Check> checks, const std::string& condition) const {
    std::string source = R"(
      uint hash(uint4 b) { return ((b.x * 31 + b.y) * 31 + b.z) * 31 + b.w; }
      kernel void k(global const uint* in, global uint* out) {
        const uint id = get_local_id(0), lane = get_sub_group_local_id(), x = in[id];
        if (!()" + condition +
                         R"()) return;
        const uint4 odd = sub_group_ballot(x % 2);)";
    for (size_t i = 0; i < checks.size(); ++i)
      source += concat("out[", i * values_.size(), " + id] = ", checks[i].expression, ";\n");
    GenerateRequest request =
        request_for(source + "}", host_processor().target, concat("-cl-std=CL3.0 -DSIZE=", size_));
    request.specialization.sub_group_size = size_;
    const NativeCode code = succeed(request).code.value();

    std::vector<uint32_t> results(checks.size() * values_.size());
    const void* const arguments[] = {values_.data(), results.data()};
    const uint64_t items = values_.size();
    LaunchRecord launch{.global_size = {items, 1, 1},
                        .group_count = {1, 1, 1},
                        .enqueued_local_size = {items, 1, 1},
                        .local_size = {items, 1, 1},
                        .box_groups = {1, 1, 1},
                        .work_dim = 1,
                        .arguments = reinterpret_cast<uintptr_t>(arguments)};
    launch.scratch_bytes = code.scratch_bytes(launch.local_size);
    const Allocation scratch(launch.scratch_bytes + 2 * arena_margin, memory_alignment);
    const Library library = Library::from_bytes(code.library, "kernel");
    reinterpret_cast<KernelEntry>(library.symbol(code.entry))(&launch, nullptr, scratch.data() + arena_margin,
                                                              0, 1);
    return results;
  }

  void expect(std::span<const Check> checks, bool diverges) const {
    const std::vector<uint32_t> results = run(checks, diverges ? "id > SIZE / 2 && x % 5 != 0" : "true");
    for (uint32_t id = 0; id < values_.size(); ++id) {
      const uint32_t first = id / size_ * size_;
      Item item{size_, id - first,
                std::span(values_).subspan(first, std::min<size_t>(size_, values_.size() - first)), values_};
      item.active = item.lanes_where(
          [&](uint32_t i) { return i < item.x.size() && (!diverges || takes_part(first + i)); });
      for (size_t i = 0; i < checks.size(); ++i) {
        ASSERT_EQ(results[i * values_.size() + id], item.active[item.lane] ? checks[i].expected(item) : 0)
            << checks[i].expression << " in work-item " << id;
      }
    }
  }

  const uint32_t size_ = GetParam();
  std::vector<uint32_t> values_ =
      std::vector<uint32_t>(2 * size_ + size_ / 2 + 3);  ///< The last sub-group is partial.
};

TEST_P(WideSubGroups, WithEveryLaneActive) { expect(uniform_checks, false); }
TEST_P(WideSubGroups, WithSomeLanesActive) { expect(divergent_checks, true); }

INSTANTIATE_TEST_SUITE_P(Size, WideSubGroups, testing::Values(16, 32, 64, 128));

}  // namespace
}  // namespace weft
