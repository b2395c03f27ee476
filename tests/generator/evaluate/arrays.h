// The evaluator's memory. It records the last read and write of each byte, to detect data races.
#pragma once

#include <stdexcept>

#include "program.h"

namespace weft::generator {

/// Thrown when a generated kernel has undefined behaviour, such as a data race or an uninitialised read.
struct UndefinedBehavior : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Address {
  int64_t array = 0;
  int64_t offset = 0;
};

using Contents = std::vector<uint8_t>;

/// Grows `contents` to `bytes`, filling the new part with the values that `array` holds before a launch.
void append_initial_contents(const Array& array, size_t bytes, Contents& contents);

class Memory {
 public:
  Memory(const Program& program, const Launch& launch);

  void start_group(int items);
  void pass_barrier() { ++interval_; }

  /// `actor` identifies who makes the access: the work-item's linear local id, or a negative number for each
  /// kind of atomic update.
  Value load(Address address, Type type, int actor);
  void store(Address address, Type type, int actor, const Value& value);
  /// Records a race or a use of an uninitialised value. Evaluation goes on, so that the buffers get their
  /// sizes.
  void note_fault(const std::string& text) {
    if (first_fault_.empty()) first_fault_ = text;
  }
  const std::string& first_fault() const { return first_fault_; }
  Array::Kind kind_of(Address address) const { return arrays_[address.array].kind; }

  /// Returns the contents of each buffer, up to the last element accessed. The entry is empty for a local or
  /// private array, and for a buffer that aliases another.
  std::vector<Contents> buffers() const;

 private:
  struct Access {
    int interval = 0;  ///< Counts work-groups started and barriers passed. Zero means never accessed.
    int actor = 0;
  };
  struct History {
    Access written;
    Access read;
  };
  struct Storage {
    Contents values;               ///< For a buffer, grows to cover each access.
    std::vector<History> history;  ///< One entry per byte. Empty for an input buffer.
    int alignment = 1;             ///< The size in bytes of the largest element accessed.
  };

  /// Checks the bounds of an access, and translates its address to a position in `storage_`.
  Address locate(Address address, Type type, int actor);
  /// True if an access by `actor` now would not race with the `earlier` one.
  bool is_ordered(Access earlier, int actor) const;
  void check_order(Access earlier, int actor, Address address);

  const std::vector<Array>& arrays_;
  bool overlapping_;
  std::vector<Storage> storage_;
  std::string first_fault_;
  int interval_ = 0;
  int group_start_ = 0;
};

}  // namespace weft::generator
