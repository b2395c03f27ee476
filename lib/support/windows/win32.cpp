#include "support/windows/win32.h"

#include <algorithm>
#include <system_error>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker defines it.
extern "C" IMAGE_DOS_HEADER __ImageBase;

namespace weft {

std::wstring widen(std::string_view text, UINT code_page) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(code_page, 0, text.data(), text.size(), wide.data(), wide.size()));
  return wide;
}

std::string narrow(std::wstring_view text) {
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), text.size(), bytes.data(), bytes.size(), nullptr,
                                   nullptr));
  return bytes;
}

void throw_last_error(std::string_view what, DWORD code) {
  throw std::system_error(static_cast<int>(code), std::system_category(), std::string(what));
}

HMODULE own_module() { return reinterpret_cast<HMODULE>(&__ImageBase); }

bool SystemHandle::write_all(ByteView bytes) const {
  for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
    if (!WriteFile(handle_, bytes.data(), std::min(bytes.size(), max_transfer_bytes), &count, nullptr))
      return false;
  }
  return true;
}

SystemHandle open_shared(const wchar_t* path, DWORD access, DWORD disposition) {
  return SystemHandle(CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                  nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr));
}

}  // namespace weft
