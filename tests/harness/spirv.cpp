#include "harness/spirv.h"

#include "harness/programs.h"
#include "support/environment.h"

namespace weft::test {
namespace {

/// A shell command that fails if the module decorates an undefined id. llvm-spirv can leave a decoration on
/// an id that it has replaced, which changes the module's meaning.
constexpr const char* find_stray_decoration = R"(spirv-dis --raw-id program.spv | awk '
    $1 == "OpDecorate" { decorated[$2] }
    $2 == "=" { defined[$1] }
    END { for (id in decorated) if (!(id in defined)) { print id " is decorated, but not defined"; exit 1 } }')";

}  // namespace

std::optional<std::string> translated(const std::string& source, const std::string& options) {
  const std::optional<std::string> level = environment_variable("WEFT_TEST_SPIRV");
  if (!level) return std::nullopt;
  const TestFolder folder;
  write_text(folder.path() / "program.cl", source);
  const std::string script =
      "clang-15 -cl-std=CL1.2 -target " + std::string(sizeof(void*) == 4 ? "spir" : "spir64") + " " + *level +
      " -w -fno-strict-aliasing -fno-vectorize -fno-slp-vectorize -fno-discard-value-names -Xclang "
      "-no-enable-noundef-analysis " +
      options +
      " -emit-llvm -c program.cl && llvm-spirv-15 "
      "--spirv-ext=+SPV_KHR_no_integer_wrap_decoration,+SPV_KHR_expect_assume,+SPV_KHR_linkonce_odr"
      " program.bc && " +
      find_stray_decoration;
  const ProcessCommand command{.program = "/bin/sh",
                               .arguments = {"-c", script},
                               .working_folder = folder.path(),
                               .output = folder.path() / "log"};
  const ChildResult result = run_child(command, {std::chrono::minutes(5), UINT64_MAX});
  if (result.end != ChildEnd::exited || result.exit_code != 0)
    throw Untranslatable("cannot translate the source to SPIR-V: " +
                         read_text(command.output).substr(0, 300));
  return read_text(folder.path() / "program.spv");
}

}  // namespace weft::test
