// A fake weft-compile. The first instance for a FAKE_COMPILER_FOLDER shows the behaviour that FAKE_COMPILER
// names, and later ones forward requests to the real compiler. Each appends its behaviour to the file
// `started` in that folder, and locks the folder while it runs.
#include <fstream>
#include <iostream>
#include <thread>

#include "harness/programs.h"
#include "protocol/wire.h"
#include "support/environment.h"
#include "support/folder_lock.h"
#include "support/process/helper_process.h"
#include "support/process/helper_side.h"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

void forward_requests(ParentChannel& parent, const std::vector<std::string>& arguments, size_t requests) {
  HelperProcess compiler(built_program("bin/weft-compile"), arguments);
  constexpr auto never = HelperProcess::Deadline::max();
  for (std::optional<Bytes> size; requests > 0 && (size = parent.receive(8, 2min)); --requests) {
    compiler.send(encode(parent.receive(decode<uint64_t>(*size), 2min).value()), never);
    parent.send(encode(compiler.receive(decode<uint64_t>(compiler.receive(8, never)), never)));
  }
}

size_t recurse(size_t depth) { return depth == SIZE_MAX ? 0 : recurse(depth + 1) + 1; }

void behave(ParentChannel& parent, const std::vector<std::string>& arguments) {
  const std::filesystem::path folder = from_utf8(environment_variable("FAKE_COMPILER_FOLDER").value());
  const std::string behaviour =
      exists(folder / "started") ? "work" : environment_variable("FAKE_COMPILER").value();
  std::ofstream(folder / "started", std::ios::app) << behaviour << '\n';
  const FolderLock lock(folder);
  std::cout << "fake compiler output" << std::endl;  // NOLINT(performance-avoid-endl): a crash would lose it.

  if (behaviour == "work") forward_requests(parent, arguments, SIZE_MAX);
  if (behaviour == "answer_once") forward_requests(parent, arguments, 1);
  if (behaviour == "crash") *reinterpret_cast<volatile int*>(8) = 0;
  if (behaviour == "recurse") recurse(0);
  if (behaviour == "hang") std::this_thread::sleep_for(100s);
  if (behaviour == "garbage") {
    parent.send(encode(std::string("junk")));
    parent.receive(1 << 20, 2min);
  }
}

}  // namespace
}  // namespace weft::test

int main(int argc, char** argv) try {
  weft::report_crashes();
  weft::ParentChannel parent;
  const std::vector<std::string> arguments = weft::program_arguments(argc, argv);
  if (arguments.at(0) != "--short-timeout")
    weft::test::behave(parent, arguments);
  else if (!parent.receive(1, std::chrono::milliseconds(100)))
    parent.send(weft::bytes_of("timeout\n"));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
