// Tests how the driver shares the processors with OpenMP, the application's oneTBB, and affinity masks.
#include <sched.h>

#include "shell.h"

namespace weft::test {
namespace {

/// Each scenario starts with an affinity mask of two processors.
class Threads : public ShellTest {
 protected:
  void SetUp() override {
    cpu_set_t mask{};
    sched_getaffinity(0, sizeof mask, &mask);
    for (int number = 0; number < CPU_SETSIZE; ++number)
      if (CPU_ISSET(number, &mask)) processors.push_back(std::to_string(number));
    if (processors.size() < 2 || !after({"query"}).starts_with("units 2"))
      GTEST_SKIP() << "this process may use only one processor";
  }

  static std::string set_affinity(const std::string& mask) {
    return "taskset -pc " + mask + " $$ >/dev/null";
  }
  std::string two_processors() const { return set_affinity(processors[0] + "," + processors[1]); }

  std::string after(std::vector<std::string> steps) const {
    steps.insert(steps.begin(), "share_threads");
    return client_after(two_processors(), steps);
  }

  std::vector<std::string> processors;
};

TEST_F(Threads, OpenMpBindsOnlyTheApplicationsThread) {
  for (const auto& [name, value] : {std::pair("OMP_PROC_BIND", "true"), std::pair("OMP_PLACES", "threads")}) {
    environment[name] = value;
    EXPECT_EQ(after({"openmp", "query"}), "units 2, parallel 1, widest 2, own 1\n") << name;
    EXPECT_EQ(after({"query", "openmp"}), "units 2, parallel 1, widest 2, own 1\n") << name;
    EXPECT_EQ(client_after(two_processors(), {"count_bound_threads"}), "parallel 1, bound 1\n") << name;
    environment.erase(name);
  }
}

TEST_F(Threads, AnAffinityMaskIsRespectedUnderOpenMp) {
  environment["OMP_PROC_BIND"] = "true";
  for (const std::string& only : {processors[0], processors[1]})
    EXPECT_EQ(client_after(set_affinity(only), {"share_threads", "openmp", "query"}),
              "units 1, parallel 0, widest 1, own 1\n");
}

TEST_F(Threads, TheApplicationsBindingAppliesUntilItIsRemoved) {
  EXPECT_EQ(after({"bind", "query"}), "units 1, parallel 0, widest 1, own 1\n");
  EXPECT_EQ(after({"query", "bind"}), "units 2, parallel 0, widest 1, own 1\n");
  EXPECT_EQ(after({"query", "bind", "launch", "unbind"}), "units 2, parallel 1, widest 2, own 2\n");
}

TEST_F(Threads, AOneTbbLimitAppliesUntilItIsRemoved) {
  EXPECT_EQ(after({"limit", "query"}), "units 2, parallel 0, widest 2, own 2\n");
  EXPECT_EQ(after({"limit", "query", "launch", "unlimit"}), "units 2, parallel 1, widest 2, own 2\n");
}

TEST_F(Threads, AWorkerWithTooSmallAStackLeavesTheKernelToOthers) {
  EXPECT_EQ(client("shrink_worker_stacks"), "works 1\n");
}

}  // namespace
}  // namespace weft::test
