#pragma once

#include "offload/accelerator.h"

namespace weft {

/// Copies between an accelerator and any host memory.
///
/// The accelerator's DMA engine reaches only pinned memory. A large copy of pageable memory goes through two
/// pinned buffers in turn: the CPU's threads fill or empty one while the accelerator works on the other.
class Staging {
 public:
  Staging(Accelerator& accelerator, Device& host) : accelerator_(accelerator), host_(host) {}

  // Each copy is complete when the stream has passed it.
  void upload(CommandStream& stream, uintptr_t to, const uint8_t* from, size_t size);
  void download(CommandStream& stream, uint8_t* to, uintptr_t from, size_t size);
  /// For a few kibibytes of pageable memory. Waits for the stream, which is quicker than the driver's own
  /// wait.
  void download_now(CommandStream& stream, uint8_t* to, uintptr_t from, size_t size);

  static constexpr size_t most_small_bytes = 32 << 10;

 private:
  struct Buffer {
    uint8_t* bytes = nullptr;
    std::unique_ptr<Stream::Marker> busy_until;  ///< Follows the accelerator's last copy to or from it.
  };
  struct Pair {
    std::unique_ptr<DeviceMemory::Block> block;
    std::array<Buffer, 2> buffers;
  };

  /// Calls `work` with a pair of buffers. Returns false if the copy gains nothing from them, or there are
  /// none.
  template <class Work>
  bool with_buffers(const void* host, size_t size, const Work& work);
  Pair take_pair();
  void copy_on_host(uint8_t* to, const uint8_t* from, size_t size);

  Accelerator& accelerator_;
  Device& host_;
  std::mutex mutex_;  ///< Guards the members below. No other lock is taken while it is held.
  std::vector<Pair> idle_;
  std::vector<std::unique_ptr<DeviceMemory::Block>> idle_small_;
};

}  // namespace weft
