#include "support/pages.h"

#include <malloc.h>
#include <sys/mman.h>

#include <new>

namespace weft {

void* map_pages(size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  madvise(pages, bytes, MADV_HUGEPAGE);
  return pages;
}

void unmap_pages(void* pages, size_t bytes) { munmap(pages, bytes); }

void mark_pages_reclaimable(void* pages, size_t bytes) { madvise(pages, bytes, MADV_FREE); }

void trim_heap() { malloc_trim(0); }

}  // namespace weft
