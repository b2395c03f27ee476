#include "support/environment.h"

#include <cstdlib>

#include "support/windows/win32.h"

// This must come after windows.h.
#include <shellapi.h>

namespace weft {

// getenv is not used: it reads the C runtime's copy of the environment, which misses changes made through
// another C runtime.
std::optional<std::string> environment_variable(const std::string& name) {
  const std::wstring wide_name = widen(name);
  const DWORD size = GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0);
  if (size == 0) return std::nullopt;
  std::wstring value(size, L'\0');
  GetEnvironmentVariableW(wide_name.c_str(), value.data(), size);
  return narrow(value.substr(0, value.find(L'\0')));
}

void set_environment_variable(const std::string& name, const std::string& value) {
  _wputenv_s(widen(name).c_str(), widen(value).c_str());
}

std::vector<std::string> program_arguments(int argc, char** /*argv*/) {
  wchar_t** argv = CommandLineToArgvW(GetCommandLineW(), &argc);
  if (argv == nullptr) throw_last_error("cannot read the command line");
  std::vector<std::string> arguments;
  for (int i = 1; i < argc; ++i) arguments.push_back(narrow(argv[i]));
  LocalFree(argv);
  return arguments;
}

std::string text_from_application(std::string text) {
  if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text.data(), text.size(), nullptr, 0) != 0)
    return text;
  return narrow(widen(text, CP_ACP));
}

}  // namespace weft
