// Runs the client's scenarios under resource limits, or in a private mount namespace.
#pragma once

#include "fixture.h"

namespace weft::test {

class ShellTest : public ProcessTest {
 protected:
  /// Runs shell commands, and then execs a scenario in the same process.
  std::string client_after(const std::string& commands, std::vector<std::string> words) const {
    words.insert(words.begin(),
                 {"-ec", commands + R"(; exec "$0" "$@")", built_program("tests/test_client")});
    return run("/bin/sh", words);
  }

  /// True if a private mount namespace can be created. Containers may forbid that.
  bool can_mount() const {
    return run("/bin/sh", {"-c", "unshare -rm mount -t tmpfs none . || echo no"}).empty();
  }

  std::string client_after_mounts(const std::string& commands, std::vector<std::string> words) const {
    words.insert(words.begin(), {"unshare", "-rm", "sh", "-ec", commands + R"(; exec "$0" "$@")",
                                 built_program("tests/test_client")});
    return run("/usr/bin/env", words);
  }
};

}  // namespace weft::test
