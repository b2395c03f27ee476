// Pages mapped directly from the operating system.
#pragma once

#include <cstddef>

namespace weft {

/// Maps zero-filled pages, as huge pages if those need no privilege. Throws std::bad_alloc.
void* map_pages(size_t bytes);
void unmap_pages(void* pages, size_t bytes);
/// Lets the operating system reclaim the pages under memory pressure. They stay mapped, with undefined
/// contents.
void mark_pages_reclaimable(void* pages, size_t bytes);
/// Returns the C heap's free pages to the operating system. Slow: it walks the whole heap.
void trim_heap();

}  // namespace weft
