// Pages mapped directly from the operating system.
#pragma once

#include <cstddef>

namespace weft {

/// Maps zero-filled pages, as huge pages if those need no privilege. Throws std::bad_alloc.
void* map_pages(size_t bytes);
/// Maps only addresses, which count against no limit on memory. Throws std::bad_alloc.
void* reserve_pages(size_t bytes);
/// Keeps the process from ever mapping anything at these addresses. Returns false if it has already mapped
/// some.
bool keep_pages_unused(void* first, size_t bytes);
/// Makes the reserved pages that hold these bytes usable, if they are not yet. Throws std::bad_alloc.
void commit_pages(void* first, size_t bytes);
void unmap_pages(void* pages, size_t bytes);
/// Lets the operating system reclaim the pages under memory pressure. They stay mapped, with undefined
/// contents.
void mark_pages_reclaimable(void* pages, size_t bytes);
/// Returns the C heap's free pages to the operating system. Slow: it walks the whole heap.
void trim_heap();

}  // namespace weft
