#pragma once

#include "vulkan/gpu.h"

namespace weft::vulkan {

using Semaphore = std::shared_ptr<const VkSemaphore>;

/// `details` is the chain of structures for VkSemaphoreCreateInfo.
Semaphore create_semaphore(VkDevice device, const void* details);

/// A stream's commands, gathered into numbered *batches*: command buffers that are submitted in order. A
/// timeline semaphore counts the batches that have ended. Any thread may call any function.
class Batches {
  struct Batch;

 public:
  explicit Batches(Gpu& gpu);
  Batches(const Batches&) = delete;
  ~Batches() { close(); }

  /// Adds to the open batch, and keeps other threads out while it lives.
  class Recording {
   public:
    struct Scratch {
      uint8_t* bytes;
      Place place;
      uintptr_t device_address;
    };

    explicit Recording(Batches& batches);

    VkCommandBuffer commands() const;
    uint64_t batch() const;
    /// Returns the command buffer, for a command that starts when all earlier ones have ended.
    VkCommandBuffer next_command();
    /// Memory for the host to fill, which lasts until the batch ends.
    Scratch scratch(size_t size);
    void keep(std::shared_ptr<const void> object);
    void submit() { batches_.submit(); }

   private:
    Batches& batches_;
    std::scoped_lock<std::mutex> lock_;
    Batch& batch_;
  };

  /// The last batch that has any commands, whether or not it has been submitted.
  uint64_t last();
  /// Submits the open batch, if that is `batch` or an earlier one.
  void flush(uint64_t batch = UINT64_MAX);
  /// Submits the open batch, unless the GPU is busy and more commands seem to be coming.
  void submit_if_due() noexcept;
  /// Holds later commands back until a batch of another stream has ended.
  void follow(Batches& other, uint64_t batch);
  // These two submit a wait for a binary semaphore, or a signal of one, after all commands so far.
  void wait_for(const Semaphore& binary);
  void signal(const Semaphore& binary);

  // These two flush, and throw if the GPU has failed.
  bool has_ended(uint64_t batch);
  void wait_for(uint64_t batch);

  /// Waits for all batches and frees them. Markers may keep this object alive for longer.
  void close() noexcept;

 private:
  struct Batch {
    explicit Batch(Gpu& gpu);
    Batch(const Batch&) = delete;
    ~Batch();

    VkDevice device;
    VkCommandPool pool{};
    VkCommandBuffer commands = nullptr;
    uint64_t number = 0;
    size_t command_count = 0;
    Semaphore awaited;
    uint64_t awaited_batch = 0;
    Semaphore signalled;  ///< A binary one, besides the timeline.
    std::vector<std::shared_ptr<const void>> kept;
    std::shared_ptr<Buffers::Buffer> scratch;
    size_t scratch_used = 0;
    size_t uploaded_bytes = 0;
  };

  // The caller of these holds the lock.
  Batch& open();
  void submit();
  void recycle();

  uint64_t read_counter();
  void await(uint64_t batch);

  Gpu& gpu_;
  Gpu::Queue& queue_;
  Semaphore semaphore_;
  std::atomic<uint64_t> ended_ = 0;  ///< A value that the semaphore is known to have reached.

  std::mutex mutex_;  ///< Guards the members below. It is taken before the locks of the Gpu and its parts.
  std::unique_ptr<Batch> open_;
  std::deque<std::unique_ptr<Batch>> running_;
  std::vector<std::unique_ptr<Batch>> idle_;
  uint64_t submitted_ = 0;
  uint64_t submitted_at_ = 0;      ///< On the clock of now().
  VkResult failure_ = VK_SUCCESS;  ///< Of a submission. Its batch will never end, nor will any later one.
};

}  // namespace weft::vulkan
