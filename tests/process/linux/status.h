#pragma once

#include <filesystem>
#include <fstream>

namespace weft::test {

/// The first word after a label in a status file of /proc.
inline std::string status_field(const std::filesystem::path& task, const std::string& label) {
  std::ifstream status(task / "status");
  std::string word;
  while (status >> word && word != label) {
  }
  status >> word;
  return word;
}

}  // namespace weft::test
