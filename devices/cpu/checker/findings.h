#pragma once

#include <map>

#include "protocol/checks.h"

namespace weft {

/// Counts the faults that part of a launch has found, and keeps the first of each in the lowest work-group
/// that has it, so that the report does not depend on which thread ran which group.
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

  /// Calls `describe` only for an occurrence that is kept.
  template <class Describe>
  void add(const Key& key, uint64_t group, const Describe& describe) {
    const auto known = found_.find(key);
    if (known != found_.end() && known->second.moment.first <= group)
      ++known->second.fault.count;
    else
      keep(key, {{group, kept_++}, describe()});
  }

  void merge(const Findings& other);

  /// Writes each fault to the trace, or else to standard error if it is new to the process. Throws the first
  /// that fails the launch, unless WEFT_KEEP_GOING is set.
  void report() const;

 private:
  struct Found {
    std::pair<uint64_t, size_t> moment;  ///< The work-group, and the order within it.
    Fault fault;
  };

  /// Adds the counts, and keeps the earlier occurrence.
  void keep(const Key& key, Found found);

  std::map<Key, Found> found_;
  size_t kept_ = 0;
};

std::string name_of_object(const CheckTables& tables, uint32_t object);

}  // namespace weft
