// Finds the buffer that a raw pointer points into. A launch that knows the buffer can migrate it to the
// device, and can tell the compiler which arguments are disjoint.
#pragma once

#include "opencl/api.h"
#include "support/fork.h"

namespace weft {

/// A process-wide table of buffers by address. An Entry has the members `buffer`, `size`, `is_in(context)`
/// and a static `may_overlap`.
template <class Entry>
class AddressBook {
 public:
  struct Found {
    Entry entry;
    size_t offset;
  };

  /// Never destroyed: applications call the driver from their own static destructors.
  static AddressBook& get() {
    static AddressBook& book = *new AddressBook;
    return book;
  }

  /// Returns false, and adds nothing, if the entry's buffer is already listed at this address.
  bool add(uintptr_t start, Entry entry) {
    const std::scoped_lock lock(mutex_);
    if (position_of(start, *entry.buffer) != entries_.end()) return false;
    entries_.emplace(start, std::move(entry));
    was_used_ = true;
    return true;
  }

  void remove(uintptr_t start, const Memory& buffer) {
    std::unique_lock lock(mutex_);
    const auto place = position_of(start, buffer);
    if (place == entries_.end()) return;
    const auto removed = entries_.extract(place);
    lock.unlock();  // Destroying the entry may run the application's callbacks.
  }

  /// The entry of this context that contains an address. The address just past an entry's end counts as
  /// inside it, unless another entry starts there.
  std::optional<Found> find(const Context& context, uintptr_t address) const {
    if (!was_used_) return std::nullopt;
    const std::scoped_lock lock(mutex_);
    for (auto below = entries_.lower_bound(address); below != entries_.end(); ++below) {
      const auto& [start, entry] = *below;
      if (address - start <= entry.size && entry.is_in(context)) return Found{entry, address - start};
      if (!Entry::may_overlap) break;
    }
    return std::nullopt;
  }

  /// Has the type Kernel::FindBuffer.
  static std::pair<Memory*, size_t> buffer_at(const Context& context, const void* address) {
    const std::optional<Found> found = get().find(context, reinterpret_cast<uintptr_t>(address));
    if (!found) return {};
    return {&*found->entry.buffer, found->offset};
  }

  void for_each(const std::function<void(const Entry&)>& visit) const {
    const std::scoped_lock lock(mutex_);
    for (const auto& [start, entry] : entries_) visit(entry);
  }

 private:
  auto position_of(uintptr_t start, const Memory& buffer) {
    const auto [first, end] = entries_.equal_range(start);
    const auto found =
        std::find_if(first, end, [&](const auto& one) { return &*one.second.buffer == &buffer; });
    return found != end ? found : entries_.end();
  }

  mutable ForkSafeMutex mutex_;  ///< Guards `entries_`. It is locked before the table of handles.
  std::multimap<uintptr_t, Entry, std::greater<>> entries_;
  std::atomic<bool> was_used_ = false;  ///< Spares most programs the lock in every transfer.
};

/// Reads an array of addresses, which need not be aligned.
template <class Address>
std::vector<Address> addresses_in(ByteView value) {
  require(value.size() % sizeof(Address) == 0, CL_INVALID_VALUE,
          "param_value_size is not a multiple of the size of a pointer");
  std::vector<Address> addresses(value.size() / sizeof(Address));
  std::ranges::copy(value, reinterpret_cast<uint8_t*>(addresses.data()));
  return addresses;
}

}  // namespace weft
