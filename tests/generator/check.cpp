#include "check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>

#include "evaluator.h"
#include "harness/session.h"
#include "protocol/binary.h"

namespace weft::generator {
namespace {

constexpr unsigned seconds_allowed = 120;
/// Keeps verdicts apart from the exit codes of a process that fails in some other way.
constexpr int first_exit_code = 64;

using Contents = std::vector<std::vector<uint8_t>>;

class Check {
 public:
  explicit Check(const Program& program) : program_(program) {}

  Verdict run() {
    std::vector<Contents> expected;
    expected.reserve(program_.launches.size());
    for (const Launch& launch : program_.launches) expected.push_back(evaluate(program_, launch));
    const test::BuildResult built = session_.try_build(program_.source(), program_.options);
    if (built.status != CL_SUCCESS) {
      fmt::print("{}\n", built.log);
      return Verdict::refused;
    }
    const test::Kernel kernel = test::Session::kernel(built.program, "generated");
    for (size_t i = 0; i < expected.size(); ++i)
      if (!matches(kernel, program_.launches[i], expected[i])) return Verdict::mismatch;

    const auto variants = decode_binary(test::Session::binary_of(built.program)).variants;
    const auto is_wide = [](const auto& variant) { return variant.code.gang_width > 1; };
    return !variants.empty() && std::ranges::all_of(variants, is_wide) ? Verdict::vectorized
                                                                       : Verdict::not_vectorized;
  }

 private:
  /// Returns a buffer for each array that is one.
  std::vector<test::Memory> set_arguments(cl_kernel kernel, const Launch& launch) const {
    std::vector<test::Memory> buffers;
    cl_uint index = 0;
    for (const Array& array : program_.arrays) {
      const test::Memory& buffer =
          buffers.emplace_back(array.initial.empty() ? test::Memory() : session_.buffer_of(array.initial));
      if (buffer) test::check(clSetKernelArg(kernel, index++, sizeof(cl_mem), buffer.address()));
      if (array.kind == Array::local_argument)
        test::check(clSetKernelArg(kernel, index++, array.bytes, nullptr));
    }
    for (const int32_t& argument : launch.arguments)
      test::check(clSetKernelArg(kernel, index++, sizeof argument, &argument));
    return buffers;
  }

  bool matches(cl_kernel kernel, const Launch& launch, const Contents& expected) const {
    const std::vector<test::Memory> buffers = set_arguments(kernel, launch);
    const auto sizes = [&](const std::array<uint64_t, 3>& all) {
      return std::vector<size_t>(all.begin(), all.begin() + launch.dimensions);
    };
    const test::Range range{sizes(launch.global), sizes(launch.local), sizes(launch.offset)};
    fmt::print("global size {}, local size {}, offset {}, arguments {}\n", range.global, range.local,
               range.offset, launch.arguments);
    std::fflush(stdout);
    session_.explain(session_.try_run(kernel, range), "the launch");

    for (size_t i = 0; i < buffers.size(); ++i) {
      if (!buffers[i]) continue;
      const std::vector<uint8_t> found = session_.read<uint8_t>(buffers[i]);
      const auto [wrong, right] = std::ranges::mismatch(found, expected[i]);
      if (wrong == found.end()) continue;
      fmt::print("byte {} of {} is {}, not {}\n", wrong - found.begin(), program_.arrays[i].name, *wrong,
                 *right);
      return false;
    }
    return true;
  }

  const Program& program_;
  test::Session session_;
};

Verdict check_in_this_process(const Program& program, const Settings& settings) try {
  if (!settings.gang_width.empty()) setenv("WEFT_GANG_WIDTH", settings.gang_width.c_str(), /*overwrite=*/1);
  if (!settings.instruction_set.empty())
    setenv("WEFT_MAX_ISA", settings.instruction_set.c_str(), /*overwrite=*/1);
  alarm(seconds_allowed);
  return Check(program).run();
} catch (const Undefined& error) {
  fmt::print("{}\n", error.what());
  return Verdict::undefined;
} catch (const test::CallFailed& error) {
  fmt::print("{}\n", error.what());
  return Verdict::launch_failed;
}

/// Labels stay, since the evaluator may still jump to them.
Program without(Program program, const std::vector<size_t>& part) {
  for (const size_t step : part) program.steps[step] = {.label = program.steps[step].label};
  return program;
}

}  // namespace

const char* describe(Verdict verdict) {
  switch (verdict) {
    case Verdict::vectorized: return "right";
    case Verdict::not_vectorized: return "right, but not vectorised";
    case Verdict::undefined: return "the generator wrote an undefined program";
    case Verdict::refused: return "the build failed";
    case Verdict::launch_failed: return "a launch failed";
    case Verdict::mismatch: return "a wrong result";
    case Verdict::crash: return "a crash";
    case Verdict::hang: return "a time-out";
  }
  return "";
}

Verdict check(const Program& program, const Settings& settings, bool explain) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child == 0) {
    if (!explain && !std::freopen("/dev/null", "w", stdout)) std::abort();
    const Verdict verdict = check_in_this_process(program, settings);
    std::fflush(stdout);
    _exit(first_exit_code + static_cast<int>(verdict));
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) >= first_exit_code)
    return static_cast<Verdict>(WEXITSTATUS(status) - first_exit_code);
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? Verdict::hang : Verdict::crash;
}

Program shrink(Program program, const Settings& settings, Verdict verdict) {
  const auto adopt = [&](Program smaller) {
    const bool same = check(smaller, settings, false) == verdict;
    if (same) program = std::move(smaller);
    return same;
  };
  for (const Launch& launch : std::vector(program.launches)) {
    Program smaller = program;
    smaller.launches = {launch};
    if (adopt(std::move(smaller))) break;
  }
  const std::vector<std::vector<size_t>> parts(program.optional_parts.rbegin(),
                                               program.optional_parts.rend());
  for (bool shrunk = true; std::exchange(shrunk, false);) {
    for (const std::vector<size_t>& part : parts) {
      const bool present =
          std::ranges::any_of(part, [&](size_t step) { return !program.steps[step].text.empty(); });
      shrunk |= present && adopt(without(program, part));
    }
  }
  return program;
}

}  // namespace weft::generator
