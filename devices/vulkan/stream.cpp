#include "vulkan/stream.h"

#include <cstring>

#include "support/threads.h"

namespace weft::vulkan {

namespace {

constexpr size_t most_staged_bytes = 2 << 20;
constexpr size_t most_regions = 4096;

/// It is reached when its whole batch has ended.
class VulkanMarker : public Stream::Marker {
 public:
  VulkanMarker(Gpu& gpu, std::shared_ptr<Batches> batches, uint64_t batch,
               std::shared_ptr<const Timestamps::Query> query)
      : gpu_(gpu),
        batches_(std::move(batches)),
        batch_(batch),
        query_(std::move(query)),
        recorded_at_(query_ ? now() : 0) {}

  bool is_reached() override { return batches_->has_ended(batch_); }
  void wait() override { batches_->wait_for(batch_); }
  uint64_t time() override { return gpu_.timestamps.host_time(*query_, recorded_at_); }
  uint64_t time_since(Marker& earlier) override {
    return gpu_.timestamps.nanoseconds_between(*static_cast<VulkanMarker&>(earlier).query_, *query_);
  }

  void hold_back(Batches& follower) const { follower.follow(*batches_, batch_); }

 private:
  Gpu& gpu_;
  std::shared_ptr<Batches> batches_;
  uint64_t batch_;
  std::shared_ptr<const Timestamps::Query> query_;  ///< Null unless the marker is timed.
  uint64_t recorded_at_;
};

void record_copy(Batches::Recording& recording, const Place& to, const Place& from,
                 std::vector<VkBufferCopy>& regions) {
  for (VkBufferCopy& region : regions) {
    region.srcOffset += from.offset;
    region.dstOffset += to.offset;
  }
  api().vkCmdCopyBuffer(recording.next_command(), from.buffer, to.buffer, regions.size(), regions.data());
}

}  // namespace

std::unique_ptr<Stream::Marker> VulkanStream::record_marker(bool timed) {
  if (!timed) return std::make_unique<VulkanMarker>(gpu_, batches_, batches_->last(), nullptr);
  Batches::Recording recording(*batches_);
  std::shared_ptr<const Timestamps::Query> query = gpu_.timestamps.write(recording.commands());
  recording.keep(query);
  return std::make_unique<VulkanMarker>(gpu_, batches_, recording.batch(), std::move(query));
}

void VulkanStream::follow(const std::shared_ptr<Marker>& marker) {
  static_cast<VulkanMarker&>(*marker).hold_back(*batches_);
}

void VulkanStream::copy_rectangle(const Endpoint& to, const Endpoint& from, const Size3& size) {
  const std::optional<Place> target = gpu_.buffers.find(to.address, to.is_host_memory);
  const std::optional<Place> source = gpu_.buffers.find(from.address, from.is_host_memory);
  const size_t most_bytes = target && source ? SIZE_MAX : most_staged_bytes;
  Piece piece;
  size_t bytes = 0;
  const auto finish_piece = [&] {
    if (!source)
      upload_piece(target.value(), reinterpret_cast<const uint8_t*>(from.address), piece, bytes);
    else if (!target)
      download_piece(reinterpret_cast<uint8_t*>(to.address), *source, piece, bytes);
    else
      copy_piece(*target, *source, piece);
    piece.clear();
    bytes = 0;
  };
  for (size_t row = 0; row < size[1] * size[2]; ++row) {
    const auto start_in = [&](const Endpoint& side) {
      return row % size[1] * side.row_pitch + row / size[1] * side.slice_pitch;
    };
    for (size_t done = 0; done < size[0];) {
      const size_t length = std::min(size[0] - done, most_bytes - bytes);
      piece.push_back({start_in(from) + done, start_in(to) + done, length});
      done += length;
      bytes += length;
      if (bytes == most_bytes || piece.size() == most_regions) finish_piece();
    }
  }
  if (!piece.empty()) finish_piece();
}

void VulkanStream::copy_piece(const Place& to, const Place& from, Piece& piece) {
  Batches::Recording recording(*batches_);
  record_copy(recording, to, from, piece);
  // The host may be about to prepare the next part of a long transfer.
  if (piece.front().size >= most_staged_bytes / 2) recording.submit();
}

void VulkanStream::upload_piece(const Place& to, const uint8_t* from, Piece& piece, size_t bytes) {
  Batches::Recording recording(*batches_);
  const Batches::Recording::Scratch scratch = recording.scratch(bytes);
  for (size_t used = 0; VkBufferCopy& region : piece) {
    std::memcpy(scratch.bytes + used, from + region.srcOffset, region.size);
    region.srcOffset = std::exchange(used, used + region.size);
  }
  record_copy(recording, to, scratch.place, piece);
}

void VulkanStream::download_piece(uint8_t* to, const Place& from, const Piece& piece, size_t bytes) {
  const std::unique_ptr<Buffers::Buffer> staged = gpu_.buffers.allocate(bytes, Buffers::Kind::pinned);
  Piece packed = piece;
  for (size_t used = 0; VkBufferCopy& region : packed)
    region.dstOffset = std::exchange(used, used + region.size);
  copy_piece({staged->handle(), 0}, from, packed);
  drain();
  for (size_t i = 0; i < piece.size(); ++i)
    std::memcpy(to + piece[i].dstOffset, staged->bytes() + packed[i].dstOffset, piece[i].size);
}

/// Vulkan fills only whole words.
void VulkanStream::fill_bytes(uintptr_t to, uint8_t value, size_t count) {
  const uint32_t word = value * 0x01010101U;
  const size_t before = std::min<size_t>(-to % sizeof word, count);
  const size_t after = (count - before) % sizeof word;
  if (before != 0) copy_row({to}, Endpoint::on_host(&word), before);
  if (count - before >= sizeof word) fill_words(to + before, word, (count - before) / sizeof word);
  if (after != 0) copy_row({to + count - after}, Endpoint::on_host(&word), after);
}

void VulkanStream::fill_words(uintptr_t to, uint32_t value, size_t count) {
  const Place place = gpu_.buffers.find(to, /*is_host_address=*/false).value();
  api().vkCmdFillBuffer(Batches::Recording(*batches_).next_command(), place.buffer, place.offset,
                        count * sizeof value, value);
}

void VulkanStream::dispatch(const Launch& launch, const LaunchRecord& record, const Grid& grid) {
  dispatch(static_cast<const VulkanKernel&>(launch.variant->loaded()), launch.arguments, record, grid);
}

void VulkanStream::dispatch(const VulkanKernel& kernel, ByteView arguments, const LaunchRecord& record,
                            const Grid& grid) {
  VkPipeline pipeline = kernel.pipeline_for(kernel.shape_for(record, grid), grid.local_bytes);
  const Shader& shader = kernel.shader();
  InputHeader header{.record = record, .constants = kernel.constants_address()};

  Batches::Recording recording(*batches_);
  if (shader.reads_copy_of_inputs) {
    const Batches::Recording::Scratch copy = recording.scratch(sizeof header + arguments.size());
    header.inputs = copy.device_address;
    std::memcpy(copy.bytes, &header, sizeof header);
    std::ranges::copy(arguments, copy.bytes + sizeof header);
  }
  std::array<uint32_t, most_pushed_words> words{};
  for (size_t i = 0; i < shader.pushed_words.size(); ++i) {
    const size_t offset = shader.pushed_words[i];
    const ByteView rest =
        offset < sizeof header
            ? ByteView(reinterpret_cast<const uint8_t*>(&header), sizeof header).subspan(offset)
            : arguments.subspan(std::min(offset - sizeof header, arguments.size()));
    std::memcpy(&words[i], rest.data(), std::min(rest.size(), sizeof words[i]));
  }
  VkCommandBuffer commands = recording.next_command();
  api().vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  api().vkCmdPushConstants(commands, gpu_.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof words, words.data());
  api().vkCmdDispatch(commands, grid.blocks[0], grid.blocks[1], grid.blocks[2]);
}

}  // namespace weft::vulkan
