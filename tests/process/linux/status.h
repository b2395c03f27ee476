#pragma once

#include <filesystem>
#include <fstream>

namespace weft::test {

/// Returns the word after `label` in the status file of a /proc folder.
inline std::string status_field(const std::filesystem::path& task, const std::string& label) {
  std::ifstream status(task / "status");
  std::string word;
  while (status >> word && word != label) {
  }
  status >> word;
  return word;
}

}  // namespace weft::test
