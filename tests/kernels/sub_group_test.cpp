#include <climits>

#include "collectives.h"

namespace weft::test {
namespace {

using testing::Each;

class SubGroups : public EveryDevice {
 protected:
  const size_t lanes = has_sub_group_size(8) ? 8 : usual_sub_group_size();
  const size_t items = 2 * lanes + 4;  ///< So the last sub-group is partial.

  /// Builds a kernel whose body can use `id`, `lane`, and a value `x` of the given type.
  Kernel kernel_with(const std::string& body, const std::string& type = "int") const {
    return kernel_of(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
        "__attribute__((intel_reqd_sub_group_size(LANES))) kernel void k(global int* in, global int* out) {"
        "const int id = get_local_linear_id(), lane = get_sub_group_local_id();" +
            type + " x = in[id];" + body + "}",
        "-cl-std=CL3.0 -DLANES=" + std::to_string(lanes));
  }

  std::vector<int> results_of(cl_kernel kernel, size_t per_item = 1, std::vector<size_t> size = {}) const {
    if (size.empty()) size = {items};
    const Memory out = buffer<int>(per_item * size.front() * (size.size() > 1 ? size[1] : 1));
    run(kernel, {size, size}, buffer_of(values_), out);
    return read<int>(out);
  }

  /// Checks an expression against a function of the work-item's id. Only work-items with a lane of at least
  /// `first_lane` and an id below `end` evaluate it.
  void expect(const std::string& expression, const std::function<int(size_t)>& expected,
              const std::string& type = "int", size_t first_lane = 0, size_t end = INT_MAX) const {
    const std::string condition = "lane >= " + std::to_string(first_lane) + " && id < " + std::to_string(end);
    const std::vector<int> results = results_of(
        kernel_with("if (" + condition + ") { out[2 * id] = 1; out[2 * id + 1] = " + expression + "; }",
                    type),
        2);
    for (size_t id = 0; id < items; ++id) {
      const bool takes_part = id % lanes >= first_lane && id < end;
      EXPECT_EQ(results[2 * id], takes_part) << expression << " at " << id;
      EXPECT_EQ(results[2 * id + 1], takes_part ? expected(id) : 0)
          << expression << " of " << type << " at " << id;
    }
  }

  size_t first_of(size_t id) const { return id / lanes * lanes; }
  size_t end_of(size_t id) const { return std::min(first_of(id) + lanes, items); }

  /// Returns one of the four words of a ballot that has a bit for each lane for which `is_set` is true.
  int ballot_word(size_t word, const std::function<bool(size_t)>& is_set) const {
    unsigned bits = 0;
    for (size_t lane = 32 * word; lane < std::min(lanes, 32 * word + 32); ++lane)
      bits |= unsigned{is_set(lane)} << lane % 32;
    return static_cast<int>(bits);
  }

  const std::vector<int> values_ = scattered_values(items);
};
WEFT_ON_EVERY_DEVICE(SubGroups);

// LLVM 22 for x86-64 drops the second index's zero extension, which leaves the other lane's bits in its upper
// half.
TEST_P(SubGroups, OfTwoLanesIndexWithOnlyTheirOwnBits) {
  WEFT_NEEDS(has_sub_group_size(2));
  const Kernel kernel = kernel_of(R"(
    __attribute__((intel_reqd_sub_group_size(2))) kernel void k(global const int* in, global int* out) {
      int own[8];
      for (int j = 0; j < 8; ++j) own[j] = in[j] + get_sub_group_local_id();
      global const short* table = (global const short*)in;
      const int phase = own[in[8] & 7];
      out[get_global_id(0)] = table[phase & 3] + table[(phase & 3) ^ 2];
    })",
                                  "-cl-std=CL3.0");
  const Memory out = buffer<int>(1);
  run(kernel, {{1}, {1}}, buffer_of(std::vector<int>{100, 20, 0, 0, 0, 0, 0, 0, 0}), out);
  EXPECT_EQ(read<int>(out), std::vector<int>{120});
}

TEST_P(SubGroups, OfOneWorkItemGiveItsOwnValues) {
  const std::string source = R"(
    __attribute__((intel_reqd_sub_group_size(1))) kernel void k(global int* in, global int* out) {
      const int id = get_local_id(1) * get_local_size(0) + get_local_id(0), x = in[id];
      sub_group_barrier(CLK_LOCAL_MEM_FENCE);
      const bool is_alone = sub_group_all(get_sub_group_id() == id) && sub_group_ballot(x & 1).x == (x & 1) &&
                            sub_group_scan_exclusive_add(x) == 0 && sub_group_broadcast((long)x, 0) == x;
      out[id] = is_alone ? sub_group_reduce_add(x) : ~x;
    })";
  WEFT_NEEDS(has_sub_group_size(1));
  // The last local sizes get the generic variant.
  const Kernel kernel = kernel_of(source, "-cl-std=CL3.0");
  for (const size_t rows : {1, 2, 4, 5, 10})
    EXPECT_EQ(results_of(kernel, 1, {items / rows, rows}), values_) << rows;
}

TEST_P(SubGroups, TheLastIsPartialAndTheHostAgrees) {
  const Kernel kernel = kernel_with(
      R"(vstore4((int4)(get_sub_group_id(), lane, get_sub_group_size(), get_num_sub_groups()), id, out);
                                       if (get_max_sub_group_size() != LANES) out[0] = -1;)");
  for (const std::vector<size_t>& size : {std::vector<size_t>{3}, {items}, {items / 4, 4}}) {
    const int total = size.size() > 1 ? size[0] * size[1] : size[0];
    const int width = static_cast<int>(lanes);
    const int count = (total + width - 1) / width;
    std::vector<int> expected;
    for (int id = 0; id < total; ++id)
      expected.insert(expected.end(),
                      {id / width, id % width, std::min(width, total - id / width * width), count});
    EXPECT_EQ(results_of(kernel, 4, size), expected);

    const auto ask = [&](cl_kernel_sub_group_info name) {
      return info<size_t>(clGetKernelSubGroupInfo, kernel, device(), name, size.size() * sizeof(size_t),
                          size.data());
    };
    EXPECT_EQ(ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE), static_cast<size_t>(count));
    EXPECT_EQ(ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE), lanes);
  }
}

TEST_P(SubGroups, ReduceAndScan) {
  for (const char* type : {"int", "long", has("cl_khr_fp16") ? "half" : "float"}) {
    for (const Operation& operation : basic_operations) {
      std::vector<int> expected;
      for (size_t id = 0; id < items; ++id) {
        expect_collectives(operation, {values_.begin() + first_of(id), values_.begin() + end_of(id)},
                           id % lanes, expected);
      }
      EXPECT_EQ(results_of(kernel_with(collective_calls("sub_group", operation), type), 3), expected)
          << type << operation.name;
    }
  }
}

TEST_P(SubGroups, NonUniformCollectivesSeeOnlyTheActiveLanes) {
  std::vector<Operation> operations(std::begin(basic_operations), std::end(basic_operations));
  operations.insert(operations.end(), {{"mul", std::multiplies<>(), 1},
                                       {"and", std::bit_and<>(), -1},
                                       {"xor", std::bit_xor<>(), 0},
                                       {"logical_and", std::logical_and<>(), 1},
                                       {"logical_or", std::logical_or<>(), 0}});
  const auto is_active = [](size_t id) { return id % 3 != 0; };
  for (const Operation& operation : operations) {
    std::vector<int> expected;
    for (size_t id = 0; id < items; ++id) {
      std::vector<int> active;
      size_t index = 0;
      for (size_t other = first_of(id); other < end_of(id); ++other) {
        if (other == id) index = active.size();
        if (is_active(other)) active.push_back(values_[other]);
      }
      if (is_active(id)) {
        expect_collectives(operation, active, index, expected);
      } else {
        expected.insert(expected.end(), 3, 0);
      }
    }
    EXPECT_EQ(
        results_of(kernel_with("if (id % 3) {" + collective_calls("sub_group_non_uniform", operation) + "}"),
                   3),
        expected)
        << operation.name;
  }
}

TEST_P(SubGroups, ClustersReduceApart) {
  expect(
      "sub_group_clustered_reduce_add(x, 4)",
      [&](size_t id) { return basic_operations[0].total(std::span(values_).subspan(id / 4 * 4, 4)); },
      "short");
}

TEST_P(SubGroups, ShuffleAndRotate) {
  for (const char* type : {"char", has("cl_khr_fp64") ? "double" : "long"}) {
    expect("sub_group_broadcast(x, 2)", [&](size_t id) { return values_[first_of(id) + 2]; }, type);
    expect(
        "sub_group_shuffle(x, in[id] & 3)",
        [&](size_t id) { return values_[first_of(id) + (values_[id] & 3)]; }, type);
    expect("sub_group_shuffle_xor(x, 3)", [&](size_t id) { return values_[id ^ 3]; }, type);
  }
  expect("sub_group_shuffle(x, get_sub_group_size() - 1 - lane)",
         [&](size_t id) { return values_[end_of(id) - 1 - id % lanes]; });
  expect("sub_group_shuffle_up(x, 1) * (lane > 0)",
         [&](size_t id) { return id % lanes > 0 ? values_[id - 1] : 0; });
  expect("sub_group_shuffle_down(x, 2) * (lane < 2)",
         [&](size_t id) { return id % lanes < 2 ? values_[id + 2] : 0; });
  expect(
      "sub_group_rotate(x, -3)", [&](size_t id) { return values_[first_of(id) + (id + lanes - 3) % lanes]; },
      "int", 0, 2 * lanes);
  expect("sub_group_clustered_rotate(x, 1, 4)",
         [&](size_t id) { return values_[id / 4 * 4 + (id + 1) % 4]; });
  expect("sub_group_broadcast((int3)(0, 1, x), 1).z", [&](size_t id) { return values_[first_of(id) + 1]; });
}

TEST_P(SubGroups, VoteAmongTheActiveLanes) {
  const auto among_later = [&](const std::string& expression, const std::function<int(size_t)>& expected) {
    expect(expression, expected, "int", 2);
  };
  among_later("sub_group_elect()", [&](size_t id) { return id % lanes == 2; });
  among_later("sub_group_broadcast_first(x)", [&](size_t id) { return values_[first_of(id) + 2]; });
  for (size_t word = 0; word < 4; ++word) {
    among_later("sub_group_ballot(lane % 3 == 0).s" + std::to_string(word), [&](size_t id) {
      return ballot_word(
          word, [&](size_t lane) { return lane >= 2 && lane % 3 == 0 && first_of(id) + lane < items; });
    });
  }
  among_later("sub_group_non_uniform_all(lane > 1) + 2 * sub_group_non_uniform_any(lane == 5)",
              [&](size_t id) { return id < 2 * lanes ? 3 : 1; });
  among_later("sub_group_non_uniform_all_equal(lane / 4)", [&](size_t id) { return id >= 2 * lanes; });
}

TEST_P(SubGroups, BallotsCountUpToTheLargestSubGroupSize) {
  const auto size = [&](size_t) { return static_cast<int>(lanes); };
  expect("sub_group_ballot_bit_count((uint4)-1)", size);
  expect("sub_group_ballot_find_msb((uint4)-1) + 1", size);
  expect("sub_group_ballot_find_lsb((uint4)12)", [](size_t) { return 2; });
  expect("sub_group_ballot_inclusive_scan((uint4)0x55555555)", [&](size_t id) { return id % lanes / 2 + 1; });
  for (size_t word = 0; word < 4; ++word) {
    const auto expect_mask = [&](const std::string& name,
                                 const std::function<bool(size_t, size_t)>& compare) {
      expect("get_sub_group_" + name + "_mask().s" + std::to_string(word), [&](size_t id) {
        return ballot_word(word, [&](size_t lane) { return compare(lane, id % lanes); });
      });
    };
    if (32 * word > lanes) break;
    expect_mask("eq", std::equal_to<>());
    expect_mask("gt", std::greater<>());
    expect_mask("le", std::less_equal<>());
  }
  expect(
      "sub_group_inverse_ballot(sub_group_ballot(x > 0)) + 2 * "
      "sub_group_ballot_bit_extract(sub_group_ballot(x > 0), lane ^ 1)",
      [&](size_t id) { return (values_[id] > 0) + 2 * (values_[id ^ 1] > 0); });
}

TEST_P(SubGroups, TheirBarrierOrdersLocalMemory) {
  EXPECT_THAT(results_of(kernel_with(R"(local int slots[3 * LANES];
                                        slots[id] = x;
                                        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
                                        out[id] = slots[id ^ 1] == in[id ^ 1];)")),
              Each(1));
}

}  // namespace
}  // namespace weft::test
