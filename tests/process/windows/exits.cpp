// Scenarios of test_client for the end of the process. Windows first stops every other thread, with whatever
// locks it holds, and then calls each DLL.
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
  const Kernel kernel = session.kernel_of(increment_source);
  const Memory items = session.buffer<int>(many_items);
  session.set_arguments(kernel, items);
  const Event first = session.launch(kernel, {{many_items}});
  for (int i = 0; i < 2000; ++i) session.launch(kernel, {{many_items}});
  session.launch(kernel, {{1}}, {session.user_event()});
  check(Session::wait(first));
  const Library& plug_in = *new Library(Library::open(build_folder / "tests/plug_in.dll"));
  reinterpret_cast<void (*)(cl_command_queue)>(plug_in.symbol("keep_until_unloaded"))(session.queue());
}

/// The addresses of the functions that the driver imports, made writable.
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

void free_and_tell(void* block) {
  if (process_is_ending()) {
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), "freed\n", 6, &written, nullptr);
  }
  std::free(block);
}

/// Prints a line for each block that the driver frees after the other threads have been stopped.
void exit_under_watch(const Words&) {
  const std::span<void*> imports = driver_imports();
  const auto import = std::ranges::find(
      imports, reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"msvcrt.dll"), "free")));
  if (import == imports.end()) throw std::runtime_error("the driver does not import free");
  *import = reinterpret_cast<void*>(free_and_tell);

  const Session session;
  check(increments(session, session.kernel_of(increment_source)) ? CL_SUCCESS : -1);
  std::cout << "leaving\n";
}

const Offer exit_scenarios({
    {"exit_under_watch", exit_under_watch},
    {"exit_with_a_plug_in", exit_with_a_plug_in},
});

}  // namespace
}  // namespace weft::test
