#include "target/named_targets.h"

#include "support/text.h"
#include "target/nvptx.h"
#include "target/vulkan.h"

namespace weft {
namespace {

std::vector<std::pair<std::string_view, Target>> named_targets() {
  return {
      {"x86_64", target_at_level(Isa::x86_64, Os::gnu_linux, "sse2")},
      {"x86_64-avx2", target_at_level(Isa::x86_64, Os::gnu_linux, "avx2")},
      {"x86_64-avx512", target_at_level(Isa::x86_64, Os::gnu_linux, "avx512")},
      {"aarch64", target_at_level(Isa::aarch64, Os::gnu_linux, "simd")},
      {"aarch64-sve128", target_at_level(Isa::aarch64, Os::gnu_linux, "sve", 128)},
      {"aarch64-sve256", target_at_level(Isa::aarch64, Os::gnu_linux, "sve", 256)},
      {"aarch64-sve512", target_at_level(Isa::aarch64, Os::gnu_linux, "sve", 512)},
      {"armv7", target_at_level(Isa::armv7, Os::gnu_linux, "neon-vfp4")},
      {"riscv64", target_at_level(Isa::riscv64, Os::gnu_linux, "rv64gc")},
      {"riscv64-v128", target_at_level(Isa::riscv64, Os::gnu_linux, "rvv", 128)},
      {"riscv64-v256", target_at_level(Isa::riscv64, Os::gnu_linux, "rvv", 256)},
      {"win64", target_at_level(Isa::x86_64, Os::windows, "sse2")},
      {"win32", target_at_level(Isa::x86, Os::windows, "sse2")},
      {"winarm64", target_at_level(Isa::aarch64, Os::windows, "simd")},
      {"nvptx", nvptx::newest_target()},
      {"vulkan", vulkan::usual_traits().target()},
  };
}

}  // namespace

std::optional<Target> target_named(std::string_view name) {
  for (auto& [known, target] : named_targets())
    if (known == name) return std::move(target);
  return std::nullopt;
}

std::string target_names() {
  std::string names;
  for (const auto& [name, target] : named_targets()) names += concat(names.empty() ? "" : ", ", name);
  return names;
}

}  // namespace weft
