#pragma once

#include "runtime/device/device.h"
#include "runtime/schedule/event.h"

namespace weft {

/// A binary cl_semaphore_khr. Unless it is external, it lives in the event graph: each wait command depends
/// on a user event, its *gate*, which a signal completes. So no thread ever blocks on it.
class Semaphore : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::semaphore;

  Semaphore(Context& context, Device& device, std::vector<cl_properties> properties,
            std::unique_ptr<ExternalSemaphore> external)
      : Object(object_kind),
        context_(context),
        device_(device),
        properties_(std::move(properties)),
        external_(std::move(external)) {}

  Context& context() const { return *context_; }
  Device& device() const { return *device_; }
  const std::vector<cl_properties>& properties() const { return properties_; }
  /// Null unless the semaphore is imported or exportable.
  ExternalSemaphore* external() const { return external_.get(); }

  /// The answer to CL_SEMAPHORE_PAYLOAD_KHR. It knows nothing of what other APIs do.
  bool is_signalled() const { return is_signalled_; }
  void set_signalled(bool is_signalled) { is_signalled_ = is_signalled; }

  /// Returns the gate for a new wait command.
  Ref<Event> next_gate();
  /// Follows the end of a signal command. Its final status goes to the oldest gate, or else to the next.
  void open_gate(cl_int status);

 private:
  Ref<Context> context_;
  Ref<Device> device_;
  std::vector<cl_properties> properties_;
  std::unique_ptr<ExternalSemaphore> external_;
  std::atomic<bool> is_signalled_ = false;

  std::mutex mutex_;  ///< Guards the members below. No other lock is taken while it is held.
  std::list<Ref<Event>> closed_gates_;
  std::optional<cl_int> unused_signal_;
};

}  // namespace weft
