// Scenarios for process exit. Windows first kills every other thread, even one that holds a lock, and then
// calls each DLL's entry point.
#include <algorithm>
#include <iostream>
#include <span>

#include "client.h"
#include "harness/programs.h"
#include "support/library.h"
#include "support/threads.h"
#include "support/windows/win32.h"

namespace weft::test {
namespace {

void exit_with_a_plug_in(const Words&) {
  const Session session;
  keep_queue_busy(session);
  const Library& plug_in = *new Library(Library::open(build_folder / "tests/plug_in.dll"));
  reinterpret_cast<void (*)(cl_command_queue)>(plug_in.symbol("keep_until_unloaded"))(session.queue());
}

/// Returns the driver's import address table, made writable.
std::span<void*> driver_imports() {
  auto* image = reinterpret_cast<char*>(GetModuleHandleW(L"OpenCL.dll"));
  const auto& headers = *reinterpret_cast<const IMAGE_NT_HEADERS*>(
      image + reinterpret_cast<const IMAGE_DOS_HEADER*>(image)->e_lfanew);
  const IMAGE_DATA_DIRECTORY table = headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IAT];
  DWORD protection = 0;
  if (!VirtualProtect(image + table.VirtualAddress, table.Size, PAGE_READWRITE, &protection))
    throw_last_error("cannot change the driver's imports");
  return {reinterpret_cast<void**>(image + table.VirtualAddress), table.Size / sizeof(void*)};
}

void free_and_report(void* block) {
  if (block != nullptr && process_is_ending()) {
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), "freed\n", 6, &written, nullptr);
  }
  std::free(block);
}

/// Prints a line for each block that the driver frees after the other threads have been stopped.
void report_frees_at_exit(const Words&) {
  const std::span<void*> imports = driver_imports();
#ifdef _UCRT
  HMODULE c_library = GetModuleHandleW(L"ucrtbase.dll");
#else
  HMODULE c_library = GetModuleHandleW(L"msvcrt.dll");
#endif
  const auto import = std::ranges::find(imports, reinterpret_cast<void*>(GetProcAddress(c_library, "free")));
  if (import == imports.end()) throw std::runtime_error("the driver does not import free");
  *import = reinterpret_cast<void*>(free_and_report);

  const Session session;
  check(increments(session, session.kernel_of(increment_source)) ? CL_SUCCESS : -1);
  std::cout << "leaving\n";
}

const ScenarioRegistration exit_scenarios({
    {"report_frees_at_exit", report_frees_at_exit},
    {"exit_with_a_plug_in", exit_with_a_plug_in},
});

}  // namespace
}  // namespace weft::test
