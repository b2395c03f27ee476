#include "fixture.h"

namespace weft::test {
namespace {

class Races : public Checked {};
WEFT_ON_EVERY_DEVICE(Races);

constexpr const char* local_fence = "barrier(CLK_LOCAL_MEM_FENCE);";

std::string reduction(const std::string& between) {
  return std::string("tile[l] = l + 1;") + local_fence +
         "for (int step = 32; step > 0; step /= 2) {\n if (l < step) tile[l] +=\n tile[l + step];" + between +
         "} if (l == 0) out[g] = tile[0];";
}

TEST_P(Races, AReductionNeedsItsBarrier) {
  EXPECT_EQ(fault_in(reduction(local_fence)), "");
  EXPECT_THAT(
      fault_in(reduction("")),
      HasSubstr(
          "<source>:3: in the kernel 'k', work-item (1, 0, 0) writes the local variable 'tile' where "
          "work-item (0, 0, 0) reads it, at <source>:4. That is a data race: no barrier is between them"));
}

TEST_P(Races, ABarrierOrdersOnlyItsAddressSpacesAndItsGroup) {
  const auto exchange = [&](const std::string& array, const std::string& flag, const std::string& other) {
    return fault_in(array + "[i] = i + 1; barrier(CLK_" + flag + "_MEM_FENCE); out[i] = " + array + "[" +
                    other + "];");
  };
  EXPECT_EQ(exchange("tile", "LOCAL", "i ^ 1"), "");
  EXPECT_EQ(exchange("in", "GLOBAL", "i ^ 1"), "");
  EXPECT_THAT(exchange("tile", "GLOBAL", "i ^ 1"), HasSubstr("lacks CLK_LOCAL_MEM_FENCE"));
  EXPECT_THAT(exchange("in", "LOCAL", "i ^ 1"), HasSubstr("lacks CLK_GLOBAL_MEM_FENCE"));
  EXPECT_THAT(exchange("in", "GLOBAL", "i ^ 64"), HasSubstr("they are in different work-groups"));
}

TEST_P(Races, OnlyTheSameBytesConflict) {
  EXPECT_EQ(fault_in("((global uchar*)out)[i] = i + 1;"), "");
  EXPECT_EQ(fault_in("vstore3((short3)(i + 1), i, (global short*)out);"), "");
  EXPECT_THAT(fault_in("if (i == 5) ((global uchar*)out)[3] = 1; if (i == 9) in[0] = out[0];"),
              HasSubstr("data race"));
  EXPECT_THAT(fault_in("if (i == 9) ((global uchar*)out)[3] = 1; if (i == 5) in[0] = out[0];"),
              HasSubstr("data race"));
  EXPECT_THAT(fault_in("((global Padded*)out)[g] = (Padded){i};"), HasSubstr("data race"));
}

TEST_P(Races, AWriteConflictsWithEveryEarlierReader) {
  EXPECT_THAT(fault_in("const int x = out[g]; if (l == 63) out[g] = x + 1;"), HasSubstr("data race"));
  EXPECT_THAT(fault_in("const int x = out[0]; barrier(CLK_GLOBAL_MEM_FENCE); if (i == 127) out[0] = x + 1;"),
              HasSubstr("different work-groups"));
}

TEST_P(Races, TwoArgumentsMayBeOneBuffer) {
  const Kernel shift = kernel_of(
      "kernel void k(global int* a, global const int* b) { a[get_global_id(0)] = b[get_global_id(0) + 1] + "
      "1; }");
  const Memory both = buffer<int>(129);
  EXPECT_EQ(fault_of(shift, two_groups(), both, buffer<int>(129)), "");
  EXPECT_THAT(fault_of(shift, two_groups(), both, both), HasSubstr("data race"));
}

TEST_P(Races, EqualValuesAndLockStepDoNotFailTheLaunch) {
  for (const auto& [body, note] :
       {std::pair{"out[0] = 7; in[i] = out[0];", "the value does not change"},
        {"volatile local int* v = tile; v[l] = l; out[i] = v[l ^ 1];", "relies on lock-step"},
        {"tile[l] = l; mem_fence(CLK_LOCAL_MEM_FENCE);\n out[i] = tile[l ^ 1];", "relies on lock-step"}}) {
    testing::internal::CaptureStderr();
    EXPECT_EQ(fault_in(body), "") << body;
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr(note));
  }
}

TEST_P(Races, AtomicsConflictWithPlainAccessesAndOutsideTheirScope) {
  const auto add = [&](const std::string& index, const std::string& scope) {
    return fault_in("atomic_fetch_add_explicit((global atomic_int*)out + " + index +
                    ", 1, memory_order_relaxed, memory_scope_" + scope + ");");
  };
  EXPECT_EQ(add("0", "device"), "");
  EXPECT_EQ(add("g", "work_group"), "");
  EXPECT_THAT(add("0", "work_group"), HasSubstr("the scope of one is only its work-group"));
  EXPECT_THAT(fault_in("if (i == 0) *out = 5; atomic_inc(out);"), HasSubstr("data race"));
  EXPECT_THAT(fault_in("atomic_inc(out + g); if (l == 63) in[g] = out[g];"), HasSubstr("data race"));
  EXPECT_EQ(fault_in("int old; do old = *out; while (atomic_cmpxchg(out, old, old + i) != old);"), "");
  EXPECT_EQ(fault_in("if (*out < i) atomic_max(out, i);"), "");
  EXPECT_EQ(
      fault_in(
          "struct { int to, cost; } e = {i % 2, i}; if (e.cost > out[e.to]) atomic_max(&out[e.to], e.cost);"),
      "");
  EXPECT_THAT(fault_in("if (out[1 - i % 2] < i) atomic_max(&out[i % 2], i);"), HasSubstr("data race"));
}

/// The last work-item to arrive reads what all have written.
TEST_P(Races, OrdersAndFencesPassResultsBetweenGroups) {
  const auto last = [&](const std::string& before, const std::string& order, const std::string& after) {
    return fault_in("in[i] = i + 1;" + before +
                    "if (atomic_fetch_add_explicit((global atomic_int*)out, 1, memory_order_" + order +
                    ") == 127) {" + after + "for (int j = 0; j < 128; ++j) out[1] += in[j]; }");
  };
  const std::string fence = "mem_fence(CLK_GLOBAL_MEM_FENCE);";
  EXPECT_EQ(last("", "acq_rel", ""), "");
  EXPECT_EQ(last(fence, "relaxed", fence), "");
  EXPECT_EQ(last("", "release", fence), "");
  for (const char* order : {"relaxed", "release", "acquire"})
    EXPECT_THAT(last("", order, ""), HasSubstr("data race")) << order;
  EXPECT_THAT(last(fence, "relaxed", ""), HasSubstr("data race"));
  EXPECT_THAT(last("mem_fence(CLK_LOCAL_MEM_FENCE);", "relaxed", fence), HasSubstr("data race"));
  EXPECT_THAT(
      last("atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_work_group);",
           "relaxed", fence),
      HasSubstr("different work-groups"));
}

TEST_P(Races, OneWorkItemMayReleaseAndAcquireForItsGroup) {
  const auto last_group = [&](const std::string& flag) {
    return fault_in(
        "in[i] = i + 1; barrier(CLK_" + flag +
        "_MEM_FENCE); if (l == 0) tile[0] = atomic_fetch_add((global atomic_int*)out, 1);"
        "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); if (tile[0] == 1) out[1 + l] = in[i ^ 64];");
  };
  EXPECT_EQ(last_group("GLOBAL"), "");
  EXPECT_THAT(last_group("LOCAL"), HasSubstr("different work-groups"));
}

TEST_P(Races, ALockProtectsOnlyWhatIsInsideIt) {
  const auto locked = [&](const std::string& after) {
    return fault_in("while (atomic_cmpxchg(out, 0, 1) != 0); ++*in; atomic_xchg(out, 0);" + after);
  };
  EXPECT_EQ(locked(""), "");
  EXPECT_THAT(locked("in[1] = i + 1;"), HasSubstr("data race"));
}

TEST_P(Races, ASubGroupBarrierOrdersOnlyItsSubGroup) {
  const auto exchange = [&](const std::string& distance) {
    return fault_in("tile[l] = l + 1; sub_group_barrier(CLK_LOCAL_MEM_FENCE); out[i] = tile[l ^ " + distance +
                    "];");
  };
  EXPECT_EQ(exchange("1"), "");
  EXPECT_THAT(exchange("get_max_sub_group_size()"), AllOf(HasSubstr("work-item"), HasSubstr("'tile'")));
}

TEST_P(Races, ReportsHaveGlobalIdsInAnyShapeOfLaunch) {
  const Kernel kernel = kernel_of(R"(kernel void k(global int* x) {
      if (get_global_id(0) == 16 && get_global_id(1) == 24 && get_global_id(2) >= 31) *x = get_global_id(2);
    })",
                                  version_3);
  EXPECT_THAT(fault_of(kernel, {{7, 5, 3}, {4, 3, 2}, {10, 20, 30}}, buffer<int>(1)),
              AllOf(HasSubstr("(16, 24, 31)"), HasSubstr("(16, 24, 32)")));
}

TEST_P(Races, ProgramVariablesAndUnoptimisedCodeAreChecked) {
  EXPECT_THAT(fault_of(kernel_of("global int n; kernel void k() { ++n; }", version_3), two_groups()),
              AllOf(HasSubstr("data race"), HasSubstr("the global variable 'n'")));
  for (const char* option : {"-g", "-cl-opt-disable"}) {
    EXPECT_EQ(fault_in(reduction(local_fence), option), "");
    EXPECT_THAT(fault_in(reduction(""), option), HasSubstr("data race"));
  }
}

}  // namespace
}  // namespace weft::test
