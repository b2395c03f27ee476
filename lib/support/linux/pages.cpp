#include "support/pages.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <new>

namespace weft {
namespace {

void* map_with(int protection, size_t bytes) {
  void* pages = mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  madvise(pages, bytes, MADV_HUGEPAGE);
  return pages;
}

}  // namespace

void* map_pages(size_t bytes) { return map_with(PROT_READ | PROT_WRITE, bytes); }

void* reserve_pages(size_t bytes) { return map_with(PROT_NONE, bytes); }

bool keep_pages_unused(void* first, size_t bytes) {
  // Any other error means that no mapping is possible there.
  return mmap(first, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) !=
             MAP_FAILED ||
         errno != EEXIST;
}

void commit_pages(void* first, size_t bytes) {
  const size_t offset = reinterpret_cast<uintptr_t>(first) % getpagesize();
  if (mprotect(static_cast<char*>(first) - offset, offset + bytes, PROT_READ | PROT_WRITE) != 0)
    throw std::bad_alloc();
}

void unmap_pages(void* pages, size_t bytes) { munmap(pages, bytes); }

void mark_pages_reclaimable(void* pages, size_t bytes) { madvise(pages, bytes, MADV_FREE); }

void trim_heap() { malloc_trim(0); }

}  // namespace weft
