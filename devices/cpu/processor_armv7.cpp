#include <algorithm>

#include "cpu/processor.h"
#include "support/log.h"
#include "support/machine.h"

namespace weft {
namespace {

/// ARM processors tell their features only to the operating system, which passes them on as bits.
struct Feature {
  const char* name;
  unsigned bit;
  std::string_view level;  ///< The lowest WEFT_MAX_ISA that allows it.
};

constexpr std::string_view levels[] = {"vfp3", "neon", "neon-vfp4"};
constexpr Feature features[] = {
    {"neon", 12, "neon"}, {"vfp4", 16, "neon-vfp4"}, {"hwdiv-arm", 17, "neon-vfp4"}};

/// The bits of FPSCR that set the mode. All clear, scalars round to nearest, keep denormals and trap nothing.
/// NEON heeds none of them, and always flushes float denormals.
constexpr uint32_t mode_bits = 0x07ff9f00;

uint32_t read_float_status() {
  uint32_t status = 0;
  asm volatile("vmrs %0, fpscr" : "=r"(status));
  return status;
}
void write_float_status(uint32_t status) { asm volatile("vmsr fpscr, %0" : : "r"(status)); }

}  // namespace

Processor identify_processor() {
  constexpr uint32_t arm_vendor_id = 0x13b5;

  Processor processor{.name = "ARMv7 processor",
                      .vendor_id = arm_vendor_id,
                      .target = {.triple = "armv7-linux-gnueabihf"},
                      .instruction_set = std::string(levels[0]),
                      .keeps_float_denormals = false};
  const std::string& cap = settings().max_isa;
  const auto* highest = std::ranges::find(levels, cap);
  if (!cap.empty() && highest == std::end(levels)) log(LogLevel::error, "ignoring WEFT_MAX_ISA=", cap);
  for (const Feature& feature : features) {
    if ((processor_capabilities() >> feature.bit & 1) == 0 ||
        std::ranges::find(levels, feature.level) > highest)
      break;
    processor.target.features.emplace_back(feature.name);
    processor.instruction_set = feature.level;
  }
  return processor;
}

// Writing the register is slow, so it is written only if it differs.
DefaultFloatMode::DefaultFloatMode() : previous_(read_float_status()) {
  if ((previous_ & mode_bits) != 0) write_float_status(0);
}

DefaultFloatMode::~DefaultFloatMode() {
  if (read_float_status() != previous_) write_float_status(previous_);
}

}  // namespace weft
