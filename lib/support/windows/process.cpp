#include "support/windows/process.h"

#include <algorithm>

namespace weft {
namespace {

/// Backslashes count double only before a quote. cmd.exe takes no switch in quotes.
std::wstring quoted_word(const std::wstring& word) {
  if (!word.empty() && word.find_first_of(L" \t\n\v\"*?") == word.npos) return word;
  std::wstring text = L"\"";
  size_t backslashes = 0;
  for (const wchar_t letter : word) {
    if (letter == L'"') text.append(backslashes + 1, L'\\');
    backslashes = letter == L'\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, L'\\') + L'"';
}

std::wstring command_line_of(const ProcessStart& start) {
  std::wstring line = quoted_word(start.program.native());
  for (const std::string& argument : start.arguments) line += L' ' + quoted_word(widen(argument));
  return line;
}

/// Says which handles a new process inherits. Without that it would get all that the application has marked.
class Inheritance {
 public:
  explicit Inheritance(const std::array<HANDLE, 3>& streams) {
    for (HANDLE stream : streams) {
      SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
      if (std::ranges::count(handles_, stream) == 0) handles_.push_back(stream);
    }
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    list_.resize(size);
    if (!InitializeProcThreadAttributeList(list(), 1, 0, &size) ||
        !UpdateProcThreadAttribute(list(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles_.data(),
                                   handles_.size() * sizeof(HANDLE), nullptr, nullptr))
      throw_last_error("cannot list the handles for a new process");
  }
  Inheritance(const Inheritance&) = delete;
  ~Inheritance() { DeleteProcThreadAttributeList(list()); }

  LPPROC_THREAD_ATTRIBUTE_LIST list() { return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list_.data()); }

 private:
  std::vector<HANDLE> handles_;
  Bytes list_;
};

SystemHandle new_job() {
  SystemHandle job(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

}  // namespace

Process::Process(ProcessStart start) : job_(start.isolated ? new_job() : SystemHandle()) {
  start.program.make_preferred();
  Inheritance inheritance(start.streams);
  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                         .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                                         .hStdInput = start.streams[0],
                                         .hStdOutput = start.streams[1],
                                         .hStdError = start.streams[2]},
                         .lpAttributeList = inheritance.list()};
  const DWORD flags = (start.isolated ? DETACHED_PROCESS : 0) | CREATE_SUSPENDED |
                      CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
  const std::string complaint = "cannot start " + start.program.string();
  std::wstring line = command_line_of(start);
  PROCESS_INFORMATION made{};
  if (!CreateProcessW(start.program.c_str(), line.data(), nullptr, nullptr, /*bInheritHandles=*/TRUE, flags,
                      start.environment.empty() ? nullptr : start.environment.data(),
                      start.working_folder.empty() ? nullptr : start.working_folder.c_str(),
                      &startup.StartupInfo, &made))
    throw_last_error(complaint);
  process_ = SystemHandle(made.hProcess);
  const SystemHandle thread(made.hThread);
  // Some sandboxes allow no job within their own. The process is of use even so.
  if (job_) AssignProcessToJobObject(job_.get(), handle());
  ResumeThread(thread.get());
}

void Process::stop() const {
  TerminateJobObject(job_.get(), ERROR_PROCESS_ABORTED);
  TerminateProcess(handle(), ERROR_PROCESS_ABORTED);
  WaitForSingleObject(handle(), INFINITE);
}

}  // namespace weft
