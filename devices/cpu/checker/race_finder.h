#pragma once

#include "cpu/checker/history.h"
#include "cpu/checker/order.h"

namespace weft {

struct Race {
  Stamp earlier;
  FaultKind kind;
};

/// Compares the accesses of one thread's work-groups with the launch's earlier ones.
class RaceFinder {
 public:
  RaceFinder(const CheckTables& tables, const StampFormat& format, GroupOrder& order)
      : sites_(tables.sites), format_(format), order_(order) {}

  /// Records an access of `size` bytes, and returns the worst race that it is part of. The caller must keep
  /// other threads from those bytes meanwhile.
  std::optional<Race> access(History& history, Space space, size_t offset, size_t size, Stamp stamp);

 private:
  void compare(const AccessTables& tables, size_t unit);
  void compare(Stamp earlier);
  void record(AccessTables& tables, size_t unit);
  bool is_past(Stamp earlier);
  FaultKind kind_of(Stamp earlier) const;

  const std::vector<CheckSite>& sites_;
  StampFormat format_;
  GroupOrder& order_;
  // The current access.
  Stamp stamp_ = 0;
  const CheckSite* site_ = nullptr;
  Space space_ = Space::global;
  std::optional<Race> worst_;
};

}  // namespace weft
