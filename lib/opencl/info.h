#pragma once

#include <cstring>

#include "opencl/api.h"

namespace weft {

/// Writes the answer of a clGet*Info call. It holds that call's last three arguments.
class InfoReply {
 public:
  InfoReply(size_t capacity, void* value, size_t* size) : capacity_(capacity), value_(value), size_(size) {}

  /// Answers with one value. T is never deduced, because it decides the size of the answer.
  template <class T>
  void as(std::type_identity_t<T> value) const {
    bytes(&value, sizeof value);
  }
  template <class T>
  void list(std::span<const std::type_identity_t<T>> items) const {
    bytes(items.data(), items.size_bytes());
  }
  void text(const std::string& text) const { bytes(text.c_str(), text.size() + 1); }
  template <class H, class T>
  void handles(const std::vector<Ref<T>>& objects) const {
    std::vector<H> handles;
    handles.reserve(objects.size());
    for (const Ref<T>& object : objects) handles.push_back(handle(*object));
    list<H>(handles);
  }
  void devices(const Devices& devices) const { handles<cl_device_id>(devices); }

  /// Reports the size of an answer that the caller will write itself. Returns where to write it, or null if
  /// only the size was asked for.
  void* reserve(size_t size) const {
    require(value_ == nullptr || capacity_ >= size, CL_INVALID_VALUE, "the result needs ", size,
            " bytes, but param_value_size is ", capacity_);
    if (size_ != nullptr) *size_ = size;
    return value_;
  }

  [[noreturn]] static void unknown(cl_uint name) {
    fail(CL_INVALID_VALUE, "the param_name ", name, " is unknown");
  }

 private:
  void bytes(const void* data, size_t size) const {
    if (void* capacity = reserve(size); capacity != nullptr && size != 0) std::memcpy(capacity, data, size);
  }

  size_t capacity_;
  void* value_;
  size_t* size_;
};

inline cl_name_version name_version(std::string_view name, cl_version version) {
  cl_name_version entry{.version = version};
  name.copy(entry.name, sizeof entry.name - 1);
  return entry;
}

}  // namespace weft
