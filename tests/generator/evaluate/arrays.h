// The evaluator's arrays, with enough of each byte's history to find races.
#pragma once

#include <stdexcept>

#include "program.h"

namespace weft::generator {

/// The program has no single right result: it races, say, or reads what nobody wrote.
struct Undefined : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Address {
  int64_t array = 0;
  int64_t offset = 0;
};

using Contents = std::vector<uint8_t>;

/// Extends a buffer to `bytes` with what it holds there before a launch.
void append_initial_contents(const Array& array, size_t bytes, Contents& contents);

class Memory {
 public:
  Memory(const Program& program, const Launch& launch);

  void start_group(int items);
  void pass_barrier() { ++interval_; }

  /// `actor` is the work-item's linear local id, or negative for an atomic update.
  Value load(Address address, Type type, int actor);
  void store(Address address, Type type, int actor, const Value& value);
  Array::Kind kind_of(Address address) const { return arrays_[address.array].kind; }

  /// What each buffer holds, up to the last element that was touched. Empty for the other arrays, and for a
  /// buffer that shares another's memory.
  std::vector<Contents> buffers() const;

 private:
  struct Touch {
    int interval = 0;  ///< Between two barriers of one group. Zero is before the launch.
    int actor = 0;
  };
  struct History {
    Touch written;
    Touch read;
  };
  struct Storage {
    Contents values;               ///< Grows as a buffer is touched.
    std::vector<History> history;  ///< Empty for an input.
    int alignment = 1;             ///< The largest element that was accessed.
  };

  /// Checks the bounds, and returns the place in `storage_`.
  Address locate(Address address, Type type, int actor);
  bool is_ordered(Touch earlier, int actor) const;
  void check_order(Touch earlier, int actor, Address address) const;

  const std::vector<Array>& arrays_;
  bool overlapping_;
  std::vector<Storage> storage_;
  int interval_ = 0;
  int group_start_ = 0;
};

}  // namespace weft::generator
