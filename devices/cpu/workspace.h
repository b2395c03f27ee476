#pragma once

#include "support/allocation.h"

namespace weft {

/// The local and scratch memory with which one thread runs work-groups. It is borrowed from a pool for the
/// lifetime of the object.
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
