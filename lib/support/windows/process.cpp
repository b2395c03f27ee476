#include "support/windows/process.h"

#include <algorithm>

#include "support/files.h"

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

/// The attributes of a new process: the only handles that it inherits, and its job, if any.
///
/// The process is in the job from its creation. If it joined later, it would stay suspended for ever when the
/// application exits while another thread is starting it.
class Attributes {
 public:
  Attributes(const std::array<HANDLE, 3>& streams, HANDLE job) : job_(job) {
    for (HANDLE stream : streams) {
      SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
      if (std::ranges::count(handles_, stream) == 0) handles_.push_back(stream);
    }
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 2, 0, &size);
    list_.resize(size);
    const auto add = [&](DWORD_PTR attribute, HANDLE* values, size_t count) {
      return UpdateProcThreadAttribute(list(), 0, attribute, values, count * sizeof(HANDLE), nullptr,
                                       nullptr);
    };
    if (!InitializeProcThreadAttributeList(list(), 2, 0, &size) ||
        !add(PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles_.data(), handles_.size()) ||
        (job != nullptr && !add(PROC_THREAD_ATTRIBUTE_JOB_LIST, &job_, 1)))
      throw_last_error("cannot set the attributes of a new process");
  }
  Attributes(const Attributes&) = delete;
  ~Attributes() { DeleteProcThreadAttributeList(list()); }

  LPPROC_THREAD_ATTRIBUTE_LIST list() { return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list_.data()); }

 private:
  HANDLE job_;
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
  const DWORD flags =
      (start.isolated ? DETACHED_PROCESS : 0) | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
  const std::string error_message = "cannot start " + to_utf8(start.program);
  PROCESS_INFORMATION created{};
  DWORD error = 0;
  const auto create_in = [&](HANDLE job) {
    Attributes attributes(start.streams, job);
    STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                           .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                                           .hStdInput = start.streams[0],
                                           .hStdOutput = start.streams[1],
                                           .hStdError = start.streams[2]},
                           .lpAttributeList = attributes.list()};
    std::wstring line = command_line_of(start);
    const bool is_created =
        CreateProcessW(start.program.c_str(), line.data(), nullptr, nullptr, /*bInheritHandles=*/TRUE, flags,
                       start.environment.empty() ? nullptr : start.environment.data(),
                       start.working_folder.empty() ? nullptr : start.working_folder.c_str(),
                       &startup.StartupInfo, &created) != 0;
    error = GetLastError();
    return is_created;
  };
  // Some sandboxes forbid nested jobs, and the process works without one.
  if ((!job_ || !create_in(job_.get())) && !create_in(nullptr)) {
    SetLastError(error);
    throw_last_error(error_message);
  }
  process_ = SystemHandle(created.hProcess);
  CloseHandle(created.hThread);
}

void Process::stop() const {
  TerminateJobObject(job_.get(), ERROR_PROCESS_ABORTED);
  TerminateProcess(handle(), ERROR_PROCESS_ABORTED);
  WaitForSingleObject(handle(), INFINITE);
}

}  // namespace weft
