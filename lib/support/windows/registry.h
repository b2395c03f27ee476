// Keys of HKEY_LOCAL_MACHINE. Failures throw std::system_error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace weft {

/// 64-bit Windows shows programs of each width their own version of a key.
struct RegistryKey {
  std::string path;
  unsigned view_bits;

  /// None, if there is no such key.
  std::vector<std::string> value_names() const;
  /// Makes the key too, if need be.
  void set_number(const std::string& name, uint32_t number) const;
  void remove_value(const std::string& name) const;
};

/// How programs that use the code page, and not Unicode, can name a file that exists: by this path or by its
/// short form, if either has no other letters.
std::optional<std::filesystem::path> path_in_code_page(const std::filesystem::path& path);

}  // namespace weft
