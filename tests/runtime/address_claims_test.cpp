#include "runtime/memory/address_claims.h"

#include <gtest/gtest.h>

#include "support/pages.h"

namespace weft {
namespace {

constexpr size_t bytes = 16 << 20;
const char first_device = 0;
const char second_device = 0;

TEST(AddressClaims, ExcludeTheHostsMemory) {
  void* pages = map_pages(bytes);
  EXPECT_FALSE(claim_addresses(&first_device, reinterpret_cast<uintptr_t>(pages) + bytes / 2, 4));
  unmap_pages(pages, bytes);
}

TEST(AddressClaims, ExcludeLaterMappingsAndOtherDevices) {
  void* pages = map_pages(bytes);
  unmap_pages(pages, bytes);
  char* middle = static_cast<char*>(pages) + bytes / 2;
  const auto address = reinterpret_cast<uintptr_t>(middle);
  EXPECT_TRUE(claim_addresses(&first_device, address, 4));
  EXPECT_TRUE(claim_addresses(&first_device, address + 4, 4));
  EXPECT_FALSE(claim_addresses(&second_device, address + 8, 4));
  EXPECT_FALSE(keep_pages_unused(middle, 4));
}

}  // namespace
}  // namespace weft
