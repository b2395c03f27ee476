#include "support/process/child_process.h"

#include <array>
#include <charconv>

#include "support/files.h"
#include "support/process/console.h"
#include "support/process/supervised_process.h"
#include "support/windows/process.h"

// This must come after windows.h.
#include <psapi.h>

namespace weft {
namespace {

/// An environment block must be sorted by name, ignoring case.
struct NameOrder {
  bool operator()(const std::wstring& left, const std::wstring& right) const {
    return CompareStringOrdinal(left.c_str(), -1, right.c_str(), -1, /*bIgnoreCase=*/TRUE) == CSTR_LESS_THAN;
  }
};

std::wstring environment_of(const ProcessCommand& command) {
  std::map<std::wstring, std::wstring, NameOrder> variables;
  wchar_t* inherited = GetEnvironmentStringsW();
  for (const wchar_t* next = inherited; *next != L'\0';) {
    const std::wstring entry = next;
    const size_t equals = entry.find(L'=', 1);  // Names such as "=C:" start with an equals sign.
    variables[entry.substr(0, equals)] = entry.substr(equals + 1);
    next += entry.size() + 1;
  }
  FreeEnvironmentStringsW(inherited);
  for (const auto& [name, value] : command.environment) {
    if (value)
      variables[widen(name)] = widen(*value);
    else
      variables.erase(widen(name));
  }
  std::wstring block;
  for (const auto& [name, value] : variables) block.append(name).append(L"=").append(value).push_back(L'\0');
  return block + L'\0';
}

/// Returns the name of the exception that an exit code stands for, or null_device for an ordinary exit code,
/// including a small negative one.
std::optional<std::string> crash_of(DWORD exit_code) {
  switch (exit_code) {
    case EXCEPTION_ACCESS_VIOLATION: return "Access violation";
    case EXCEPTION_STACK_OVERFLOW: return "Stack overflow";
    case EXCEPTION_ILLEGAL_INSTRUCTION: return "Illegal instruction";
    case EXCEPTION_INT_DIVIDE_BY_ZERO: return "Division by zero";
    default: break;
  }
  if (exit_code >> 16 != 0xC000 && exit_code >> 16 != 0x8000) return std::nullopt;
  std::array<char, 8> digits{};
  std::to_chars(digits.data(), digits.data() + digits.size(), exit_code, 16);
  return "Exception 0x" + std::string(digits.data(), digits.size());
}

}  // namespace

struct SupervisedProcess::State {
  std::optional<Process> child;  ///< Empty if the program could not be started.
  uint64_t peak_resident_bytes = 0;
};

SupervisedProcess::SupervisedProcess(const ProcessCommand& command) : state_(new State) {
  const SystemHandle input = open_shared(L"NUL", GENERIC_READ, OPEN_EXISTING);
  const SystemHandle output = open_shared(command.output.c_str(), GENERIC_WRITE, CREATE_ALWAYS);
  if (const DWORD error = GetLastError(); !output) throw_last_error(to_utf8(command.output), error);
  try {
    state_->child.emplace(ProcessStart{.program = command.program,
                                       .arguments = command.arguments,
                                       .environment = environment_of(command),
                                       .working_folder = command.working_folder,
                                       .streams = {input.get(), output.get(), output.get()}});
  } catch (const std::system_error&) {
    output.write_all(bytes_of(cannot_run_message));
  }
}

SupervisedProcess::~SupervisedProcess() = default;

bool SupervisedProcess::wait(std::chrono::milliseconds timeout) {
  if (!state_->child) return true;
  const bool has_exited = WaitForSingleObject(state_->child->handle(), timeout.count()) != WAIT_TIMEOUT;
  PROCESS_MEMORY_COUNTERS memory{};
  K32GetProcessMemoryInfo(state_->child->handle(), &memory, sizeof memory);
  state_->peak_resident_bytes = std::max<uint64_t>(state_->peak_resident_bytes, memory.PeakWorkingSetSize);
  return has_exited;
}

uint64_t SupervisedProcess::resident_bytes() const { return state_->peak_resident_bytes; }

ChildResult SupervisedProcess::finish() {
  if (!state_->child) return {.exit_code = cannot_run_exit_code};
  DWORD exit_code = 0;
  GetExitCodeProcess(state_->child->handle(), &exit_code);
  state_->child->stop();
  if (const std::optional<std::string> crash = crash_of(exit_code))
    return {.end = ChildEnd::crashed, .crash = *crash, .peak_resident_bytes = resident_bytes()};
  return {.exit_code = static_cast<int>(exit_code), .peak_resident_bytes = resident_bytes()};
}

int run_attached(const std::vector<std::string>& command_line, bool stdout_to_stderr) {
  const auto find = [](const std::string& name) {
    std::wstring path(32768, L'\0');
    path.resize(SearchPathW(nullptr, widen(name).c_str(), nullptr, path.size(), path.data(), nullptr));
    return path;
  };
  // SearchPathW appends no extension to a name that contains a dot, such as python3.12.
  std::wstring program = find(command_line.at(0) + ".exe");
  if (program.empty()) program = find(command_line[0]);
  if (program.empty())
    throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory), command_line[0]);
  const SystemHandle null_device = open_shared(L"NUL", GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING);
  const auto stream = [&](DWORD which) {
    HANDLE own = GetStdHandle(which);
    return own != nullptr && own != INVALID_HANDLE_VALUE ? own : null_device.get();
  };
  catch_interrupts();
  const Process child(
      {.program = program,
       .arguments = {command_line.begin() + 1, command_line.end()},
       .streams = {stream(STD_INPUT_HANDLE), stream(stdout_to_stderr ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE),
                   stream(STD_ERROR_HANDLE)},
       .isolated = false});
  WaitForSingleObject(child.handle(), INFINITE);
  DWORD exit_code = 0;
  GetExitCodeProcess(child.handle(), &exit_code);
  return static_cast<int>(exit_code);
}

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored) && lstrcmpiW(path.extension().c_str(), L".exe") == 0;
}

}  // namespace weft
