// Finds the buffer that a raw pointer points into. A kernel that is given the buffer, and not just the
// pointer, has it brought to its device, and gets code that knows what overlaps.
#pragma once

#include "opencl/api.h"

namespace weft {

/// Its Entry has a `size`. All contexts share one, since no two live allocations have an address in common.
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

  /// Returns false if it was there already.
  bool add(uintptr_t start, Entry entry) {
    const std::scoped_lock lock(mutex_);
    return entries_.emplace(start, std::move(entry)).second;
  }

  void remove(uintptr_t start) {
    std::unique_lock lock(mutex_);
    const auto removed = entries_.extract(start);
    lock.unlock();  // Destroying it may run the application's callbacks.
  }

  /// The address just past an entry counts as the entry's, unless another starts there.
  std::optional<Found> find(uintptr_t address) const {
    const std::scoped_lock lock(mutex_);
    const auto below = entries_.lower_bound(address);
    if (below == entries_.end() || address - below->first > below->second.size) return std::nullopt;
    return Found{below->second, address - below->first};
  }

  void for_each(const std::function<void(const Entry&)>& visit) const {
    const std::scoped_lock lock(mutex_);
    for (const auto& [start, entry] : entries_) visit(entry);
  }

 private:
  mutable std::mutex mutex_;
  std::map<uintptr_t, Entry, std::greater<>> entries_;
};

/// Reads an array of addresses, which need not be aligned.
template <class Address>
std::vector<Address> addresses_in(ByteView value) {
  require(value.size() % sizeof(Address) == 0, CL_INVALID_VALUE,
          "the size is not that of an array of pointers");
  std::vector<Address> addresses(value.size() / sizeof(Address));
  std::ranges::copy(value, reinterpret_cast<uint8_t*>(addresses.data()));
  return addresses;
}

}  // namespace weft
