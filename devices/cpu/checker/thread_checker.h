#pragma once

#include "abi/launch_record.h"
#include "cpu/checker/reporter.h"
#include "cpu/pieces.h"

namespace weft {

/// Runs work-groups of checked code on one thread, and answers the code's calls (protocol/checks.h).
class ThreadChecker : CheckRecord {
 public:
  ThreadChecker(LaunchChecks& checks, const LaunchRecord& box, void* local_memory, void* scratch);

  void run(KernelEntry entry, IndexRange groups);
  /// Hands the findings to the launch.
  void finish() { checks_.add(reporter_.findings()); }

 private:
  /// Up to eight bytes at an address.
  struct Piece {
    uint64_t address;
    uint32_t object;
    size_t size;
  };
  /// What a site found last, and will probably find again.
  struct SiteCache {
    Region* region = nullptr;
    uint32_t origin_object = 0;
    uint8_t origin = 0;
  };

  static uint64_t answer(CheckRecord* record, uint64_t place, uint64_t a, uint64_t b, uint64_t c, uint64_t d);
  uint64_t answer_rare(Caller caller, uint64_t a, uint64_t b, uint64_t c, uint64_t d);

  uint64_t read(Caller caller, Piece piece);
  /// With a value, it also makes the write, so that the next work-item finds that value there.
  void write(Caller caller, Piece piece, uint64_t shadow, const void* value);
  uint64_t update(Caller caller, Piece piece, uint64_t shadow);
  void move_block(Caller caller, uint64_t to, uint64_t objects, uint64_t size, uint64_t source);
  uint64_t locate(Caller caller, uint64_t address);
  void outside_image(Caller caller, uint64_t descriptor, std::array<int32_t, 3> position);

  Region* region_of(Caller caller, Piece& piece);
  uint8_t* private_shadow(Piece piece) const;
  uint64_t shadow_in(const Region& region, Caller caller, Piece piece);
  void find_races(Region& region, Caller caller, Piece piece, bool is_unchanged = false);
  Space space_of(uint64_t address) const {
    return local_.contains(address, 1) ? Space::local : Space::global;
  }

  LaunchChecks& checks_;
  const CheckTables& tables_;
  LaunchRecord box_;
  void* scratch_;
  StampFormat format_;
  GroupOrder order_;
  RaceFinder races_;
  Reporter reporter_;
  Bytes local_states_;
  Region local_;
  Bytes group_scratch_states_;
  std::optional<Region> group_scratch_;
  std::vector<SiteCache> caches_;
  bool lacks_memory_ = false;
};

}  // namespace weft
