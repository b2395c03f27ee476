// A fake program of the conformance suite. Each test's name selects its behaviour.
#include <iostream>
#include <thread>

#include "harness/programs.h"
#include "support/environment.h"
#include "support/folder_lock.h"

int main(int argc, char** argv) try {
  using namespace weft;
  const std::vector<std::string> arguments = program_arguments(argc, argv);
  const std::string& name = arguments.at(arguments.size() - 1);
  if (name == "--list") {
    std::cout << "\tpass\n\tfail\n\tcrash\n\thang\n\thog\n";
    return 0;
  }
  const FolderLock while_alive(".");
  test::write_text("first argument", arguments[0]);
  if (name == "fail") throw std::runtime_error("as asked");
  if (name == "crash") *reinterpret_cast<volatile int*>(8) = 0;
  [[maybe_unused]] const std::string memory(name == "hog" ? 256 << 20 : 0, 'x');
  if (name == "hang" || name == "hog") std::this_thread::sleep_for(std::chrono::seconds(100));
  test::write_text(from_utf8(environment_variable("CL_CONFORMANCE_RESULTS_FILENAME").value()),
                   R"("results": {"pass": "pass"})");
  return 0;
} catch (const std::exception& error) {
  std::cout << "ERROR: " << error.what() << '\n';
  return 1;
}
