// On Win32, GCC's start-up code registers a DLL's unwind tables with libgcc_s_dw2-1.dll if the application
// has loaded it, even if the DLL links its own unwinder statically. The DLL's unwinder then finds no handler,
// and the first exception ends the process. This file registers the tables with the DLL's own unwinder too.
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
  // Linkers name the .eh_frame section differently, so it is located through one of its entries.
  std::array<void*, 3> bases{};
  const void* entry =
      reinterpret_cast<const void* (*)(void*, void*)>(find)(reinterpret_cast<void*>(&widen), bases.data());
  if (entry != nullptr) __register_frame(start_of_section_with(entry));
}

}  // namespace
}  // namespace weft
