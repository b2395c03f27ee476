#include "relay.h"

#include <algorithm>

#include "protocol/messages.h"
#include "support/environment.h"
#include "support/process/helper_process.h"

namespace weft {
namespace {

/// Returns the folder in which Wine keeps a symbolic link for each drive, named like "c:".
std::string drives_folder() {
  const std::string home = environment_variable("HOME").value_or("");
  return environment_variable("WINEPREFIX").value_or(home + "/.wine") + "/dosdevices/";
}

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

Reply ask(HelperProcess& compiler, const Request& request) {
  constexpr auto never = HelperProcess::Deadline::max();
  compiler.send(encode(encode(for_linux(request))), never);
  auto reply =
      decode<Reply>(compiler.receive(decode<uint64_t>(compiler.receive(sizeof(uint64_t), never)), never));
  for (Dependency& dependency : reply.dependencies) dependency.path = to_windows(dependency.path);
  return reply;
}

void relay(HelperProcess compiler, const WindowsStreams& streams) {
  for (Bytes size(sizeof(uint64_t)); streams.read(size.data(), size.size());) {
    Bytes request(decode<uint64_t>(size));
    if (!streams.read(request.data(), request.size())) return;
    const Bytes reply = encode(encode(ask(compiler, decode<Request>(request))));
    if (!streams.write(reply.data(), reply.size())) return;
  }
}

}  // namespace
}  // namespace weft

int relay_requests(int argc, char** argv, WindowsStreams streams) try {
  weft::relay({argv[0], weft::program_arguments(argc, argv)}, streams);
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  const std::string_view message = error.what();
  streams.write_error(message.data(), message.size());
  return EXIT_FAILURE;
}
