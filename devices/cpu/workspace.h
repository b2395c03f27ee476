#pragma once

#include "support/allocation.h"

namespace weft {

/// One thread's local and scratch memory, borrowed from a pool for as long as this lives.
class Workspace {
 public:
  Workspace(size_t local_bytes, size_t scratch_bytes);
  Workspace(const Workspace&) = delete;
  ~Workspace();

  void* local_memory() const;
  void* scratch() const { return block_.data() + scratch_offset_; }

 private:
  size_t scratch_offset_;
  Allocation block_;
};

}  // namespace weft
