// On Win32, GCC's start-up code gives a DLL's unwind tables to libgcc_s_dw2-1.dll if the application has
// loaded that, even if the DLL has its own unwinder linked in. That one then finds no handler, and the first
// exception ends the process. So it is given the tables too.
#include <array>

#include "support/windows/win32.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the unwinder defines it.
extern "C" void __register_frame(void* tables);

namespace weft {
namespace {

void* start_of_section_with(const void* address) {
  auto* image = reinterpret_cast<char*>(own_module());
  auto* headers =
      reinterpret_cast<IMAGE_NT_HEADERS*>(image + reinterpret_cast<IMAGE_DOS_HEADER*>(image)->e_lfanew);
  char* found = nullptr;
  for (const auto& section : std::span(IMAGE_FIRST_SECTION(headers), headers->FileHeader.NumberOfSections)) {
    if (image + section.VirtualAddress <= address) found = image + section.VirtualAddress;
  }
  return found;
}

[[gnu::constructor]] void keep_own_unwind_tables() {
  HMODULE shared = GetModuleHandleW(L"libgcc_s_dw2-1.dll");
  void* find =
      shared != nullptr ? reinterpret_cast<void*>(GetProcAddress(shared, "_Unwind_Find_FDE")) : nullptr;
  if (find == nullptr) return;
  // Linkers spell the section's name in several ways, so it is found by one of its entries.
  std::array<void*, 3> bases{};
  const void* entry =
      reinterpret_cast<const void* (*)(void*, void*)>(find)(reinterpret_cast<void*>(&widen), bases.data());
  if (entry != nullptr) __register_frame(start_of_section_with(entry));
}

}  // namespace
}  // namespace weft
