#pragma once

#include "cpu/checker/launch_checks.h"
#include "cpu/checker/race_finder.h"

namespace weft {

/// One call of the hook.
struct Caller {
  uint32_t site;
  uint32_t item;  ///< The linear local id.
};

/// Puts into words the faults that one thread finds.
class Reporter {
 public:
  Reporter(LaunchChecks& checks, const GroupOrder& order) : checks_(checks), order_(order) {}

  /// `group` is a linear id in the whole launch.
  void begin_group(uint64_t group) {
    group_ = group;
    has_stopped_item_ = false;
  }
  const Findings& findings() const { return findings_; }

  void out_of_bounds(Caller caller, uint32_t object, int64_t offset, uint64_t size, uint64_t bytes);
  void outside_image(Caller caller, uint32_t object, std::array<int32_t, 3> position,
                     std::array<uint32_t, 3> size);
  void divergent_barrier(Caller caller);
  /// For use_after_free and read_only.
  void forbidden_access(FaultKind kind, Caller caller, uint32_t object);
  /// `object` is where a result was to be stored.
  void uninitialized(Caller caller, uint8_t origin, uint32_t object = unknown_object);
  void race(Caller caller, const Race& race, uint32_t object, Space space);

 private:
  const CheckSite& site(uint32_t index) const { return checks_.tables().sites[index]; }
  Party party(uint64_t group, uint32_t item, uint32_t site) const;
  Fault fault(FaultKind kind, Caller caller, std::string object, const std::string& predicate) const;
  std::string cause_of(const Race& race, Caller caller, Space space) const;

  LaunchChecks& checks_;
  const GroupOrder& order_;
  uint64_t group_ = 0;
  /// What the rest of the group then misses from that work-item would only be noise.
  bool has_stopped_item_ = false;
  Findings findings_;
};

}  // namespace weft
