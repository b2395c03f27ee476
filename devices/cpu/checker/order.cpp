#include "cpu/checker/order.h"

namespace weft {
namespace {

constexpr size_t most_releases = 1 << 18;
constexpr uint64_t most_search_steps = 1 << 26;

template <class T>
T& grown_to(std::vector<T>& items, size_t index) {
  if (index >= items.size()) items.resize(index + 1);
  return items[index];
}

void set_ordered_spaces(std::array<uint64_t, 2>& times, const CheckSite& site, uint64_t time) {
  if (site.orders_local) times[static_cast<size_t>(Space::local)] = time;
  if (site.orders_global) times[static_cast<size_t>(Space::global)] = time;
}

const Release* last_at(const ReleaseGraph::Locations& locations, uint64_t address) {
  const auto found = locations.find(address);
  return found != locations.end() ? found->second : nullptr;
}

}  // namespace

const Release* ReleaseGraph::add(const Release& release) {
  if (nodes_.size() >= most_releases) is_over_budget_ = true;
  return is_over_budget_ ? &everything_ : &nodes_.emplace_back(release);
}

const Release* ReleaseGraph::join_locked(const Release* a, const Release* b) {
  return a == nullptr || a == b ? b : b == nullptr ? a : add({{a, b}});
}

const Release* ReleaseGraph::join(const Release* a, const Release* b) {
  if (a == nullptr || b == nullptr || a == b) return a == nullptr ? b : a;
  if (is_over_budget_) return &everything_;
  const std::scoped_lock lock(mutex_);
  return join_locked(a, b);
}

void ReleaseGraph::publish(Release release, uint64_t address, Locations& of_group,
                           bool reaches_other_groups) {
  if (is_over_budget_) return;
  const std::scoped_lock lock(mutex_);
  const Release* node = add(release);
  of_group[address] = join_locked(node, of_group[address]);
  if (reaches_other_groups) locations_[address] = join_locked(node, locations_[address]);
}

const Release* ReleaseGraph::published_at(uint64_t address, const Locations& of_group,
                                          bool reaches_other_groups) {
  if (is_over_budget_) return &everything_;
  const std::scoped_lock lock(mutex_);
  return join_locked(last_at(of_group, address),
                     reaches_other_groups ? last_at(locations_, address) : nullptr);
}

bool ReleaseGraph::covers(std::array<const Release*, 2> known, Stamp access, Space space) {
  if (known[0] == nullptr && known[1] == nullptr) return false;
  if (is_over_budget_) return true;
  const uint32_t item = format_.item(access);
  const std::scoped_lock lock(mutex_);
  ++searches_;
  for (std::vector<const Release*> work(known.rbegin(), known.rend()); !work.empty();) {
    const Release* node = work.back();
    work.pop_back();
    if (node == nullptr || std::exchange(node->last_search, searches_) == searches_) continue;
    if (++steps_ > most_search_steps) is_over_budget_ = true;
    if (is_over_budget_) return true;
    const Horizon& horizon = node->horizons[static_cast<size_t>(space)];
    const uint64_t limit = item == node->item                               ? horizon.own
                           : sub_group_of(item) == sub_group_of(node->item) ? horizon.sub_group
                                                                            : horizon.group;
    if (node->group == format_.group(access) && format_.time(access) < limit) return true;
    work.insert(work.end(), node->earlier.rbegin(), node->earlier.rend());
  }
  return false;
}

void GroupOrder::begin_group(uint64_t group) {
  group_ = group;
  time_ = last_barrier_ = last_local_fence_ = 0;
  barriers_ = {};
  sub_group_barriers_.clear();
  items_.clear();
  known_by_all_ = nullptr;
  if (!locations_.empty()) locations_ = {};
}

bool GroupOrder::is_ordered_otherwise(Stamp earlier, Stamp current, Space space) {
  const uint32_t item = format_.item(current);
  if (!sub_group_barriers_.empty() && format_.have_same_group(earlier, current)) {
    const uint32_t sub_group = graph_.sub_group_of(item);
    if (sub_group == graph_.sub_group_of(format_.item(earlier)) &&
        format_.time(earlier) < grown_to(sub_group_barriers_, sub_group)[static_cast<size_t>(space)])
      return true;
  }
  const Release* known = item < items_.size() ? items_[item].known : nullptr;
  return (known != nullptr || known_by_all_ != nullptr) &&
         graph_.covers({known, known_by_all_}, earlier, space);
}

void GroupOrder::barrier(const CheckSite& site) {
  last_barrier_ = ++time_;
  set_ordered_spaces(barriers_, site, time_);
  for (Item& item : items_) known_by_all_ = graph_.join(std::exchange(item.known, nullptr), known_by_all_);
}

void GroupOrder::sub_group_barrier(const CheckSite& site, uint32_t item) {
  set_ordered_spaces(grown_to(sub_group_barriers_, graph_.sub_group_of(item)), site, ++time_);
  if (item < items_.size())
    known_by_all_ = graph_.join(std::exchange(items_[item].known, nullptr), known_by_all_);
}

Release GroupOrder::release_by(uint32_t item, const CheckSite& site) {
  Release release{{grown_to(items_, item).known, known_by_all_}, group_, item};
  const uint32_t sub_group = graph_.sub_group_of(item);
  ++time_;
  for (const Space space : {Space::local, Space::global}) {
    if (!(space == Space::local ? site.orders_local : site.orders_global)) continue;
    const auto index = static_cast<size_t>(space);
    const uint64_t own_sub_group =
        sub_group < sub_group_barriers_.size() ? sub_group_barriers_[sub_group][index] : 0;
    release.horizons[index] = {time_, std::max(own_sub_group, barriers_[index]), barriers_[index]};
  }
  return release;
}

void GroupOrder::fence(const CheckSite& site, uint32_t item) {
  if (site.orders_local) last_local_fence_ = ++time_;
  Item& own = grown_to(items_, item);
  if (site.acquires) own.known = graph_.join(std::exchange(own.seen, nullptr), own.known);
  if (!site.releases) return;
  Release release = release_by(item, site);
  // A narrower fence does not undo an earlier one.
  for (size_t space = 0; own.fence && space < release.horizons.size(); ++space)
    if (release.horizons[space].own == 0) release.horizons[space] = own.fence->horizons[space];
  own.fence = release;
  own.fence_reaches_other_groups |= site.reaches_other_groups;
}

void GroupOrder::before_atomic_write(const CheckSite& site, uint32_t item, uint64_t address, Space space) {
  const bool is_wide = site.reaches_other_groups && space == Space::global;
  if (site.releases)
    graph_.publish(release_by(item, site), address, locations_, is_wide);
  else if (item < items_.size() && items_[item].fence)
    graph_.publish(*items_[item].fence, address, locations_,
                   is_wide && items_[item].fence_reaches_other_groups);
}

void GroupOrder::after_atomic_read(const CheckSite& site, uint32_t item, uint64_t address, Space space) {
  const Release* published =
      graph_.published_at(address, locations_, site.reaches_other_groups && space == Space::global);
  if (published == nullptr) return;
  const Release*& own = site.acquires ? grown_to(items_, item).known : grown_to(items_, item).seen;
  // A loop that waits finds the same node again and again.
  if (own == nullptr || own->earlier[0] != published) own = graph_.join(published, own);
}

}  // namespace weft
