#include "support/pages.h"

#include <malloc.h>

#include <new>

#include "support/windows/win32.h"

namespace weft {

// Large pages are not used: they need a privilege, and cannot be paged out.
void* map_pages(size_t bytes) {
  void* pages = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (pages == nullptr) throw std::bad_alloc();
  return pages;
}

void* reserve_pages(size_t bytes) {
  void* pages = VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS);
  if (pages == nullptr) throw std::bad_alloc();
  return pages;
}

bool keep_pages_unused(void* first, size_t bytes) {
  // Any other error means that no mapping is possible there.
  return VirtualAlloc(first, bytes, MEM_RESERVE, PAGE_NOACCESS) != nullptr ||
         GetLastError() != ERROR_INVALID_ADDRESS;
}

void commit_pages(void* first, size_t bytes) {
  if (VirtualAlloc(first, bytes, MEM_COMMIT, PAGE_READWRITE) == nullptr) throw std::bad_alloc();
}

void unmap_pages(void* pages, size_t /*bytes*/) { VirtualFree(pages, 0, MEM_RELEASE); }

void mark_pages_reclaimable(void* pages, size_t bytes) {
  VirtualAlloc(pages, bytes, MEM_RESET, PAGE_READWRITE);
}

void trim_heap() { _heapmin(); }

}  // namespace weft
