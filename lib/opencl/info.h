#pragma once

#include <cstring>

#include "opencl/api.h"

namespace weft {

/// The last three arguments of every clGet*Info.
class InfoReply {
 public:
  InfoReply(size_t room, void* value, size_t* size) : room_(room), value_(value), size_(size) {}

  /// The type must be written out, since it decides the size of the answer.
  template <class T>
  void as(std::type_identity_t<T> value) const {
    bytes(&value, sizeof value);
  }
  template <class T>
  void list(std::span<const std::type_identity_t<T>> items) const {
    bytes(items.data(), items.size_bytes());
  }
  void text(const std::string& text) const { bytes(text.c_str(), text.size() + 1); }
  void devices(const Devices& devices) const {
    std::vector<cl_device_id> handles;
    for (const Ref<Device>& device : devices) handles.push_back(handle(*device));
    list<cl_device_id>(handles);
  }

  /// For an answer that the caller writes itself. Returns null if only the size is wanted.
  void* reserve(size_t size) const {
    require(value_ == nullptr || room_ >= size, CL_INVALID_VALUE, "the answer needs ", size, " bytes, not ",
            room_);
    if (size_ != nullptr) *size_ = size;
    return value_;
  }

  [[noreturn]] static void unknown(cl_uint name) {
    fail(CL_INVALID_VALUE, "the query ", name, " is unknown");
  }

 private:
  void bytes(const void* data, size_t size) const {
    if (void* room = reserve(size); room != nullptr && size != 0) std::memcpy(room, data, size);
  }

  size_t room_;
  void* value_;
  size_t* size_;
};

inline cl_name_version name_version(std::string_view name, cl_version version) {
  cl_name_version entry{.version = version};
  name.copy(entry.name, sizeof entry.name - 1);
  return entry;
}

}  // namespace weft
