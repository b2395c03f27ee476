#include <CL/cl_icd.h>

#include <iostream>

#include "client.h"
#include "harness/programs.h"
#include "support/library.h"
#include "support/windows/win32.h"

// This must come after windows.h.
#include <tlhelp32.h>

namespace weft::test {
namespace {

int own_threads() {
  const SystemHandle snapshot(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0));
  THREADENTRY32 thread{.dwSize = sizeof thread};
  int count = 0;
  for (BOOL more = Thread32First(snapshot.get(), &thread); more; more = Thread32Next(snapshot.get(), &thread))
    count += thread.th32OwnerProcessID == GetCurrentProcessId() ? 1 : 0;
  return count;
}

void list_devices(const Words&) {
  const int before = own_threads();
  for (cl_device_id device : weft_devices()) info_text(clGetDeviceInfo, device, CL_DEVICE_NAME);
  std::cout << own_threads() - before << " new threads\n";
}

/// Builds and runs a kernel, and prints each side effect that the application can observe.
void find_side_effects(const Words&) {
  SECURITY_ATTRIBUTES inherited{.nLength = sizeof inherited, .bInheritHandle = TRUE};
  HANDLE reading = nullptr, writing = nullptr;
  CreatePipe(&reading, &writing, &inherited, 0);
  const std::filesystem::path home = std::filesystem::current_path();
  create_directory(home / "visited");
  current_path(home / "visited");

  const Session session;
  if (!increments(session, session.kernel_of(increment_source))) std::cout << "wrong results\n";
  CloseHandle(writing);
  if (PeekNamedPipe(reading, nullptr, 0, nullptr, nullptr, nullptr))
    std::cout << "another process holds our pipe open\n";
  current_path(home);
  if (!RemoveDirectoryW(L"visited")) std::cout << "another process is in our folder\n";
  std::cout << "done\n";
}

/// Runs when the driver starts this program as its compiler.
void report_console(const Words&) {
  std::cerr << (GetConsoleCP() == 0 ? "I have no console\n" : "I have a console\n");
}

/// Prints "asleep" if, within ten seconds, there is half a second in which the process uses no CPU time.
void idle(const Words&) {
  const Session session;
  check(increments(session, session.kernel_of(increment_source)) ? CL_SUCCESS : -1);
  const auto time_used = [] {
    FILETIME made, ended, in_system, in_program;
    check(GetProcessTimes(GetCurrentProcess(), &made, &ended, &in_system, &in_program) ? CL_SUCCESS : -1);
    return in_system.dwLowDateTime + in_program.dwLowDateTime;
  };
  bool asleep = false;
  for (int tries = 0; tries < 20 && !asleep; ++tries) {
    const DWORD before = time_used();
    Sleep(500);
    asleep = time_used() == before;
  }
  std::cout << (asleep ? "asleep\n" : "awake\n");
}

/// Loads weft.dll directly, as an ICD loader does.
struct Icd {
  Icd() {
    using List = cl_int(CL_API_CALL*)(cl_uint, cl_platform_id*, cl_uint*);
    check(reinterpret_cast<List>(library->symbol("clIcdGetPlatformIDsKHR"))(1, &platform, nullptr));
    api = *reinterpret_cast<const cl_icd_dispatch* const*>(platform);
  }

  std::optional<Library> library = Library::open(build_folder / "bin/weft.dll");
  cl_platform_id platform = nullptr;
  const cl_icd_dispatch* api = nullptr;
};

void unload_while_busy(const Words&) {
  Icd icd;
  constexpr size_t bytes = 16 << 20;
  cl_device_id device = nullptr;
  check(icd.api->clGetDeviceIDs(icd.platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
  cl_context context = create(icd.api->clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  cl_command_queue queue = create(icd.api->clCreateCommandQueueWithProperties, context, device, nullptr);
  cl_mem buffer = create(icd.api->clCreateBuffer, context, 0, bytes, nullptr);
  for (int i = 0; i < 100; ++i)
    check(icd.api->clEnqueueFillBuffer(queue, buffer, &i, sizeof i, 0, bytes, 0, nullptr, nullptr));
  volatile int last = 0;
  check(icd.api->clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof last, const_cast<int*>(&last), 0,
                                     nullptr, nullptr));
  icd.library.reset();
  while (last == 0) Sleep(10);
  std::cout << last << '\n';
}

/// The driver throws exceptions internally. They must still be caught when the application has loaded libgcc
/// as a DLL.
void make_invalid_call_with_library(const Words& libraries) {
  const Library other = Library::open(from_utf8(libraries.at(0)));
  const Icd icd;
  std::cout << icd.api->clFlush(nullptr) << '\n';
}

void run_without_streams(const Words&) {
  FreeConsole();
  HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
  for (const DWORD stream : {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE})
    SetStdHandle(stream, nullptr);
  const Session session;
  const bool works = increments(session, session.kernel_of(increment_source));
  SetStdHandle(STD_OUTPUT_HANDLE, output);
  std::cout << "works " << works << '\n';
}

/// Builds with options in the ANSI code page, as a program without Unicode support would.
void build_in_code_page(const Words& words) {
  std::string options(2 * words.at(0).size() + 1, '\0');
  WideCharToMultiByte(CP_ACP, 0, widen(words[0]).c_str(), -1, options.data(), options.size(), nullptr,
                      nullptr);
  const BuildResult result = Session().try_build(words.at(1), options);
  std::cout << "status " << result.status << result.log << '\n';
}

/// Sets a variable without updating this C runtime's copy, as a program with another C runtime would.
void set_variable_late(const Words&) {
  SetEnvironmentVariableW(L"WEFT_THREADS", L"1");
  std::cout << info<cl_uint>(clGetDeviceInfo, weft_devices().front(), CL_DEVICE_MAX_COMPUTE_UNITS) << '\n';
}

const ScenarioRegistration system_scenarios({
    {"--serve", report_console},
    {"build_in_code_page", build_in_code_page},
    {"idle", idle},
    {"list_devices", list_devices},
    {"find_side_effects", find_side_effects},
    {"make_invalid_call_with_library", make_invalid_call_with_library},
    {"run_without_streams", run_without_streams},
    {"set_variable_late", set_variable_late},
    {"unload_while_busy", unload_while_busy},
});

}  // namespace
}  // namespace weft::test
