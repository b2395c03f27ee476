// Relays the driver's requests to a compiler for Linux. Wine's pipes are not Linux's, so the two are
// connected by loopback sockets.
#include <algorithm>

#include "protocol/messages.h"
#include "support/environment.h"
#include "support/process/helper_side.h"
#include "support/text.h"
#include "support/windows/win32.h"

// This must come after windows.h.
#include <winsock2.h>

namespace weft {
namespace {

/// Returns the folder in which Wine keeps a symbolic link for each drive, named like "c:".
std::string drives_folder() { return environment_variable("WINEPREFIX").value_or("") + "/dosdevices/"; }

std::string to_linux(std::string path) {
  std::ranges::replace(path, '\\', '/');
  if (path.size() < 2 || path[1] != ':') return path;
  path[0] = static_cast<char>(std::tolower(path[0]));
  return drives_folder() + path;
}

/// Wine maps drive Z: to the Linux root folder.
std::string to_windows(const std::string& path) {
  const std::string drives = drives_folder();
  return path.starts_with(drives) ? path.substr(drives.size()) : "z:" + path;
}

Request for_linux(Request request) {
  if (auto* compiling = std::get_if<CompileRequest>(&request)) {
    for (std::string& folder : compiling->options.include_folders) folder = to_linux(folder);
    compiling->working_folder = to_linux(compiling->working_folder);
  } else if (auto* generating = std::get_if<GenerateRequest>(&request)) {
    generating->dump_folder = to_linux(generating->dump_folder);
  }
  return request;
}

/// Starts a Linux program, and does not wait for it.
void spawn(const std::vector<std::string>& words) {
  std::vector<const char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), &std::string::c_str);
  void* function = reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"ntdll"), "__wine_unix_spawnvp"));
  if (function == nullptr ||
      reinterpret_cast<LONG(WINAPI*)(const char**, int)>(function)(pointers.data(), /*wait=*/0) != 0)
    give_up("this weft-compile.exe needs Wine and Bash\n");
}

/// Returns up to `size` bytes, or none if the connection has ended.
Bytes receive_from(SOCKET socket, size_t size) {
  Bytes bytes(size);
  bytes.resize(std::max(0, recv(socket, reinterpret_cast<char*>(bytes.data()), size, 0)));
  return bytes;
}

class LinuxCompiler {
 public:
  explicit LinuxCompiler(std::vector<std::string> words) {
    WSADATA unused;
    WSAStartup(MAKEWORD(2, 2), &unused);
    const SOCKET listener = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{.sin_family = AF_INET};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* name = reinterpret_cast<sockaddr*>(&address);
    int size = sizeof address;
    if (bind(listener, name, size) != 0 || listen(listener, 2) != 0 ||
        getsockname(listener, name, &size) != 0)
      throw_last_error("cannot listen on the loopback interface");

    const std::string port = concat("/dev/tcp/127.0.0.1/", ntohs(address.sin_port));
    words.insert(words.begin(),
                 {"bash", "-c", concat(R"(exec "$0" "$@" <>)", port, " >&0 2>", port), WEFT_HOST_COMPILER});
    spawn(words);
    messages_ = accept(listener, nullptr, nullptr);
    errors_ = accept(listener, nullptr, nullptr);
    closesocket(listener);
    // The compiler notices a reset even while it is busy.
    const linger reset{.l_onoff = 1};
    setsockopt(messages_, SOL_SOCKET, SO_LINGER, reinterpret_cast<const char*>(&reset), sizeof reset);
  }

  Reply ask(const Request& request) const {
    const Bytes message = encode(encode(for_linux(request)));
    send(messages_, reinterpret_cast<const char*>(message.data()), message.size(), 0);
    auto reply = decode<Reply>(receive(decode<uint64_t>(receive(sizeof(uint64_t)))));
    for (Dependency& dependency : reply.dependencies) dependency.path = to_windows(dependency.path);
    return reply;
  }

 private:
  /// If the compiler has ended, this process ends too, with the compiler's message.
  Bytes receive(size_t size) const {
    Bytes bytes;
    while (bytes.size() < size) {
      const Bytes part = receive_from(messages_, size - bytes.size());
      if (part.empty()) give_up(text_of(receive_from(errors_, max_transfer_bytes)));
      bytes.insert(bytes.end(), part.begin(), part.end());
    }
    return bytes;
  }

  SOCKET messages_;
  SOCKET errors_;
};

void relay(const LinuxCompiler& compiler) {
  constexpr std::chrono::seconds idle_time(25);  // Less than the compiler's own.
  ParentChannel driver;
  while (const std::optional<Bytes> size = driver.receive(sizeof(uint64_t), idle_time)) {
    const std::optional<Bytes> request = driver.receive(decode<uint64_t>(*size), idle_time);
    if (!request || !driver.send(encode(encode(compiler.ask(decode<Request>(*request)))))) return;
  }
}

}  // namespace
}  // namespace weft

int main(int count, char** words) try {
  weft::relay(weft::LinuxCompiler(weft::program_arguments(count, words)));
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  weft::give_up(error.what());
}
