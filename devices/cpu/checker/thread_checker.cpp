#include "cpu/checker/thread_checker.h"

#include <cstring>
#include <thread>

#include "abi/image_descriptor.h"

namespace weft {
namespace {

constexpr size_t piece_bytes = sizeof(uint64_t);
constexpr uint64_t page_bytes = 4096;
/// See __weft_group_scratch in kernel/include/primitives.h.
constexpr size_t group_scratch_bytes = 8 * max_work_group_size + 64;

uint8_t* bytes_at(uint64_t address) { return reinterpret_cast<uint8_t*>(static_cast<uintptr_t>(address)); }
uint64_t address_of_bytes(const void* bytes) { return reinterpret_cast<uintptr_t>(bytes); }

/// A copy of up to eight bytes, which is one instruction for the usual sizes.
void copy_piece(void* to, const void* from, size_t size) {
  if (size == 4)
    std::memcpy(to, from, 4);
  else if (size == 8)
    std::memcpy(to, from, 8);
  else
    std::memcpy(to, from, size);
}

uint64_t piece_at(const void* bytes, size_t size) {
  uint64_t value = 0;
  copy_piece(&value, bytes, size);
  return value;
}

uint64_t mask_of(size_t size) { return UINT64_MAX >> (64 - 8 * size); }

uint8_t lowest_origin(uint64_t shadow) { return shadow >> (std::countr_zero(shadow) & ~7); }

/// Replaces each of a shadow's bytes.
template <class Change>
uint64_t with_bytes(uint64_t shadow, const Change& change) {
  auto bytes = std::bit_cast<std::array<uint8_t, piece_bytes>>(shadow);
  std::ranges::transform(bytes, bytes.begin(), change);
  return std::bit_cast<uint64_t>(bytes);
}

/// Holds one of LaunchChecks::lock_for, unless no other thread can be writing the region.
class RegionLock {
 public:
  RegionLock(LaunchChecks& checks, const Region& region, uint64_t address)
      : lock_(region.space == Space::global && region.may_be_written ? &checks.lock_for(address) : nullptr) {
    while (lock_ != nullptr && lock_->exchange(true, std::memory_order_acquire)) {
      for (int spins = 0; lock_->load(std::memory_order_relaxed); ++spins)
        if (spins > 1000) std::this_thread::yield();
    }
  }
  RegionLock(const RegionLock&) = delete;
  ~RegionLock() {
    if (lock_ != nullptr) lock_->store(false, std::memory_order_release);
  }

 private:
  std::atomic<bool>* lock_;
};

}  // namespace

ThreadChecker::ThreadChecker(LaunchChecks& checks, const LaunchRecord& box, void* local_memory, void* scratch)
    : CheckRecord{reinterpret_cast<uintptr_t>(static_cast<CheckHook>(answer)),
                  address_of_bytes(checks.extents())},
      checks_(checks),
      tables_(checks.tables()),
      box_(box),
      scratch_(scratch),
      format_(checks.releases().format()),
      order_(checks.releases()),
      races_(tables_, format_, order_),
      reporter_(checks, order_),
      local_states_(checks.launch().local_bytes),
      local_(address_of_bytes(local_memory), local_states_.size(), local_states_.data()),
      caches_(tables_.sites.size()) {
  box_.check_record = address_of_bytes(static_cast<CheckRecord*>(this));
  local_.space = Space::local;
}

void ThreadChecker::run(KernelEntry entry, IndexRange groups) {
  for (size_t index = groups.first; index < groups.end; ++index) {
    uint64_t group = 0;
    for (uint64_t d = 0, rest = index, stride = 1; d < 3; stride *= box_.group_count[d++]) {
      group += (box_.first_group[d] + rest % box_.box_groups[d]) * stride;
      rest /= box_.box_groups[d];
    }
    order_.begin_group(group);
    reporter_.begin_group(group);
    std::ranges::fill(local_states_, 0);
    entry(&box_, bytes_at(local_.start), scratch_, index, index + 1);
    require(!lacks_memory_, CL_OUT_OF_HOST_MEMORY, "there is not enough memory to check the kernel");
  }
}

/// Kernels cannot be unwound, so no exception may leave this.
uint64_t ThreadChecker::answer(CheckRecord* record, uint64_t place, uint64_t a, uint64_t b, uint64_t c,
                               uint64_t d) {
  auto& checker = static_cast<ThreadChecker&>(*record);
  const Caller caller{static_cast<uint32_t>(place >> 32), static_cast<uint32_t>(place)};
  const CheckSite& site = checker.tables_.sites[caller.site];
  const Piece piece{a, static_cast<uint32_t>(b), site.bytes};
  try {
    if (site.action == CheckAction::read) return checker.read(caller, piece);
    if (site.action != CheckAction::write) return checker.answer_rare(caller, a, b, c, d);
    checker.write(caller, piece, c, &d);
    return 0;
  } catch (const std::bad_alloc&) {
    static constexpr Extent unknown{.size = unknown_size};
    checker.lacks_memory_ = true;
    return site.action == CheckAction::locate ? address_of_bytes(&unknown) : 0;
  }
}

uint64_t ThreadChecker::answer_rare(Caller caller, uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
  using enum CheckAction;
  const CheckSite& site = tables_.sites[caller.site];
  switch (site.action) {
    case read:
    case write: break;
    case update: return this->update(caller, {a, static_cast<uint32_t>(b), site.bytes}, c);
    case copy:
    case fill: move_block(caller, a, b, c, d); break;
    case locate: return this->locate(caller, a);
    case after_atomic: order_.after_atomic_read(site, caller.item, a, space_of(a)); break;
    case fence: order_.fence(site, caller.item); break;
    case barrier:
      if (caller.item == 0) order_.barrier(site);
      break;
    case sub_group_barrier: order_.sub_group_barrier(site, caller.item); break;
    case use_group_scratch:
      if (group_scratch_) break;
      group_scratch_states_.resize(group_scratch_bytes, initialized_state);
      group_scratch_.emplace(a, group_scratch_bytes, group_scratch_states_.data()).space = Space::local;
      break;
    case out_of_bounds: reporter_.out_of_bounds(caller, b, static_cast<int64_t>(a), c, d); break;
    case outside_image:
      this->outside_image(caller, a,
                          {static_cast<int32_t>(b), static_cast<int32_t>(c), static_cast<int32_t>(d)});
      break;
    case divergent_barrier: reporter_.divergent_barrier(caller); break;
    case uninitialized_branch:
    case uninitialized_address: reporter_.uninitialized(caller, a); break;
  }
  return 0;
}

/// Null unless the piece is private.
inline uint8_t* ThreadChecker::private_shadow(Piece piece) const {
  const bool is_private = tables_.objects[piece.object].kind == CheckedObject::Kind::is_private;
  return is_private ? bytes_at(piece.address + tables_.private_bytes) : nullptr;
}

/// Null unless the piece is in tracked memory. Gives the piece a better object, if it has none.
inline Region* ThreadChecker::region_of(Caller caller, Piece& piece) {
  if (local_.contains(piece.address, piece.size)) return &local_;
  SiteCache& cache = caches_[caller.site];
  if (cache.region == nullptr || !cache.region->contains(piece.address, piece.size)) [[unlikely]] {
    if (tables_.objects[piece.object].kind != CheckedObject::Kind::shared) return nullptr;
    const bool is_in_scratch = group_scratch_ && group_scratch_->contains(piece.address, piece.size);
    Region* found = is_in_scratch ? &*group_scratch_ : checks_.region_at(piece.address);
    if (found == nullptr || !found->contains(piece.address, piece.size)) return nullptr;
    cache.region = found;
  }
  Region& region = *cache.region;
  if (piece.object == unknown_object) piece.object = region.object;
  if (region.memory && region.memory->is_freed()) [[unlikely]] {
    reporter_.forbidden_access(FaultKind::use_after_free, caller, piece.object);
    return nullptr;
  }
  return &region;
}

inline uint64_t ThreadChecker::shadow_in(const Region& region, Caller caller, Piece piece) {
  if (region.states == nullptr) return 0;
  const uint64_t shadow =
      ~piece_at(region.states + (piece.address - region.start), piece.size) & mask_of(piece.size);
  if (shadow == 0) [[likely]]
    return 0;
  SiteCache& cache = caches_[caller.site];
  if (cache.origin == 0 || cache.origin_object != piece.object) {
    cache.origin = checks_.origin_for(caller.site, piece.object);
    cache.origin_object = piece.object;
  }
  return with_bytes(shadow, [&](uint8_t origin) { return origin == UINT8_MAX ? cache.origin : origin; });
}

inline void ThreadChecker::find_races(Region& region, Caller caller, Piece piece, bool is_unchanged) {
  if (!region.may_be_written || !order_.is_valid()) return;
  const Stamp stamp = order_.stamp(caller.item, caller.site) | (is_unchanged ? format_.unchanged_bit() : 0);
  if (const auto race = races_.access(region.history, region.space, piece.address - region.start, piece.size,
                                      stamp)) [[unlikely]]
    reporter_.race(caller, *race, piece.object, region.space);
}

inline uint64_t ThreadChecker::read(Caller caller, Piece piece) {
  Region* region = region_of(caller, piece);
  if (region == nullptr) [[unlikely]] {
    const uint8_t* shadow = private_shadow(piece);
    return shadow != nullptr ? piece_at(shadow, piece.size) : 0;
  }
  const RegionLock lock(checks_, *region, piece.address);
  find_races(*region, caller, piece);
  return shadow_in(*region, caller, piece);
}

inline void ThreadChecker::write(Caller caller, Piece piece, uint64_t shadow, const void* value) {
  const CheckSite& site = tables_.sites[caller.site];
  Region* region = region_of(caller, piece);
  if (uint8_t* own = region == nullptr ? private_shadow(piece) : nullptr)
    return copy_piece(own, &shadow, piece.size);
  if (checks_.is_read_only(piece.object)) [[unlikely]]
    reporter_.forbidden_access(FaultKind::read_only, caller, piece.object);
  if (shadow != 0 && (region == nullptr || region->space == Space::global)) [[unlikely]] {
    // A copy of a struct has padding, so it is no result yet. Origins do not outlive the launch.
    const bool is_copy = site.action == CheckAction::copy;
    if (!is_copy) reporter_.uninitialized(caller, lowest_origin(shadow), piece.object);
    shadow = is_copy ? with_bytes(shadow, [](uint8_t origin) { return origin != 0 ? UINT8_MAX : 0; }) : 0;
    if (is_copy && region != nullptr && region->memory) region->memory->note_uninitialized();
  }
  if (region == nullptr) return;

  const RegionLock lock(checks_, *region, piece.address);
  uint8_t* states = region->states != nullptr ? region->states + (piece.address - region->start) : nullptr;
  const uint64_t new_states = ~shadow & mask_of(piece.size);
  const bool is_unchanged = value != nullptr &&
                            (states == nullptr || piece_at(states, piece.size) == new_states) &&
                            piece_at(bytes_at(piece.address), piece.size) == piece_at(value, piece.size);
  find_races(*region, caller, piece, is_unchanged);
  if (states != nullptr) copy_piece(states, &new_states, piece.size);
  if (site.sharing == Sharing::atomic)
    order_.before_atomic_write(site, caller.item, piece.address, region->space);
  else if (value != nullptr)
    copy_piece(bytes_at(piece.address), value, piece.size);
}

uint64_t ThreadChecker::update(Caller caller, Piece piece, uint64_t shadow) {
  uint64_t old = 0;
  if (Region* region = region_of(caller, piece)) {
    const RegionLock lock(checks_, *region, piece.address);
    old = shadow_in(*region, caller, piece);
  } else if (const uint8_t* own = private_shadow(piece)) {
    old = piece_at(own, piece.size);
  }
  write(caller, piece, tables_.sites[caller.site].reads ? std::max(old, shadow) : shadow, nullptr);
  return old;
}

void ThreadChecker::move_block(Caller caller, uint64_t to, uint64_t objects, uint64_t size, uint64_t source) {
  const bool is_fill = tables_.sites[caller.site].action == CheckAction::fill;
  const uint64_t pattern = source * (UINT64_MAX / UINT8_MAX);
  // The kernel repeats the writes that are made here, which would corrupt a move between overlapping blocks.
  const bool overlaps = !is_fill && to < source + size && source < to + size;
  const size_t pieces = (size + piece_bytes - 1) / piece_bytes;
  for (size_t i = 0; i < pieces; ++i) {
    const uint64_t offset = (overlaps && to > source ? pieces - 1 - i : i) * piece_bytes;
    const size_t bytes = std::min<uint64_t>(size - offset, piece_bytes);
    const uint64_t shadow = is_fill ? 0
                                    : read({caller.site - 1, caller.item},
                                           {source + offset, static_cast<uint32_t>(objects >> 32), bytes});
    const void* value = is_fill ? static_cast<const void*>(&pattern) : bytes_at(source + offset);
    write(caller, {to + offset, static_cast<uint32_t>(objects), bytes}, shadow, overlaps ? nullptr : value);
  }
}

uint64_t ThreadChecker::locate(Caller caller, uint64_t address) {
  static constexpr Extent null{};
  static constexpr Extent unknown{.size = unknown_size};
  if (address < page_bytes) return address_of_bytes(&null);
  Region*& region = caches_[caller.site].region;
  if (region == nullptr || !region->contains(address - 1, 2))
    region = checks_.region_at(address, /*or_ends_there=*/true);
  return address_of_bytes(region != nullptr && region->memory ? &region->memory->extent() : &unknown);
}

void ThreadChecker::outside_image(Caller caller, uint64_t descriptor, std::array<int32_t, 3> position) {
  const auto& image = *reinterpret_cast<const ImageDescriptor*>(bytes_at(descriptor));
  const Region* region = checks_.region_at(image.pixels);
  reporter_.outside_image(caller, region != nullptr ? region->object : unknown_object, position,
                          {image.width, image.height, image.depth});
}

}  // namespace weft
