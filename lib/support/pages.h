// Memory straight from the system.
#pragma once

#include <cstddef>

namespace weft {

/// Zeros, in huge pages where any process may have them. Throws std::bad_alloc.
void* map_pages(size_t bytes);
void unmap_pages(void* pages, size_t bytes);
/// Lets the system take the pages back if it runs short. They stay mapped, and may then hold anything.
void offer_pages(void* pages, size_t bytes);
/// Gives the system the pages of the C heap that hold nothing. It walks the whole heap.
void trim_heap();

}  // namespace weft
