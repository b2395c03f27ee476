// Stands in for weft-compile. The first to start in FAKE_COMPILER_FOLDER does what FAKE_COMPILER names, and
// the rest pass requests on to the real one. Each notes what it does in the file `started`, and locks the
// folder while it lives.
#include <fstream>
#include <iostream>
#include <thread>

#include "harness/programs.h"
#include "protocol/wire.h"
#include "support/environment.h"
#include "support/folder_lock.h"
#include "support/helper_side.h"
#include "support/process/helper_process.h"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

void pass_on(ParentChannel& parent, const std::vector<std::string>& arguments, size_t requests) {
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
  std::cout << "I feel faint" << std::endl;  // NOLINT(performance-avoid-endl): a crash would lose it.

  if (behaviour == "work") pass_on(parent, arguments, SIZE_MAX);
  if (behaviour == "answer_once") pass_on(parent, arguments, 1);
  if (behaviour == "crash") *reinterpret_cast<volatile int*>(8) = 0;
  if (behaviour == "recurse") recurse(0);
  if (behaviour == "hang") std::this_thread::sleep_for(100s);
  if (behaviour == "babble") {
    parent.send(encode(std::string("junk")));
    parent.receive(1 << 20, 2min);
  }
}

}  // namespace
}  // namespace weft::test

int main(int count, char** words) try {
  weft::report_crashes();
  weft::ParentChannel parent;
  const std::vector<std::string> arguments = weft::program_arguments(count, words);
  if (arguments.at(0) != "--impatient")
    weft::test::behave(parent, arguments);
  else if (!parent.receive(1, std::chrono::milliseconds(100)))
    parent.send(weft::bytes_of("bored\n"));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
