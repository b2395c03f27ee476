// The lifetime of everything that the application holds by a handle.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "runtime/objects/error.h"
#include "runtime/objects/heap_trimmer.h"

namespace weft {

enum class ObjectKind : uint8_t {
  platform,
  device,
  context,
  queue,
  memory,
  sampler,
  program,
  kernel,
  event,
  command_buffer,
  mutable_command
};

/// What a handle points to. The ICD loader reads its first word.
struct Handle {
  const void* dispatch_table;
  ObjectKind kind;
};

/// Defined beside the entry points.
const void* dispatch_table();

/// Lives while the application or another object refers to it. The application's references are counted
/// apart, so that it sees only its own and cannot release ours.
class Object : public Handle {
 public:
  Object(const Object&) = delete;

  /// The live object behind a handle, or null. The handle may be any value at all.
  static Object* find(const void* handle, ObjectKind kind);

  /// Gives the application its first reference. Only from now on is the handle valid.
  void publish();
  /// Makes the handle valid, for an object that the application cannot retain or release.
  void make_findable();
  void retain_for_application();
  /// Returns false if the application has no reference left to release.
  bool release_for_application();
  cl_uint application_references() const { return application_references_; }

 protected:
  explicit Object(ObjectKind kind) : Handle{weft::dispatch_table(), kind} {}
  virtual ~Object();
  /// The application has released its last reference.
  virtual void on_application_release() noexcept {}

 private:
  template <class T>
  friend class Ref;

  void retain() { references_.fetch_add(1, std::memory_order_relaxed); }
  bool retain_if_alive() {
    cl_uint count = references_.load(std::memory_order_relaxed);
    while (count != 0 && !references_.compare_exchange_weak(count, count + 1, std::memory_order_relaxed)) {
    }
    return count != 0;
  }
  void release() {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

  std::atomic<cl_uint> references_ = 0;  ///< The application's and ours.
  std::atomic<cl_uint> application_references_ = 0;
  bool published_ = false;
  HeapTrimmer trimmer_;
};

/// One of our references to an Object, or to none.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(T* object) : object_(object) {
    if (object_ != nullptr) object_->retain();
  }
  Ref(T& object) : Ref(&object) {}
  Ref(const Ref& other) : Ref(other.get()) {}
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) object_->release();
  }

  /// Null if the object's last reference has gone. The caller keeps its destructor from finishing meanwhile.
  static Ref if_alive(T& object) {
    Ref reference;
    if (static_cast<Object&>(object).retain_if_alive()) reference.object_ = &object;
    return reference;
  }

  T* get() const { return static_cast<T*>(object_); }
  T* operator->() const { return get(); }
  T& operator*() const { return *get(); }
  explicit operator bool() const { return object_ != nullptr; }
  bool operator==(const Ref&) const = default;

 private:
  Object* object_ = nullptr;
};

template <class T, class... Arguments>
Ref<T> make(Arguments&&... arguments) {
  return Ref<T>(new T(std::forward<Arguments>(arguments)...));
}

}  // namespace weft
