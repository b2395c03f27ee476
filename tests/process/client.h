// Declarations that the scenarios of test_client share.
#pragma once

#include <map>

#include "harness/session.h"

namespace weft::test {

using Words = std::vector<std::string>;
using Scenarios = std::map<std::string, void (*)(const Words&)>;

/// Registers scenarios by name. Each file of scenarios defines one static instance.
struct ScenarioRegistration {
  explicit ScenarioRegistration(Scenarios scenarios);
};

/// A global size that is large enough to use every core.
inline constexpr size_t many_items = 1 << 20;
inline constexpr const char* increment_source = "kernel void k(global int* x) { x[get_global_id(0)] += 1; }";

/// Runs the kernel of increment_source on a new buffer, and returns true if the results are right.
bool increments(const Session& session, cl_kernel kernel, size_t count = many_items);

/// Returns with launches running and queued, and one that waits for a user event that never completes.
void keep_queue_busy(const Session& session);

}  // namespace weft::test
