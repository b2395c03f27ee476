#include "guarded_memory.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#endif

#include <algorithm>
#include <new>

namespace weft::generator {
namespace {

/// A multiple of every system's page size.
constexpr size_t guard_bytes = 256 << 10;
constexpr size_t margin_bytes = 1024;
constexpr uint8_t margin_value = 0xa5;

/// Maps `bytes` of address space, of which the first and last `guard_bytes` are inaccessible.
uint8_t* map_with_guards(size_t bytes) {
#ifdef _WIN32
  auto* mapping = static_cast<uint8_t*>(VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS));
  if (!mapping || !VirtualAlloc(mapping + guard_bytes, bytes - 2 * guard_bytes, MEM_COMMIT, PAGE_READWRITE))
    throw std::bad_alloc();
#else
  auto* mapping = static_cast<uint8_t*>(mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (mapping == MAP_FAILED ||
      mprotect(mapping + guard_bytes, bytes - 2 * guard_bytes, PROT_READ | PROT_WRITE) != 0)
    throw std::bad_alloc();
#endif
  return mapping;
}

}  // namespace

GuardedMemory::GuardedMemory(size_t bytes, bool guard_at_end)
    : mapped_bytes_(((bytes + margin_bytes) / guard_bytes + 3) * guard_bytes),
      mapping_(map_with_guards(mapped_bytes_)) {
  const std::span accessible(mapping_ + guard_bytes, mapped_bytes_ - 2 * guard_bytes);
  bytes_ = guard_at_end ? accessible.last(bytes) : accessible.first(bytes);
  margin_ = {guard_at_end ? bytes_.data() - margin_bytes : bytes_.data() + bytes, margin_bytes};
  std::ranges::fill(margin_, margin_value);
}

GuardedMemory::~GuardedMemory() {
#ifdef _WIN32
  VirtualFree(mapping_, 0, MEM_RELEASE);
#else
  munmap(mapping_, mapped_bytes_);
#endif
}

bool GuardedMemory::is_margin_intact() const {
  return std::ranges::all_of(margin_, [](uint8_t byte) { return byte == margin_value; });
}

}  // namespace weft::generator
