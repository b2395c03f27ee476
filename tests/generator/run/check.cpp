#include "check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>

#include "evaluate/evaluator.h"
#include "guarded_memory.h"
#include "harness/denormals.h"
#include "harness/session.h"
#include "harness/spirv.h"

namespace weft::generator {
namespace {

/// The buffers of one launch. Each has its own guarded allocation, which ends at the last element that the
/// kernel accesses.
class Buffers {
 public:
  Buffers(const test::Session& session, const Program& program, const Launch& launch, const Outcome& expected)
      : session_(session), arrays_(program.arrays), expected_(expected.buffers), buffers_(arrays_.size()) {
    for (size_t i = 0; i < arrays_.size(); ++i) {
      const Array& array = arrays_[i];
      if (!array.is_buffer()) continue;
      buffers_[i] = launch.overlapping && array.overlaps >= 0
                        ? part_of(array.overlaps, array.origin)
                        : new_buffer(array, expected_[i].size(), launch.guard_at_end);
    }
  }

  const test::Memory& operator[](size_t array) const { return buffers_[array]; }

  /// Compares the buffers with the evaluator's results, and prints the first difference.
  bool are_as_expected() const {
    for (size_t i = 0; i < arrays_.size(); ++i) {
      if (expected_[i].empty() || arrays_[i].kind == Array::scratch || arrays_[i].starts_uninitialized)
        continue;
      // Only the first 4 KiB of a large buffer's padding are compared.
      Contents right = expected_[i];
      right.resize(std::clamp(arrays_[i].padded, right.size(), right.size() + 4096));
      Contents found(right.size());
      test::check(test::Session::wait(session_.read_async(buffers_[i], found)), "reading a buffer");
      const auto [wrong, instead] = std::ranges::mismatch(found, right);
      if (wrong == found.end()) continue;
      fmt::print("byte {} of buffer {} is {}, but the evaluator expects {}\n", wrong - found.begin(),
                 arrays_[i].name, *wrong, *instead);
      return false;
    }
    if (std::ranges::all_of(memory_, &GuardedMemory::is_margin_intact)) return true;
    fmt::print("the kernel wrote to memory just outside a buffer\n");
    return false;
  }

 private:
  test::Memory new_buffer(const Array& array, size_t bytes, bool guard_at_end) {
    if (array.starts_uninitialized)
      return test::Memory(test::create(clCreateBuffer, session_.context(), 0, bytes, nullptr));
    const std::span<uint8_t> memory =
        memory_.emplace_back(std::max(bytes, array.padded), guard_at_end).bytes();
    Contents initial;
    append_initial_contents(array, bytes, initial);
    std::ranges::copy(initial, memory.begin());
    return test::Memory(
        test::create(clCreateBuffer, session_.context(), CL_MEM_USE_HOST_PTR, memory.size(), memory.data()));
  }

  test::Memory part_of(int array, size_t origin) const {
    if (origin == 0) return buffers_[array];
    const cl_buffer_region region{origin, expected_[array].size() - origin};
    return test::Memory(
        test::create(clCreateSubBuffer, buffers_[array], 0, CL_BUFFER_CREATE_TYPE_REGION, &region));
  }

  const test::Session& session_;
  const std::vector<Array>& arrays_;
  const std::vector<Contents>& expected_;
  std::deque<GuardedMemory> memory_;
  std::vector<test::Memory> buffers_;
};

class Check {
 public:
  Check(const Program& program, bool through_binary) : program_(program), through_binary_(through_binary) {}

  Verdict run() {
    test::BuildResult built = session_.try_build(program_.source(), program_.options);
    if (built.status != CL_SUCCESS) {
      fmt::print("{}\n", built.log);
      return Verdict::build_failed;
    }
    // Run the first of several launches before saving the binary. The binary then holds native code for that
    // launch, and the others must be compiled from its IR.
    const std::vector<Launch>& launches = program_.launches;
    Verdict verdict = Verdict::correct;
    if (through_binary_ && launches.size() > 1) verdict = run_and_compare(built.program, launches[0]);
    if (through_binary_) built.program = session_.build_binary(test::Session::binary_of(built.program));
    for (const Launch& launch : launches)
      if (verdict == Verdict::correct) verdict = run_and_compare(built.program, launch);
    return verdict;
  }

 private:
  /// Queries the local size and the sub-group size that the driver will choose, and stores them in `launch`.
  void query_group_sizes(cl_kernel kernel, const test::Range& range, Launch& launch) const {
    std::array<size_t, 3> local{1, 1, 1};
    std::ranges::copy(launch.local, local.begin());
    if (launch.null_local_size && program_.observes_groups) {
      using Suggest =
          cl_int(CL_API_CALL*)(cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t*, size_t*);
      const auto suggest = reinterpret_cast<Suggest>(clGetExtensionFunctionAddressForPlatform(
          test::weft_platform(), "clGetKernelSuggestedLocalWorkSizeKHR"));
      session_.explain(suggest(session_.queue(), kernel, launch.dimensions, range.offset.data(),
                               range.global.data(), local.data()),
                       "clGetKernelSuggestedLocalWorkSizeKHR");
      std::ranges::copy(local, launch.local.begin());
    }
    if (program_.uses_sub_groups) {
      launch.sub_group_size =
          test::info<size_t>(clGetKernelSubGroupInfo, kernel, session_.device(),
                             CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof local, local.data());
    }
  }

  void set_arguments(cl_kernel kernel, const Launch& launch, const Buffers* buffers) const {
    cl_uint index = 0;
    for (size_t i = 0; i < program_.arrays.size(); ++i) {
      const Array& array = program_.arrays[i];
      if (array.is_buffer())
        test::check(
            clSetKernelArg(kernel, index++, sizeof(cl_mem), buffers ? (*buffers)[i].address() : nullptr));
      if (array.kind == Array::local_argument)
        test::check(clSetKernelArg(kernel, index++, array.bytes, nullptr));
    }
    for (const int32_t& argument : launch.arguments)
      test::check(clSetKernelArg(kernel, index++, sizeof argument, &argument));
  }

  Verdict run_and_compare(cl_program built, Launch launch) {
    const auto sizes = [&](const std::array<uint64_t, 3>& all) {
      return std::vector<size_t>(all.begin(), all.begin() + launch.dimensions);
    };
    test::Range range{sizes(launch.global), sizes(launch.local), sizes(launch.offset)};
    if (launch.null_local_size) range.local.clear();
    fmt::print("global size {}, local size {}, offset {}, arguments {}{}\n", range.global, range.local,
               range.offset, launch.arguments, launch.overlapping ? ", overlapping buffers" : "");
    std::fflush(stdout);

    const test::Kernel kernel = test::Session::kernel(built, "generated");
    set_arguments(kernel, launch, nullptr);
    query_group_sizes(kernel, range, launch);
    if (launch != evaluated_) expected_ = evaluate(program_, launch);
    evaluated_ = launch;
    if (!expected_.first_fault.empty() && !program_.has_planted_fault)
      throw UndefinedBehavior(expected_.first_fault);
    if (expected_.saw_float_denormal && !test::keeps_float_denormals(session_.device()))
      return Verdict::correct;

    const Buffers buffers(session_, program_, launch, expected_);
    set_arguments(kernel, launch, &buffers);
    if (const std::string& fault = expected_.first_fault; !fault.empty()) {
      fmt::print("planted: {}\n", fault);
      const char* kind = fault.find("data race") != fault.npos ? "data race" : "uninitialised";
      // Unlike a wait for the event, clFinish leaves the launch's own reason as the last.
      const test::Event launched = session_.launch(kernel, range);
      clFinish(session_.queue());
      const bool has_reason = session_.last_reason().find(kind) != fault.npos;
      // A failure that nobody has waited for would be reported by the next launch's wait.
      const bool has_failed = test::Session::wait(launched) != CL_COMPLETE;
      return has_reason && has_failed ? Verdict::correct : Verdict::missed_fault;
    }
    session_.explain(session_.try_run(kernel, range), "the launch");
    return buffers.are_as_expected() ? Verdict::correct : Verdict::mismatch;
  }

  const Program& program_;
  bool through_binary_;
  test::Session session_;
  std::optional<Launch> evaluated_;
  Outcome expected_;
};

}  // namespace

Verdict check_in_this_process(const Recipe& recipe) try {
  return Check(recipe.program(), /*through_binary=*/recipe.seed % 4 == 0).run();
} catch (const UndefinedBehavior& error) {
  fmt::print("{}\n", error.what());
  return Verdict::undefined;
} catch (const test::Untranslatable& error) {
  fmt::print("{}\n", error.what());
  return Verdict::untranslatable;
} catch (const test::CallFailed& error) {
  fmt::print("{}\n", error.what());
  return Verdict::launch_failed;
}

}  // namespace weft::generator
