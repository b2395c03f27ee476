#include "runtime/objects/object.h"

#include <array>
#include <unordered_set>

#include "support/fork.h"

namespace weft {
namespace {

/// A part of the table of valid handles. The table is sharded so that threads seldom contend for a mutex.
struct alignas(64) Shard {
  ForkSafeMutex mutex;
  std::unordered_set<const void*> handles;

  /// Gives back the buckets that a burst of objects has left unused.
  void shrink_if_sparse() noexcept try {
    constexpr size_t few_buckets = 4096;
    if (handles.bucket_count() > few_buckets && handles.size() < handles.bucket_count() / 16)
      handles.rehash(0);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the table stays as it is.
  }
};

using Shards = std::array<Shard, 31>;

Shards& all_shards() {
  static Shards& shards = *new Shards;
  return shards;
}

Object* object_at(const void* handle) {
  return static_cast<Object*>(static_cast<Handle*>(const_cast<void*>(handle)));
}

Shard& shard_of(const void* handle) {
  Shards& shards = all_shards();
  return shards[reinterpret_cast<uintptr_t>(handle) % shards.size()];
}

}  // namespace

Object* Object::find(const void* handle, ObjectKind kind) {
  Shard& shard = shard_of(handle);
  const std::scoped_lock lock(shard.mutex);
  if (!shard.handles.contains(handle)) return nullptr;
  Object* found = object_at(handle);
  // An object with no references is being destroyed, and a destructor callback may be passing its handle to
  // us.
  return found->kind == kind && found->references_.load(std::memory_order_relaxed) != 0 ? found : nullptr;
}

void Object::publish() {
  make_findable();
  retain_for_application();
}

void Object::make_findable() {
  if (published_) return;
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
  if (count == 1) on_application_release();
  release();
  return true;
}

Object::~Object() {
  if (!published_) return;
  const Handle* handle = this;
  Shard& shard = shard_of(handle);
  const std::scoped_lock lock(shard.mutex);
  shard.handles.erase(handle);
  shard.shrink_if_sparse();
}

}  // namespace weft
