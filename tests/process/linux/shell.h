// Runs the client's scenarios under limits, or among mounts that only they see.
#pragma once

#include "fixture.h"

namespace weft::test {

class ShellTest : public ProcessTest {
 protected:
  /// Runs some commands of the shell, and then a scenario in the same process.
  std::string client_after(const std::string& commands, std::vector<std::string> words) const {
    words.insert(words.begin(),
                 {"-ec", commands + R"(; exec "$0" "$@")", built_program("tests/test_client")});
    return run("/bin/sh", words);
  }

  /// Containers may forbid it.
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
