#include "runtime/programs/variants.h"

#include <algorithm>
#include <cstring>

#include "runtime/programs/background.h"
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
/// A search of the cache is too slow to repeat for arguments that change with every launch.
constexpr size_t max_cache_searches = 4;

/// The Specialization of the generic variant. It keeps only the facts that seldom differ between launches of
/// a kernel.
Specialization generic_for(const Specialization& facts) {
  return {.small_ids = facts.small_ids,
          .merged_size = facts.merged_size,
          .sub_group_size = facts.sub_group_size,
          .lane_dimension = facts.lane_dimension,
          .padded = facts.padded,
          .checked = facts.checked};
}

/// Enough for the compiler in a GPU's driver.
constexpr size_t loading_stack_bytes = 16 << 20;

Contender load(Contender made, const Specialization& facts, Device& device) {
  if (!made.loaded && !made.code.advice.first_shared_with(facts.permitted))
    made.loaded = device.load(made.code);
  return made;
}

Contest::Services services_for(const std::shared_ptr<const CodeSource>& source, const Specialization& facts) {
  return {[=](const Tuning& tuning) { return source->generate(facts, tuning, Effort::full); },
          [=](const NativeCode& code) { source->remember(facts, code); }};
}

/// A hot variant has already paid for its first rival. One that a hot variant may soon replace waits for
/// that.
double head_start_of(const NativeCode& code, bool is_hot) {
  return is_hot ? hot_nanoseconds() : code.arguments_worth_knowing.empty() ? 0 : -3 * hot_nanoseconds();
}

}  // namespace

Variant::Variant(std::string_view kernel, Specialization specialization, Contender first, Device& device,
                 const std::shared_ptr<const CodeSource>& source, bool is_hot)
    : specialization_(std::move(specialization)),
      contest_([&] {
        if (!source) first.code.rivals.clear();
        const double head_start = head_start_of(first.code, is_hot);
        return Contest(kernel, load(std::move(first), specialization_, device), device,
                       services_for(source, specialization_), head_start);
      }()),
      is_hot_(is_hot) {}

void Variant::describe_in_log(std::string_view kernel) const {
  if (settings().log < LogLevel::info) return;
  std::string names;
  const auto mention = [&](std::string_view name, bool holds) {
    if (holds) names += concat(names.empty() ? "" : ", ", name);
  };
  mention("hot variant", is_hot_);
  mention("known arguments", !specialization_.known_arguments.empty());
  mention("merged groups", specialization_.has_merged_groups());
  mention("exchanged dimensions", specialization_.lane_dimension != 0);
  mention("padded tiles", specialization_.padded);
  for (const std::string& name : code().transformations) mention(name, true);
  const auto [x, y, z] = specialization_.local_size;
  write_log(concat(kernel, ": gangs of ", code().gang_width, ", for groups of ",
                   x == 0 ? "any size" : concat(x, "x", y, "x", z),
                   ", with: ", names.empty() ? "nothing" : names));
}

Variant& Variants::choose(const Specialization& facts, ByteView arguments, double items) {
  Lock lock(mutex_);
  has_variants_.store(true, std::memory_order_relaxed);
  adopt_finished(facts, lock);
  Variant& usable = usable_now(facts, lock);
  if (usable.code().advice.first_shared_with(facts.permitted)) return usable;  // It will not run.
  const std::optional<double> nanoseconds = usable.expected_nanoseconds(items);
  if (nanoseconds && *nanoseconds < least_nanoseconds && !waits_for_every_variant()) return usable;

  Specialization best = with_values(facts, usable.code(), arguments);
  if (best == usable.specialization()) return usable;
  best.permitted = {};  // The launch has already followed any advice.
  if (Variant* made = find(best)) return *made;
  if (find_pending(best) != nullptr) return usable;
  if (Variant* loaded = load_from_earlier_process(best, lock)) return *loaded;
  if (!nanoseconds) return usable;
  if (waits_for_every_variant() && background_compilations_ < max_background_variants) {
    ++background_compilations_;
    return add(
        best, /*is_hot=*/true, [&] { return Contender{source_->generate(best, {}, Effort::none)}; }, lock);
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

Variant& Variants::add(Specialization specialization, bool is_hot, const std::function<Contender()>& code,
                       Lock& lock) {
  std::promise<void> end;
  const auto pending = pending_.insert(pending_.end(), {specialization, end.get_future(), fork_generation()});
  lock.unlock();
  std::list<Variant> made;
  std::exception_ptr failure;
  try {
    made.emplace_back(kernel_.name, std::move(specialization), code(), device_, source_, is_hot);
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
    const bool is_exact = find_pending(facts) != nullptr || source_->is_stored(facts) ||
                          (blocking_compilations_ < eager_variants && !source_->is_stored(generic));
    const Specialization& chosen = is_exact ? facts : generic;
    const Pending* pending = find_pending(chosen);
    if (pending == nullptr) {
      ++blocking_compilations_;
      Variant& added = add(
          chosen, /*is_hot=*/false, [&] { return Contender{source_->generate(chosen, {}, Effort::none)}; },
          lock);
      if (added.is_only_advice()) --blocking_compilations_;
      return added;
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

Variant* Variants::load_from_earlier_process(const Specialization& hot, Lock& lock) {
  if (searched_.size() == max_cache_searches || std::ranges::count(searched_, hot) != 0) return nullptr;
  searched_.push_back(hot);
  std::optional<NativeCode> code = source_->find(hot);
  return code ? &add(hot, /*is_hot=*/true, [&] { return Contender{std::move(*code)}; }, lock) : nullptr;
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
  const auto compile = [source = source_, facts = background_facts_] {
    return Contender{source->generate(facts, {}, Effort::full)};
  };
  // A device that compiles when loading is a root device, and so outlives the thread.
  const auto compile_and_load = [compile, facts = background_facts_, device = &device_] {
    return load(compile(), facts, *device);
  };
  background_code_ = device_.compiles_when_loading()
                         ? compile_in_background<Contender>(compile_and_load, loading_stack_bytes)
                         : compile_in_background<Contender>(compile);
  started_in_ = fork_generation();
}

void Variants::adopt_finished(const Specialization& needed, Lock& lock) {
  if (!background_code_.valid()) return;
  // A forked child must not wait, since the compiling thread does not exist in the child.
  const bool waits = variants_.empty() && background_facts_ == needed && started_in_ == fork_generation();
  if (!waits && !is_ready(background_code_)) return;
  std::future<Contender> code = std::move(background_code_);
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
