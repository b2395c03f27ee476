#include "cpu/launch.h"

#include "cpu/checker/thread_checker.h"
#include "cpu/cpu_kernel.h"
#include "cpu/duel.h"
#include "cpu/start_workers.h"
#include "cpu/workspace.h"
#include "protocol/printf.h"
#include "runtime/device/discovery.h"
#include "runtime/device/output.h"
#include "runtime/programs/background.h"
#include "runtime/programs/executable.h"
#include "runtime/programs/nd_range.h"
#include "support/float_mode.h"
#include "support/threads.h"
#include "target/host.h"

namespace weft {
namespace {

/// About the time that it takes to wake another thread and to learn that it has finished.
constexpr double hand_off_nanoseconds = 20'000;
/// The most IR instructions that a launch may execute inside the enqueue call. As scalar code they take a few
/// milliseconds at worst.
constexpr double most_instructions_in_enqueue = 4e6;
/// The least work that a thread takes at a time, so that the atomic operation which claims it is negligible.
constexpr double least_piece_nanoseconds = 2'000;

/// The stack that a kernel may use on any application thread, and on one of oneTBB's.
constexpr uint64_t small_stack_bytes = 16 << 10;
constexpr uint64_t max_stack_bytes = worker_stack_bytes / 4 * 3;
/// Kept free below a kernel's frames, for guard pages and signal handlers.
constexpr uint64_t stack_margin_bytes = 64 << 10;

uint64_t address_bits_of(const void* address) { return reinterpret_cast<uintptr_t>(address); }

/// Kernels are compiled for one length of scalable vectors, which a thread can change for itself with prctl.
void check_vector_length() {
  static const uint32_t compiled_for = host_device().capabilities().target.scalable_vector_bits();
  require(compiled_for == 0 || scalable_vector_bits() == compiled_for, CL_OUT_OF_RESOURCES,
          "this thread's vector length is no longer ", compiled_for, " bits, as it was when Weft started");
}

/// One execution of a launch.
class Run {
 public:
  Run(const Launch& launch, Workers& workers, size_t max_workers)
      : launch_(launch), workers_(workers), max_workers_(max_workers) {}

  void run() {
    Allocation output;
    if (launch_.printf_bytes != 0) {
      output = Allocation(launch_.printf_bytes, printf_alignment);
      reset_printf_buffer({output.data(), output.size()});
    }
    Contest& contest = launch_.variant->contest();
    const std::optional<double> expected = launch_.variant->expected_nanoseconds(item_count(launch_.range));
    const bool is_tuned = !expected || *expected >= hand_off_nanoseconds || waits_for_every_variant();
    pair_ = is_tuned ? contest.begin_launch() : Contest::Pair{&contest.champion()};
    if (launch_.variant->specialization().checked) checks_ = std::make_unique<LaunchChecks>(launch_);
    for_each_box(launch_.range, [&](LaunchRecord& record) {
      record.arguments = address_bits_of(launch_.arguments.data());
      record.program_variables = launch_.executable->variables();
      record.printf_buffer = address_bits_of(output.data());
      record.child_queue = address_bits_of(launch_.child_queue);
      record.local_bytes = launch_.local_bytes;
      if (checks_)
        record.local_bytes = round_up(launch_.local_bytes, barrier_counter_bytes) + barrier_counter_bytes;
      record.scratch_bytes = pair_.champion->code.scratch_bytes(record.local_size);
      if (pair_.challenger != nullptr)
        record.scratch_bytes =
            std::max(record.scratch_bytes, pair_.challenger->code.scratch_bytes(record.local_size));
      run_box(record);
    });
    launch_.variant->record(item_count(launch_.range), nanoseconds_);
    if (is_tuned) contest.end_launch(pair_, nanoseconds_, scores_[0], scores_[1]);
    if (launch_.printf_bytes != 0) print_kernel_output({output.data(), output.size()});
    if (checks_) checks_->finish();
  }

 private:
  KernelEntry champion_entry() const {
    return static_cast<const CpuKernel&>(*pair_.champion->loaded).entry();
  }

  void run_box(const LaunchRecord& record) {
    IndexRange groups{
        0, static_cast<size_t>(record.box_groups[0] * record.box_groups[1] * record.box_groups[2])};
    const auto group_items =
        static_cast<double>(record.local_size[0] * record.local_size[1] * record.local_size[2]);
    std::optional<double> each = launch_.variant->expected_nanoseconds(group_items);
    if (each && *each * static_cast<double>(groups.end) < hand_off_nanoseconds &&
        !launch_.variant->code().may_wait && pair_.challenger == nullptr && !checks_) {
      groups.first = run_while_quick(record, groups.end);
      if (groups.first == groups.end) return;
      each.reset();
    }

    const size_t workers = std::min(max_workers_, groups.end - groups.first);
    const double least_piece = each ? least_piece_nanoseconds / std::max(*each, 1.0) : 1;
    Pieces pieces(groups, workers, launch_.variant->code().may_wait ? 1 : static_cast<size_t>(least_piece));
    Duel duel(pair_, record, each);
    const auto run_pieces = [&](size_t worker) {
      std::optional<IndexRange> piece = pieces.next(worker);
      if (!piece) return;
      check_vector_length();
      const Workspace space(record.local_bytes, record.scratch_bytes);
      const DefaultFloatMode mode(launch_.variant->code().flushes_denormals);
      const uint64_t start = now();
      if (checks_) {
        ThreadChecker checker(*checks_, record, space.local_memory(), space.scratch());
        for (; piece; piece = pieces.next(worker)) checker.run(champion_entry(), *piece);
        checker.finish();
      }
      for (; piece; piece = pieces.next(worker)) duel.run(*piece, space.local_memory(), space.scratch());
      nanoseconds_ += now() - start;
    };
    run_on_workers(workers, run_pieces);
    scores_[0] += duel.score(false);
    scores_[1] += duel.score(true);
  }

  void run_on_workers(size_t workers, const std::function<void(size_t)>& run_pieces) {
    const uint64_t stack_bytes = launch_.variant->code().stack_bytes;
    if (stack_bytes <= small_stack_bytes) return workers_.run(workers, run_pieces);

    // A worker with too little stack does nothing. That can be one of oneTBB's, if the application gave them
    // small stacks, or an application thread that has joined the arena. This thread is the pool's and has a
    // large stack, so it runs whatever is left.
    workers_.run(workers, [&](size_t worker) {
      if (free_stack_bytes() >= stack_bytes + stack_margin_bytes) run_pieces(worker);
    });
    run_pieces(0);
  }

  /// Runs groups on this thread alone, and returns how many. It times a sixteenth of them first, and stops
  /// there if that was slow: a kernel that was short last time may have more work now.
  size_t run_while_quick(const LaunchRecord& record, size_t count) {
    check_vector_length();
    const Workspace space(record.local_bytes, record.scratch_bytes);
    const DefaultFloatMode mode(launch_.variant->code().flushes_denormals);
    const KernelEntry entry = champion_entry();
    const uint64_t start = now();
    size_t done = count / 16 + 1;
    entry(&record, space.local_memory(), space.scratch(), 0, done);
    if (done < count && static_cast<double>(now() - start) < hand_off_nanoseconds) {
      entry(&record, space.local_memory(), space.scratch(), done, count);
      done = count;
    }
    nanoseconds_ += now() - start;
    return done;
  }

  const Launch& launch_;
  std::unique_ptr<LaunchChecks> checks_;
  Contest::Pair pair_;
  std::array<Score, 2> scores_;
  Workers& workers_;
  size_t max_workers_;
  std::atomic<uint64_t> nanoseconds_ = 0;  ///< Summed over the threads.
};

Placement placement_of(const Launch& launch) {
  const NativeCode& code = launch.variant->code();
  if (code.stack_bytes > small_stack_bytes) return Placement::pool_thread;
  // The previous launch's time is only an estimate. An enqueue must not block, so it runs a launch only if
  // the compiler proved a bound on its work.
  const double items = item_count(launch.range);
  if (!code.most_instructions ||
      static_cast<double>(*code.most_instructions) * items > most_instructions_in_enqueue ||
      launch.printf_bytes != 0 || launch.kernel == nullptr || launch.kernel->enqueues)
    return Placement::any_thread;
  const std::optional<double> expected = launch.variant->expected_nanoseconds(items);
  return expected && *expected < hand_off_nanoseconds ? Placement::in_enqueue : Placement::any_thread;
}

}  // namespace

Task prepare_launch(Launch launch, Workers& workers, uint64_t memory_bytes) {
  const NativeCode& code = launch.variant->code();
  const auto [x, y, z] = launch.range.local;
  const uint64_t scratch_bytes = code.scratch_bytes({x, y, z});
  require(scratch_bytes <= memory_bytes, CL_OUT_OF_RESOURCES, "a work-group needs ", scratch_bytes,
          " bytes of private memory, and the limit is ", memory_bytes);
  require(code.stack_bytes <= max_stack_bytes, CL_OUT_OF_RESOURCES, "the kernel needs ", code.stack_bytes,
          " bytes of stack, and the limit is ", max_stack_bytes);
  require(item_count(launch.range) / static_cast<double>(x * y * z) < static_cast<double>(SIZE_MAX / 2),
          CL_OUT_OF_RESOURCES, "the launch has too many work-groups");

  const size_t max_workers =
      std::min<uint64_t>(workers.count(), memory_bytes / std::max<uint64_t>(scratch_bytes, 1));
  const Placement placement = placement_of(launch);
  return {[launch = std::move(launch), &workers, max_workers] { Run(launch, workers, max_workers).run(); },
          placement};
}

}  // namespace weft
