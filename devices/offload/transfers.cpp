#include "offload/transfers.h"

#include <algorithm>
#include <cstring>

namespace weft {
namespace {

/// Managed memory counts as the device's, unless it is copied to or from a memory object.
Endpoint endpoint_of(const Location& place, const Location& other, const TransferResources& device) {
  const bool is_host_memory =
      place.memory ? !place.memory->migrates() && !place.memory->is_mapped()
                   : other.memory || device.accelerator.kind_of(place.host_address()) != HostMemory::managed;
  return {place.address_in(&device.memory), is_host_memory, place.row_pitch, place.slice_pitch};
}

/// The same region, started `count` bytes, rows or slices later.
Endpoint advanced(Endpoint region, unsigned dimension, size_t count) {
  region.address += count * (dimension == 0 ? 1 : dimension == 1 ? region.row_pitch : region.slice_pitch);
  return region;
}

bool is_one_row(const Size3& size) { return size[1] == 1 && size[2] == 1; }

/// Whether one command of the stream can read or write the whole region.
bool fits_one_command(const Endpoint& region, const Size3& size, const AcceleratorLimits& limits) {
  return is_one_row(size) || (region.row_pitch >= size[0] && region.row_pitch <= limits.row_pitch &&
                              (size[2] == 1 || region.slice_pitch % region.row_pitch == 0));
}

/// Takes one command if the pitches allow, and otherwise one for each slice or row.
void copy_region(CommandStream& stream, const Endpoint& to, const Endpoint& from, const Size3& size,
                 const AcceleratorLimits& limits) {
  if (is_one_row(size)) return stream.copy_row(to, from, size[0]);
  if (fits_one_command(from, size, limits) && fits_one_command(to, size, limits))
    return stream.copy_rectangle(to, from, size);
  const unsigned outer = size[2] > 1 ? 2 : 1;
  Size3 part = size;
  part[outer] = 1;
  for (size_t i = 0; i < size[outer]; ++i)
    copy_region(stream, advanced(to, outer, i), advanced(from, outer, i), part, limits);
}

bool repeats_every(const Bytes& pattern, size_t period) {
  return pattern.size() <= period ||
         std::equal(pattern.begin() + static_cast<ptrdiff_t>(period), pattern.end(), pattern.begin());
}

/// How the first bytes of a fill get to the device: by a fill of bytes or of words, or else by a copy.
struct FillSeed {
  enum class Kind : uint8_t { byte, word, copy };

  FillSeed(const Bytes& pattern, uintptr_t row, size_t row_bytes, size_t inline_bytes) : bytes(pattern) {
    constexpr size_t word = sizeof(uint32_t);
    if (repeats_every(pattern, 1)) {
      kind = Kind::byte;
    } else if (pattern.size() % word == 0 && row % word == 0 && repeats_every(pattern, word)) {
      kind = Kind::word;  // A row holds whole patterns, and so whole words.
    } else {
      while (bytes.size() + pattern.size() <= std::min(row_bytes, inline_bytes))
        bytes.insert(bytes.end(), pattern.begin(), pattern.end());
    }
  }

  Kind kind = Kind::copy;
  Bytes bytes;  ///< The pattern. For a copy, as many repeats of it as can be sent without waiting.
};

/// Fills the start of a row with whole patterns. Returns the number of bytes filled.
size_t start_fill(CommandStream& stream, const Endpoint& row, size_t size, const FillSeed& seed) {
  if (seed.kind == FillSeed::Kind::byte) {
    stream.fill_bytes(row.address, seed.bytes[0], size);
    return size;
  }
  if (seed.kind == FillSeed::Kind::word) {
    uint32_t word = 0;
    std::memcpy(&word, seed.bytes.data(), sizeof word);
    stream.fill_words(row.address, word, size / sizeof word);
    return size;
  }
  stream.copy_row(row, Endpoint::on_host(seed.bytes.data()), seed.bytes.size());
  return seed.bytes.size();
}

/// Doubles the filled part by copying it, until it is a whole row, then a whole slice, then the whole region.
void fill_region(CommandStream& stream, const Endpoint& region, const Size3& size, const FillSeed& seed,
                 const AcceleratorLimits& limits) {
  Size3 filled{start_fill(stream, region, size[0], seed), 1, 1};
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    while (filled[dimension] < size[dimension]) {
      Size3 part = filled;
      part[dimension] = std::min(filled[dimension], size[dimension] - filled[dimension]);
      copy_region(stream, advanced(region, dimension, filled[dimension]), region, part, limits);
      filled[dimension] += part[dimension];
    }
  }
}

/// True if issuing the copy makes the host wait for the device, or takes a command for each row or slice.
bool is_slow_to_issue(const Copy& copy, const Endpoint& from, const Endpoint& to,
                      const TransferResources& device) {
  if (!fits_one_command(from, copy.size, device.limits) || !fits_one_command(to, copy.size, device.limits))
    return true;
  const bool is_inline = is_one_row(copy.size) && copy.size[0] <= device.limits.inline_bytes;
  if (!to.is_host_memory && is_inline) return false;
  const auto is_pageable = [&](const Location& place, const Endpoint& side) {
    return side.is_host_memory && device.accelerator.kind_of(place.host_address()) == HostMemory::pageable;
  };
  return is_pageable(copy.from, from) || is_pageable(copy.to, to);
}

}  // namespace

Task prepare_offload_copy(const Copy& copy, const TransferResources& device) {
  if (product(copy.size) == 0) return {};
  const Endpoint from = endpoint_of(copy.from, copy.to, device);
  const Endpoint to = endpoint_of(copy.to, copy.from, device);
  const bool is_slow = is_slow_to_issue(copy, from, to, device);
  const auto issue = [copy, from, to, is_slow, device](Stream& queue_stream) {
    CommandStream& stream = CommandStream::from(queue_stream);
    // A buffer over shared virtual memory may be read into the very memory that it uses.
    if (from.address == to.address && from.is_host_memory == to.is_host_memory) return;
    if (is_one_row(copy.size) && from.is_host_memory && !to.is_host_memory)
      device.staging.upload(stream, to.address, copy.from.host_address(), copy.size[0]);
    else if (is_one_row(copy.size) && is_slow && !from.is_host_memory &&
             copy.size[0] <= Staging::most_small_bytes)
      device.staging.download_now(stream, copy.to.host_address(), from.address, copy.size[0]);
    else if (is_one_row(copy.size) && to.is_host_memory && !from.is_host_memory)
      device.staging.download(stream, copy.to.host_address(), from.address, copy.size[0]);
    else
      copy_region(stream, to, from, copy.size, device.limits);
  };
  return {.placement = is_slow ? Placement::any_thread : Placement::in_enqueue,
          .issue = issue,
          .can_be_captured = copy.from.memory && copy.to.memory};
}

Task prepare_offload_fill(const Fill& fill, const TransferResources& device) {
  if (product(fill.size) == 0) return {};
  const Endpoint region = endpoint_of(fill.to, {}, device);
  FillSeed seed(fill.pattern, region.address, fill.size[0], device.limits.inline_bytes);
  const bool reads_host_memory = seed.kind == FillSeed::Kind::copy;
  return {
      .placement =
          fits_one_command(region, fill.size, device.limits) ? Placement::in_enqueue : Placement::any_thread,
      .issue = [kept_alive = fill.to.memory, region, size = fill.size, seed = std::move(seed),
                &limits = device.limits](
                   Stream& stream) { fill_region(CommandStream::from(stream), region, size, seed, limits); },
      .can_be_captured = fill.to.memory && !reads_host_memory};
}

}  // namespace weft
