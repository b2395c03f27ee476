#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace weft {

/// Who made an access, where and when. Zero stands for none.
using Stamp = uint64_t;

/// Packs a Stamp's fields, from the top: the work-group, the linear local id, the group's time, whether a
/// write left memory unchanged, and the site plus one. The time gets the bits that the launch leaves over.
class StampFormat {
 public:
  StampFormat(uint64_t groups, uint64_t items_in_group, uint64_t sites)
      : time_shift_(std::bit_width(sites) + 1),
        group_shift_(64 - std::max<int>(std::bit_width(groups - 1), 1)),
        item_shift_(std::max<int>(group_shift_ - std::bit_width(items_in_group - 1), time_shift_)) {}

  Stamp stamp(uint64_t group, uint64_t item, uint64_t time, uint32_t site) const {
    return group << group_shift_ | item << item_shift_ | time << time_shift_ | (site + 1);
  }
  Stamp unchanged_bit() const { return Stamp{1} << (time_shift_ - 1); }
  uint64_t last_time() const { return (uint64_t{1} << (item_shift_ - time_shift_)) - 1; }

  uint64_t group(Stamp stamp) const { return stamp >> group_shift_; }
  uint32_t item(Stamp stamp) const { return (stamp & ((Stamp{1} << group_shift_) - 1)) >> item_shift_; }
  uint64_t time(Stamp stamp) const { return stamp >> time_shift_ & last_time(); }
  uint32_t site(Stamp stamp) const { return (stamp & (unchanged_bit() - 1)) - 1; }

  bool have_same_group(Stamp a, Stamp b) const { return (a ^ b) >> group_shift_ == 0; }
  bool have_same_item(Stamp a, Stamp b) const { return (a ^ b) >> item_shift_ == 0; }

 private:
  int time_shift_;
  int group_shift_;
  int item_shift_;
};

}  // namespace weft
