// What every entry point uses: conversions between handles and objects, and from exceptions to error codes.
#pragma once

#include <bit>

#include "opencl/newer_headers.h"
#include "opencl/platform/platform.h"
#include "runtime/memory/image.h"
#include "runtime/memory/pipe.h"
#include "runtime/objects/sampler.h"
#include "runtime/programs/kernel.h"
#include "runtime/schedule/command_buffer.h"
#include "runtime/schedule/queue.h"
#include "runtime/schedule/semaphore.h"
#include "support/float_mode.h"
#include "support/threads.h"

namespace weft {

template <class Class, cl_int Invalid>
struct HandleFacts {
  using Type = Class;
  static constexpr cl_int invalid = Invalid;
};

// Never defined. Their return types map each type of handle to its class, and to the error code for an
// invalid one.
HandleFacts<Platform, CL_INVALID_PLATFORM> facts_of(cl_platform_id);
HandleFacts<Device, CL_INVALID_DEVICE> facts_of(cl_device_id);
HandleFacts<Context, CL_INVALID_CONTEXT> facts_of(cl_context);
HandleFacts<Queue, CL_INVALID_COMMAND_QUEUE> facts_of(cl_command_queue);
HandleFacts<Memory, CL_INVALID_MEM_OBJECT> facts_of(cl_mem);
HandleFacts<Sampler, CL_INVALID_SAMPLER> facts_of(cl_sampler);
HandleFacts<Program, CL_INVALID_PROGRAM> facts_of(cl_program);
HandleFacts<Kernel, CL_INVALID_KERNEL> facts_of(cl_kernel);
HandleFacts<Event, CL_INVALID_EVENT> facts_of(cl_event);
HandleFacts<CommandBuffer, cl::invalid_command_buffer> facts_of(cl::CommandBufferHandle);
HandleFacts<MutableCommand, cl::invalid_mutable_command> facts_of(cl::MutableCommandHandle);
HandleFacts<Semaphore, CL_INVALID_SEMAPHORE_KHR> facts_of(cl_semaphore_khr);

template <class H>
using FactsOf = decltype(facts_of(H{}));

/// A pointer to a T that converts implicitly to T's handle type, such as cl_mem for a Memory, and to no
/// other.
template <class T>
struct HandleTo {
  const Handle* handle;

  template <class H>
    requires std::is_base_of_v<typename FactsOf<H>::Type, T>
  operator H() const {
    return reinterpret_cast<H>(const_cast<Handle*>(handle));
  }
};

template <class T>
HandleTo<T> handle(const T* object) {
  return {object};
}
template <std::derived_from<Object> T>
HandleTo<T> handle(const T& object) {
  return {&object};
}

/// Gives the application its first reference to a new object, and returns the handle.
template <class T>
HandleTo<T> publish(const Ref<T>& object) {
  object->publish();
  return handle(*object);
}

/// The API call that this thread is executing. An error is reported to the context of the first handle that
/// the call validates.
class Call {
 public:
  explicit Call(const char* name);
  Call(const Call&) = delete;
  ~Call();

  static void belongs_to(const Context& context);
  /// Reports the exception that is being handled, and returns its error code.
  cl_int failed() const noexcept;

 private:
  DefaultFloatMode float_mode_;  ///< Also inherited by threads that the driver starts during the call.
  const char* name_;
  Call* outer_;  ///< The enclosing call, if this one is made from a callback.
  const Handle* context_ = nullptr;
};

/// What an API call returns while the process is exiting. The system has killed the driver's threads by then,
/// perhaps with locks held, so no work is safe. clRelease* succeeds without doing anything, and any other
/// call fails.
cl_int status_at_exit(std::string_view entry_point);

/// Runs the body of an entry point that returns an error code, and converts any exception to one.
template <class Body>
cl_int guarded(const Body& body, const char* name = __builtin_FUNCTION()) noexcept {
  if (process_is_ending()) return status_at_exit(name);
  Call call(name);
  try {
    body();
    return CL_SUCCESS;
  } catch (...) {
    return call.failed();
  }
}

/// The form for an entry point that returns a handle or a pointer. After an error that is null, and the code
/// is in `*status`.
template <class Body>
auto guarded(cl_int* status, const Body& body, const char* name = __builtin_FUNCTION()) noexcept {
  decltype(body()) result{};
  const cl_int code = guarded([&] { result = body(); }, name);
  if (status != nullptr) *status = code;
  return result;
}

const char* name_of(ObjectKind kind);

/// Returns the object behind an application's handle, or throws `invalid` if there is none.
template <class H>
auto& checked(H given, cl_int invalid = FactsOf<H>::invalid) {
  using T = typename FactsOf<H>::Type;
  auto* object = static_cast<T*>(Object::find(given, T::object_kind));
  if (object == nullptr)
    fail(invalid, "a ", name_of(T::object_kind), " handle is invalid, or has been released");
  if constexpr (std::is_same_v<T, Context>) Call::belongs_to(*object);
  if constexpr (requires { object->context(); }) Call::belongs_to(object->context());
  return *object;
}

/// Returns `object`, or throws CL_INVALID_CONTEXT if it belongs to another context.
template <class T>
T& in_context(const Context& context, T& object) {
  require(&object.context() == &context, CL_INVALID_CONTEXT, "the ", name_of(T::object_kind),
          " is in another context");
  return object;
}

Memory& checked_buffer(cl_mem buffer);
Image& checked_image(cl_mem image);
Pipe& checked_pipe(cl_mem pipe);
/// Throws CL_INVALID_COMMAND_QUEUE for an on-device queue.
Queue& checked_host_queue(Queue& queue);
/// Throws CL_INVALID_OPERATION unless the device has the feature, which `name` names in the message.
void require_feature(const Device& device, Feature feature, const char* name);
/// The same for at least one of a context's devices. Returns the capabilities of those that have it.
std::vector<const Capabilities*> require_feature(const Context& context, Feature feature, const char* name);
/// Each throws CL_INVALID_OPERATION if there is no shared virtual memory at all.
void require_svm(const Device& device);
void require_svm(const Context& context);
/// Throws CL_INVALID_PLATFORM unless the platform is Weft's or null.
void check_platform(cl_platform_id platform);

template <class H>
cl_int retain(H given, const char* name = __builtin_FUNCTION()) {
  return guarded([&] { checked(given).retain_for_application(); }, name);
}

template <class H>
cl_int release(H given, const char* name = __builtin_FUNCTION()) {
  return guarded(
      [&] {
        require(checked(given).release_for_application(), FactsOf<H>::invalid,
                "the application has already released all its references");
      },
      name);
}

template <class Callback>
void check_callback(Callback callback, const void* user_data) {
  require(callback != nullptr || user_data == nullptr, CL_INVALID_VALUE,
          "user_data is given, but the callback is null");
}

/// Validates an optional array. Its count must be zero exactly if its pointer is null.
template <class T>
std::span<const T> checked_list(size_t count, const T* items, const char* what,
                                cl_int invalid = CL_INVALID_VALUE) {
  require((count == 0) == (items == nullptr), invalid, "for ", what, ", the count is ", count,
          " but the pointer is ", items == nullptr ? "null" : "not null");
  return {items, count};
}

/// The number of words that a property takes, with its name. A few have a zero-terminated list for a value.
template <class T>
size_t property_length(const T* property) {
  const auto name = static_cast<cl_properties>(*property);
  if (name != cl::mem_device_handle_list && name != cl::semaphore_device_handle_list &&
      name != CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR)
    return 2;
  size_t length = 2;
  while (property[length - 1] != 0) ++length;
  return length;
}

/// Calls `take(name, value)` for each pair in a zero-terminated property list, which may be null. Returns a
/// copy of the list.
template <class T, class Take>
std::vector<T> read_properties(const T* list, cl_int invalid, const Take& take) {
  if (list == nullptr) return {};
  const T* end = list;
  for (; *end != 0; end += property_length(end)) {
    for (const T* earlier = list; earlier != end; earlier += property_length(earlier))
      require(*earlier != *end, invalid, "the property ", *end, " is given twice");
    take(end[0], end[1]);
  }
  return {list, end + 1};
}

/// Looks up a property in a list that read_properties has returned, and returns the words after its name.
template <class T>
std::span<const T> words_of_property(const std::vector<T>& list, std::type_identity_t<T> name) {
  for (size_t i = 0; i + 1 < list.size(); i += property_length(&list[i]))
    if (list[i] == name) return {&list[i + 1], property_length(&list[i]) - 1};
  return {};
}

template <class T>
std::optional<T> property_in(const std::vector<T>& list, std::type_identity_t<T> name) {
  const std::span<const T> words = words_of_property(list, name);
  return words.empty() ? std::nullopt : std::optional(words[0]);
}

/// Returns the devices in a list-valued property. Throws CL_INVALID_DEVICE if it is there but empty, or has a
/// device from outside the context.
Devices devices_in_property(const std::vector<cl_properties>& list, cl_properties name,
                            const Context& context);

/// How many of the flags in `group` are set.
inline int count_of(cl_bitfield flags, cl_bitfield group) { return std::popcount(flags & group); }

}  // namespace weft
