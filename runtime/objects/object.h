// Reference counting and handle validation, for every object that the application has a handle to.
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
  mutable_command,
  semaphore
};

/// What a cl_context, a cl_mem or any other handle points to. The ICD loader reads its first word.
struct Handle {
  const void* dispatch_table;
  ObjectKind kind;
};

/// The ICD dispatch table. It is defined in lib/opencl.
const void* dispatch_table();

/// An object lives while the application or another object refers to it. The application's references are
/// also counted separately, so that CL_*_REFERENCE_COUNT shows only those, and a surplus clRelease* cannot
/// take one of the driver's.
class Object : public Handle {
 public:
  Object(const Object&) = delete;

  /// Returns the live object of this kind that a handle points to, or null. The handle may have any value: it
  /// is looked up in a table before it is dereferenced.
  static Object* find(const void* handle, ObjectKind kind);

  /// Makes the handle valid, and gives the application its first reference.
  void publish();
  /// Makes the handle valid, without giving the application a reference.
  void make_findable();
  void retain_for_application();
  /// Returns false if the application has no reference left to release.
  bool release_for_application();
  cl_uint application_references() const { return application_references_; }

 protected:
  explicit Object(ObjectKind kind) : Handle{weft::dispatch_table(), kind} {}
  virtual ~Object();
  /// Called when the application releases its last reference. The driver may still hold others.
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

  std::atomic<cl_uint> references_ = 0;  ///< The application's and the driver's together.
  std::atomic<cl_uint> application_references_ = 0;
  bool published_ = false;
  HeapTrimmer trimmer_;
};

/// A counted reference that the driver holds to an Object. It may be null.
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

  /// Returns a null reference if the object is already being destroyed. The caller must hold a lock that
  /// keeps the destructor from finishing meanwhile.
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
