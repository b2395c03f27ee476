// The copies and fills that can be enqueued or recorded in a command buffer. Each function validates the
// arguments of its API call, and returns the operation.
#pragma once

#include "opencl/commands/enqueue.h"

namespace weft {

Copy buffer_copy(const Enqueue& enqueue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                 size_t size);
Copy rectangle_copy(const Enqueue& enqueue, cl_mem from, cl_mem to, const size_t* from_origin,
                    const size_t* to_origin, const size_t* region, size_t from_row_pitch,
                    size_t from_slice_pitch, size_t to_row_pitch, size_t to_slice_pitch);
Fill buffer_fill(const Enqueue& enqueue, cl_mem buffer, const void* pattern, size_t pattern_size,
                 size_t offset, size_t size);

Copy image_copy(const Enqueue& enqueue, cl_mem from, cl_mem to, const size_t* from_origin,
                const size_t* to_origin, const size_t* region);
Copy image_to_buffer_copy(const Enqueue& enqueue, cl_mem image, cl_mem buffer, const size_t* origin,
                          const size_t* region, size_t offset);
Copy buffer_to_image_copy(const Enqueue& enqueue, cl_mem buffer, cl_mem image, size_t offset,
                          const size_t* origin, const size_t* region);
Fill image_fill(const Enqueue& enqueue, cl_mem image, const void* colour, const size_t* origin,
                const size_t* region);

Copy svm_copy(const Enqueue& enqueue, void* to, const void* from, size_t size);
Fill svm_fill(const Enqueue& enqueue, void* address, const void* pattern, size_t pattern_size, size_t size);

}  // namespace weft
