#include "cpu/checker/race_finder.h"

namespace weft {
namespace {

/// AMD's wavefront, which is as many work-items as Weft runs in lock-step.
constexpr uint32_t wave_items = 64;

/// True if the model orders the two accesses in some way, although neither happens before the other.
bool may_overlap(const CheckSite& a, const CheckSite& b, bool have_same_group) {
  if (!a.writes && !b.writes) return true;
  const auto is_atomic = [](const CheckSite& site) {
    return site.sharing == Sharing::atomic || (site.sharing == Sharing::is_volatile && !site.writes);
  };
  return is_atomic(a) && is_atomic(b) &&
         (have_same_group || (a.reaches_other_groups && b.reaches_other_groups));
}

}  // namespace

/// Local memory is reused by each group of a thread, so another group's accesses to it do not count.
inline bool RaceFinder::is_past(Stamp earlier) {
  return earlier == 0 || (space_ == Space::local && !format_.have_same_group(earlier, stamp_)) ||
         order_.precedes(earlier, stamp_, space_);
}

FaultKind RaceFinder::kind_of(Stamp earlier) const {
  const CheckSite& other = sites_[format_.site(earlier)];
  const bool are_volatile = other.sharing == Sharing::is_volatile && site_->sharing == Sharing::is_volatile;
  if (space_ == Space::local && (are_volatile || order_.has_local_fence_since(earlier)) &&
      format_.item(earlier) / wave_items == format_.item(stamp_) / wave_items)
    return FaultKind::lock_step;
  const bool has_update = other.action == CheckAction::update || site_->action == CheckAction::update;
  const bool is_unchanged = ((site_->writes ? stamp_ : earlier) & format_.unchanged_bit()) != 0;
  return is_unchanged && !has_update ? FaultKind::equal_values : FaultKind::race;
}

inline void RaceFinder::compare(Stamp earlier) {
  if (earlier == 0 || format_.have_same_item(earlier, stamp_)) return;
  if (may_overlap(sites_[format_.site(earlier)], *site_, format_.have_same_group(earlier, stamp_)) ||
      is_past(earlier))
    return;
  if (const FaultKind kind = kind_of(earlier); !worst_ || kind < worst_->kind) worst_ = {earlier, kind};
}

inline void RaceFinder::compare(const AccessTables& tables, size_t unit) {
  if (const Stamp* write = tables.writes.find(unit)) compare(*write);
  if (const auto* shared = tables.shared.find(unit))
    for (const Stamp earlier : *shared) compare(earlier);
}

inline void RaceFinder::record(AccessTables& tables, size_t unit) {
  if (site_->writes && site_->sharing != Sharing::atomic) {
    tables.writes[unit] = stamp_;
    return;
  }
  // An atomic update conflicts with more than a read does, so a read replaces one only if it must.
  const auto may_replace = [&](Stamp earlier) {
    return earlier == 0 || site_->writes || !sites_[format_.site(earlier)].writes ||
           !format_.have_same_item(earlier, stamp_);
  };
  auto& [first, second] = tables.shared[unit];
  if (is_past(first) && may_replace(first))
    first = stamp_;
  else if (may_replace(second) && (format_.have_same_group(first, second) ||
                                   !format_.have_same_group(first, stamp_) || is_past(second)))
    second = stamp_;
}

std::optional<Race> RaceFinder::access(History& history, Space space, size_t offset, size_t size,
                                       Stamp stamp) {
  constexpr size_t word = History::word_bytes;
  stamp_ = stamp;
  site_ = &sites_[format_.site(stamp)];
  space_ = space;
  worst_.reset();

  const size_t end = offset + size;
  const bool is_whole = (offset | size) % word == 0;
  for (size_t unit = offset / word; unit * word < end; ++unit) {
    compare(history.words, unit);
    if (is_whole) record(history.words, unit);
  }
  if (history.has_bytes.load(std::memory_order_relaxed) || !is_whole) [[unlikely]] {
    if (!history.has_bytes.load(std::memory_order_relaxed))
      history.has_bytes.store(true, std::memory_order_relaxed);
    for (size_t unit = offset; unit < end; ++unit) {
      compare(history.bytes, unit);
      if (!is_whole) record(history.bytes, unit);
    }
  }
  return worst_;
}

}  // namespace weft
