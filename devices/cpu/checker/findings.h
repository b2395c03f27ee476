#pragma once

#include <map>

#include "protocol/checks.h"

namespace weft {

/// Counts the faults that part of a launch has found, and keeps the first of each.
class Findings {
 public:
  /// What tells faults apart before they are put into words.
  struct Key {
    FaultKind kind;
    uint32_t site;
    uint32_t detail = 0;  ///< The other site of a race, or an origin.
    uint32_t object = unknown_object;

    auto operator<=>(const Key&) const = default;
  };

  /// Calls `describe` only for the first occurrence.
  template <class Describe>
  void add(const Key& key, uint64_t group, const Describe& describe) {
    if (const auto known = found_.find(key); known != found_.end())
      ++known->second.fault.count;
    else
      found_.emplace(key, Found{{group, found_.size()}, describe()});
  }

  void merge(Findings other);

  /// Writes each fault to the trace, or else to standard error if it is new to the process. Throws the first
  /// that fails the launch.
  void report() const;

 private:
  struct Found {
    std::pair<uint64_t, size_t> moment;  ///< The work-group, and the order within it.
    Fault fault;
  };

  std::map<Key, Found> found_;
};

std::string name_of_object(const CheckTables& tables, uint32_t object);

}  // namespace weft
