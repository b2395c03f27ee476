#include "runtime/object.h"

#include <array>
#include <mutex>
#include <unordered_set>

namespace weft {
namespace {

/// A share of the valid handles. There are several, so that threads seldom meet at a lock.
struct alignas(64) Shard {
  std::mutex mutex;
  std::unordered_set<const void*> handles;
};

Shard& shard_of(const void* handle) {
  static auto& shards = *new std::array<Shard, 31>;
  return shards[reinterpret_cast<uintptr_t>(handle) % shards.size()];
}

}  // namespace

Object* Object::find(const void* handle, ObjectKind kind) {
  Shard& shard = shard_of(handle);
  const std::scoped_lock lock(shard.mutex);
  if (!shard.handles.contains(handle)) return nullptr;
  auto* found = static_cast<Handle*>(const_cast<void*>(handle));
  return found->kind == kind ? static_cast<Object*>(found) : nullptr;
}

void Object::publish() {
  make_findable();
  retain_for_application();
}

void Object::make_findable() {
  const Handle* handle = this;
  Shard& shard = shard_of(handle);
  const std::scoped_lock lock(shard.mutex);
  shard.handles.insert(handle);
  published_ = true;
}

void Object::retain_for_application() {
  retain();
  ++application_references_;
}

bool Object::release_for_application() {
  cl_uint count = application_references_;
  do {
    if (count == 0) return false;
  } while (!application_references_.compare_exchange_weak(count, count - 1));
  release();
  return true;
}

Object::~Object() {
  if (!published_) return;
  const Handle* handle = this;
  Shard& shard = shard_of(handle);
  const std::scoped_lock lock(shard.mutex);
  shard.handles.erase(handle);
}

}  // namespace weft
