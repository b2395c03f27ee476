// The Windows API, and what all of this folder needs to use it.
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

/// Throws std::system_error.
[[noreturn]] void throw_last_error(std::string_view what, DWORD code = GetLastError());

/// The DLL or program that this code is linked into.
HMODULE own_module();

/// Owns a handle of the kernel's, or none.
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

/// What one call reads or writes at most.
inline constexpr size_t max_transfer_bytes = 1 << 20;

/// Opens a file that others may read, write, replace or delete meanwhile.
SystemHandle open_shared(const wchar_t* path, DWORD access, DWORD disposition);

}  // namespace weft
