// windows.h, and the wrappers that the other files in this folder share.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <optional>
#include <string>
#include <utility>

#include "support/bytes.h"

namespace weft {

std::wstring widen(std::string_view text, UINT code_page = CP_UTF8);
std::string narrow(std::wstring_view text);

/// Throws std::system_error for a Win32 error code.
[[noreturn]] void throw_last_error(std::string_view what, DWORD code = GetLastError());

/// Returns the DLL or executable that contains this code.
HMODULE own_module();

/// Owns a Win32 HANDLE, which may be null.
class SystemHandle {
 public:
  explicit SystemHandle(HANDLE handle = nullptr)
      : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}
  SystemHandle(SystemHandle&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  SystemHandle& operator=(SystemHandle other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~SystemHandle() {
    if (handle_ != nullptr) CloseHandle(handle_);
  }

  HANDLE get() const { return handle_; }
  explicit operator bool() const { return handle_ != nullptr; }

  bool write_all(ByteView bytes) const;

 private:
  HANDLE handle_;
};

/// The most bytes to pass to one call of ReadFile or WriteFile.
inline constexpr size_t max_transfer_bytes = 1 << 20;

/// Opens a file without stopping other processes from reading, writing, replacing or deleting it.
SystemHandle open_shared(const wchar_t* path, DWORD access, DWORD disposition);

}  // namespace weft
