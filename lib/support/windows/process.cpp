#include "support/windows/process.h"

#include <algorithm>

namespace weft {
namespace {

/// Quotes an argument for CommandLineToArgvW, where backslashes are doubled only before a quote. Quotes are
/// added only if needed, because cmd.exe does not recognise quoted switches.
std::wstring quoted_argument(const std::wstring& argument) {
  if (!argument.empty() && argument.find_first_of(L" \t\n\v\"*?") == argument.npos) return argument;
  std::wstring text = L"\"";
  size_t backslashes = 0;
  for (const wchar_t character : argument) {
    if (character == L'"') text.append(backslashes + 1, L'\\');
    backslashes = character == L'\\' ? backslashes + 1 : 0;
    text += character;
  }
  return text.append(backslashes, L'\\') + L'"';
}

std::wstring command_line_of(const ProcessStart& start) {
  std::wstring line = quoted_argument(start.program.native());
  for (const std::string& argument : start.arguments) line += L' ' + quoted_argument(widen(argument));
  return line;
}

/// The attribute list that limits which handles a new process inherits. Without it, the process would get
/// every inheritable handle of the application.
class InheritedHandles {
 public:
  explicit InheritedHandles(const std::array<HANDLE, 3>& streams) {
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
      throw_last_error("cannot set the handles that a new process inherits");
  }
  InheritedHandles(const InheritedHandles&) = delete;
  ~InheritedHandles() { DeleteProcThreadAttributeList(list()); }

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
  InheritedHandles inherited(start.streams);
  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                         .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                                         .hStdInput = start.streams[0],
                                         .hStdOutput = start.streams[1],
                                         .hStdError = start.streams[2]},
                         .lpAttributeList = inherited.list()};
  const DWORD flags = (start.isolated ? DETACHED_PROCESS : 0) | CREATE_SUSPENDED |
                      CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
  const std::string error_message = "cannot start " + start.program.string();
  std::wstring line = command_line_of(start);
  PROCESS_INFORMATION created{};
  if (!CreateProcessW(start.program.c_str(), line.data(), nullptr, nullptr, /*bInheritHandles=*/TRUE, flags,
                      start.environment.empty() ? nullptr : start.environment.data(),
                      start.working_folder.empty() ? nullptr : start.working_folder.c_str(),
                      &startup.StartupInfo, &created))
    throw_last_error(error_message);
  process_ = SystemHandle(created.hProcess);
  const SystemHandle thread(created.hThread);
  // Failure is ignored: some sandboxes forbid nested jobs, and the process works without one.
  if (job_) AssignProcessToJobObject(job_.get(), handle());
  ResumeThread(thread.get());
}

void Process::stop() const {
  TerminateJobObject(job_.get(), ERROR_PROCESS_ABORTED);
  TerminateProcess(handle(), ERROR_PROCESS_ABORTED);
  WaitForSingleObject(handle(), INFINITE);
}

}  // namespace weft
