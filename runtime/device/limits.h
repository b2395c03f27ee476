// The limits that all of Weft's devices report and enforce.
#pragma once

#include "abi/launch_record.h"

namespace weft::limits {

inline constexpr uint32_t address_bits = sizeof(void*) * 8;
inline constexpr size_t constant_bytes = 16 << 20;
inline constexpr uint32_t constant_arguments = 64;
inline constexpr size_t variable_bytes = 16 << 20;
inline constexpr size_t printf_bytes = 16 << 20;

inline constexpr uint32_t pipe_arguments = 64;
inline constexpr uint32_t pipe_reservations = 1024;
inline constexpr uint32_t pipe_packet_bytes = 1 << 16;
inline constexpr uint32_t device_queues = 16;
inline constexpr uint32_t device_queue_bytes = 16 << 20;

inline constexpr uint32_t image_arguments = 128;
inline constexpr uint32_t samplers = 128;
inline constexpr size_t image_2d_side = 16384;
inline constexpr size_t image_3d_side = 2048;
inline constexpr size_t image_layers = 2048;
inline constexpr size_t image_buffer_pixels = size_t{1} << (address_bits == 64 ? 27 : 24);

}  // namespace weft::limits
