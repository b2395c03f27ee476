#include "runtime/programs/variants.h"

#include <algorithm>
#include <cstring>

#include "support/log.h"
#include "support/threads.h"

namespace weft {
namespace {

/// The number of variants that launches wait for, before they fall back on the generic one.
constexpr size_t eager_variants = 3;
constexpr size_t max_background_variants = 32;
constexpr size_t max_requests = 32;
/// A shorter launch is mostly fixed overhead, which a hot variant would not reduce.
constexpr double least_nanoseconds = 5e3;
constexpr size_t compiling_stack_bytes = 256 << 10;

double hot_nanoseconds() { return 1e6 * static_cast<double>(settings().hot_milliseconds); }

/// The Specialization of the generic variant. It keeps only the facts that seldom differ between launches of
/// a kernel.
Specialization generic_for(const Specialization& facts) {
  return {.small_ids = facts.small_ids,
          .merged_groups = facts.merged_groups,
          .sub_group_size = facts.sub_group_size,
          .lane_dimension = facts.lane_dimension,
          .checked = facts.checked};
}

}  // namespace

void Variant::log_once(std::string_view kernel) {
  if (settings().log < LogLevel::info || is_logged_.exchange(true)) return;
  std::string names;
  const auto mention = [&](std::string_view name, bool holds) {
    if (holds) names += concat(names.empty() ? "" : ", ", name);
  };
  mention("hot variant", is_hot_);
  mention("known arguments", !specialization_.known_arguments.empty());
  mention("merged groups", specialization_.merged_groups);
  mention("exchanged dimensions", specialization_.lane_dimension != 0);
  for (const std::string& name : code_.transformations) mention(name, true);
  const auto [x, y, z] = specialization_.local_size;
  write_log(concat(kernel, ": gangs of ", code_.gang_width, ", for groups of ",
                   x == 0 ? "any size" : concat(x, "x", y, "x", z),
                   ", with: ", names.empty() ? "nothing" : names));
}

Variant& Variants::choose(const Specialization& facts, ByteView arguments, double items) {
  Lock lock(mutex_);
  has_variants_.store(true, std::memory_order_relaxed);
  adopt_finished(facts, lock);
  Variant& usable = usable_now(facts, lock);
  const std::optional<double> nanoseconds = usable.expected_nanoseconds(items);
  const bool waits_for_hot = settings().hot_milliseconds == 0;
  if (!nanoseconds || (*nanoseconds < least_nanoseconds && !waits_for_hot)) return usable;

  Specialization best = with_values(facts, usable.code(), arguments);
  if (Variant* made = find(best)) return *made;
  if (find_pending(best) != nullptr) return usable;
  if (waits_for_hot && background_compilations_ < max_background_variants) {
    ++background_compilations_;
    return add(best, /*is_hot=*/true, [&] { return generate_(best, Effort::none); }, lock);
  }
  request_variant(std::move(best), *nanoseconds);
  return usable;
}

void Variants::for_each(const std::function<void(const Variant&)>& visit) const {
  const std::scoped_lock lock(mutex_);
  std::ranges::for_each(variants_, visit);
}

void Variants::compile_speculatively(Specialization guess) {
  if (has_variants_.exchange(true)) return;
  const std::scoped_lock lock(mutex_);
  if (variants_.empty() && pending_.empty()) start_in_background(std::move(guess), /*is_hot=*/false);
}

Variant* Variants::find(const Specialization& specialization) {
  const auto found = std::ranges::find(variants_, specialization, &Variant::specialization);
  return found == variants_.end() ? nullptr : &*found;
}

const Variants::Pending* Variants::find_pending(const Specialization& specialization) const {
  // A forked child ignores its parent's compilations, since the threads that run them do not exist in the
  // child.
  const auto found = std::ranges::find_if(pending_, [&](const Pending& pending) {
    return pending.specialization == specialization && pending.started_in == fork_generation();
  });
  return found == pending_.end() ? nullptr : &*found;
}

Variant& Variants::add(Specialization specialization, bool is_hot, const std::function<NativeCode()>& code,
                       Lock& lock) {
  std::promise<void> end;
  const auto pending = pending_.insert(pending_.end(), {specialization, end.get_future(), fork_generation()});
  lock.unlock();
  std::list<Variant> made;
  std::exception_ptr failure;
  try {
    made.emplace_back(std::move(specialization), code(), device_, is_hot);
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  pending_.erase(pending);
  end.set_value();
  if (failure) std::rethrow_exception(failure);
  variants_.splice(variants_.end(), made);
  return variants_.back();
}

Variant& Variants::usable_now(const Specialization& facts, Lock& lock) {
  for (;;) {
    if (Variant* exact = find(facts)) return *exact;
    const Specialization generic = generic_for(facts);
    if (Variant* loaded = find(generic)) return *loaded;
    const bool is_exact = find_pending(facts) != nullptr || is_stored_(facts) ||
                          (blocking_compilations_ < eager_variants && !is_stored_(generic));
    const Specialization& chosen = is_exact ? facts : generic;
    const Pending* pending = find_pending(chosen);
    if (pending == nullptr) {
      ++blocking_compilations_;
      return add(chosen, /*is_hot=*/false, [&] { return generate_(chosen, Effort::none); }, lock);
    }
    const std::shared_future<void> ended = pending->ended;
    lock.unlock();
    ended.wait();
    lock.lock();
  }
}

Specialization Variants::with_values(Specialization facts, const NativeCode& code, ByteView arguments) const {
  for (const uint32_t index : code.arguments_worth_knowing) {
    const KernelArgument& argument = kernel_.arguments.at(index);
    if (argument.kind != ArgumentKind::value || argument.size > sizeof(uint64_t)) continue;
    KnownArgument& known = facts.known_arguments.emplace_back(KnownArgument{index});
    std::memcpy(&known.bits, &arguments[argument.offset], argument.size);
  }
  return facts;
}

void Variants::request_variant(Specialization specialization, double nanoseconds) {
  auto request = std::ranges::find(requests_, specialization, &VariantRequest::specialization);
  if (request == requests_.end()) {
    if (requests_.size() == max_requests) requests_.erase(requests_.begin());
    // The first launch never starts a compilation, however long it took: there may be no second one.
    requests_.push_back({std::move(specialization), std::min(nanoseconds, hot_nanoseconds())});
    return;
  }
  request->nanoseconds += nanoseconds;
  if (request->nanoseconds < hot_nanoseconds() || background_code_.valid() ||
      background_compilations_ == max_background_variants)
    return;

  ++background_compilations_;
  start_in_background(std::move(request->specialization), /*is_hot=*/true);
  requests_.erase(request);
}

void Variants::start_in_background(Specialization specialization, bool is_hot) {
  background_facts_ = std::move(specialization);
  is_background_hot_ = is_hot;
  // No fallback to less effort: a background variant is only useful if it is fully optimised.
  const auto job = std::make_shared<std::packaged_task<NativeCode()>>(
      std::bind_front(generate_, background_facts_, Effort::full));
  background_code_ = job->get_future();
  started_in_ = fork_generation();
  try {
    start_thread([job] { (*job)(); }, compiling_stack_bytes);
  } catch (const std::exception&) {
    background_code_ = {};
  }
}

void Variants::adopt_finished(const Specialization& needed, Lock& lock) {
  if (!background_code_.valid()) return;
  // A forked child must not wait, since the compiling thread does not exist in the child.
  const bool waits = variants_.empty() && background_facts_ == needed && started_in_ == fork_generation();
  if (!waits && background_code_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  std::future<NativeCode> code = std::move(background_code_);
  if (find(background_facts_) != nullptr) return;
  try {
    add(background_facts_, is_background_hot_, [&] { return code.get(); }, lock);
  } catch (const std::exception& error) {
    if (settings().strict) throw;
    // Launches go on with the variants that exist, and no more are compiled in the background.
    log(LogLevel::error, error.what());
    background_compilations_ = max_background_variants;
  }
}

}  // namespace weft
