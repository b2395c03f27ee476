#pragma once

#include "vulkan/batches.h"
#include "vulkan/kernel.h"

namespace weft::vulkan {

/// Host memory that Vulkan did not allocate goes through buffers that it did. Such memory is read when a copy
/// is issued, and a copy to it waits for the stream.
class VulkanStream : public CommandStream {
 public:
  explicit VulkanStream(Gpu& gpu) : gpu_(gpu), batches_(std::make_shared<Batches>(gpu)) {}
  ~VulkanStream() override { batches_->close(); }

  static Batches& batches_of(Stream& stream) { return *static_cast<VulkanStream&>(stream).batches_; }

  std::unique_ptr<Marker> record_marker(bool timed) override;
  void follow(const std::shared_ptr<Marker>& marker) override;
  void drain() override { batches_->wait_for(batches_->last()); }
  void end_command() noexcept override { batches_->submit_if_due(); }
  void flush() override { batches_->flush(); }

  void copy_row(const Endpoint& to, const Endpoint& from, size_t bytes) override {
    copy_rectangle(to, from, {bytes, 1, 1});
  }
  void copy_rectangle(const Endpoint& to, const Endpoint& from, const Size3& size) override;
  void fill_bytes(uintptr_t to, uint8_t value, size_t count) override;
  void fill_words(uintptr_t to, uint32_t value, size_t count) override;
  void dispatch(const Launch& launch, const LaunchRecord& record, const Grid& grid) override;
  void dispatch(const VulkanKernel& kernel, ByteView arguments, const LaunchRecord& record, const Grid& grid);

 private:
  /// The part of a copy that one command makes. Its offsets are from the starts of the two sides.
  using Piece = std::vector<VkBufferCopy>;

  void copy_piece(const Place& to, const Place& from, Piece& piece);
  void upload_piece(const Place& to, const uint8_t* from, Piece& piece, size_t bytes);
  void download_piece(uint8_t* to, const Place& from, const Piece& piece, size_t bytes);

  Gpu& gpu_;
  std::shared_ptr<Batches> batches_;
};

}  // namespace weft::vulkan
