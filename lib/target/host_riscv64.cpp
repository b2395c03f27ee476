// Google's cpu_features reads /proc/cpuinfo, which lists the vector extension even where the process may not
// use it.
#include <sys/auxv.h>
#include <unistd.h>

#include "target/host.h"

namespace weft {
namespace {

/// Returns RISCV_HWPROBE_KEY_IMA_EXT_0, or zero before Linux 6.4.
uint64_t probe_extensions() {
  constexpr long riscv_hwprobe = 258;
  struct {
    int64_t key = 4;
    uint64_t value = 0;
  } answer;
  return syscall(riscv_hwprobe, &answer, 1, 0, nullptr, 0) == 0 ? answer.value : 0;
}

}  // namespace

HostProcessor detect_processor() {
  constexpr uint64_t zba = 1 << 3;
  constexpr uint64_t zbb = 1 << 4;
  constexpr uint64_t vectors_1_0 = 1 << 2;
  Target target = target_at_level(Isa::riscv64, Os::gnu_linux, "rv64gc");
  const uint64_t extensions = probe_extensions();
  if ((extensions & zba) != 0) target.features.emplace_back("zba");
  if ((extensions & zbb) != 0) target.features.emplace_back("zbb");
  // Some vendors' kernels set the letter for the incompatible draft 0.7, so both must agree.
  if ((extensions & vectors_1_0) != 0 && (getauxval(AT_HWCAP) & 1 << ('V' - 'A')) != 0)
    target.features.emplace_back("v");
  return {"RISC-V processor", 0, target};
}

uint32_t scalable_vector_bits() {
  uint64_t bytes = 0;
  asm volatile("csrr %0, 0xc22" : "=r"(bytes));  // vlenb
  return 8 * bytes;
}

}  // namespace weft
