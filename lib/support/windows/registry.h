// Registry keys under HKEY_LOCAL_MACHINE. Failures throw std::system_error.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft {

/// A key in one registry view. 64-bit Windows has separate views for 32-bit and 64-bit programs.
struct RegistryKey {
  std::string path;
  unsigned view_bits;

  /// Returns an empty list if the key does not exist.
  std::vector<std::string> value_names() const;
  /// Sets a DWORD value, creating the key if necessary.
  void set_number(const std::string& name, uint32_t number) const;
  void remove_value(const std::string& name) const;
};

/// The key in which 32-bit or 64-bit ICD loaders look for drivers.
inline RegistryKey opencl_vendors_key(unsigned bits) { return {R"(SOFTWARE\Khronos\OpenCL\Vendors)", bits}; }

}  // namespace weft
