#include "runtime/memory/address_claims.h"

#include <mutex>
#include <unordered_map>

#include "support/pages.h"
#include "support/threads.h"

namespace weft {
namespace {

constexpr size_t chunk_bytes = 2 << 20;

struct Claims {
  std::mutex mutex;  ///< Guards `owners`. No other lock is taken while it is held.
  std::unordered_map<uintptr_t, const void*> owners;  ///< By the chunk's number.
};

}  // namespace

bool claim_addresses(const void* device, uintptr_t start, size_t size) {
  auto& [mutex, owners] = per_process<Claims>();
  const std::scoped_lock lock(mutex);
  for (uintptr_t chunk = start / chunk_bytes; chunk <= (start + size - 1) / chunk_bytes; ++chunk) {
    if (!owners.contains(chunk) &&
        !keep_pages_unused(reinterpret_cast<void*>(chunk * chunk_bytes), chunk_bytes))
      return false;
    if (owners.try_emplace(chunk, device).first->second != device) return false;
  }
  return true;
}

}  // namespace weft
