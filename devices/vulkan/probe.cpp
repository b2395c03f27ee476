#include "vulkan/probe.h"

#include "client/cache.h"
#include "client/compiler.h"
#include "protocol/wire.h"

namespace weft::vulkan {

namespace {

enum Fault : uint8_t {
  did_not_run = 1,
  unfused_floats = 2,
  unfused_doubles = 4,
  flushes_doubles = 8,
  flushes_halves = 16,
  scattered_sub_groups = 32,
  minima_pass_subnormals = 64,
  misrounds_doubles = 128
};

/// Sets the bits of Fault. Its operands come from `zero`, so that no compiler can compute with them.
constexpr const char* probe_source = R"(
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void probe(global uint* faults, uint zero) {
  uint found = 0;
  float x = as_float(as_uint(1 + 0x1p-12f) + zero);
  if (fma(x, x, -(1 + 0x1p-11f)) != 0x1p-24f) found |= 2;
#ifdef cl_khr_fp64
  double y = as_double(as_ulong(1 + 0x1p-27) + zero), least = as_double(1UL + zero);
  if (fma(y, y, -(1 + 0x1p-26)) != 0x1p-54) found |= 4;
  if (as_ulong(least * 3) != 3) found |= 8;
  double tie = as_double(as_ulong(0x1p40 + 1.5) + zero);
  if (floor(tie) != 0x1p40 + 1 || trunc(tie) != 0x1p40 + 1 || ceil(tie) != 0x1p40 + 2 || rint(tie) != 0x1p40 + 2) found |= 128;
#endif
  half tiny = as_half((ushort)(1 + zero));
  if (as_ushort(tiny * 3.0h) != 3 || as_uint((float)tiny) != as_uint(0x1p-24f) || as_ushort((half)(x * 0x1p-23f)) != 2) found |= 16;
  float nought = as_float(zero), above = as_float(1 + zero);
  float minus_nought = as_float(0x80000000 + zero), below = as_float(0x80000001 + zero);
  if (as_uint(fmax(minus_nought, below)) == 0x80000001 || as_uint(fmin(nought, above)) == 1) found |= 64;
  uint id = get_local_id(0), size = get_max_sub_group_size();
  uint first = sub_group_broadcast(id, 0), count = sub_group_ballot_bit_count(sub_group_ballot(zero == 0));
  uint previous = sub_group_shuffle(id, max(id % size, 1u) - 1);
  if (first != id - id % size || previous != max(id, first + 1) - 1 || count != get_sub_group_size()) found |= 32;
  atomic_or(faults, found);
  atomic_and(faults, ~1u);
})";

uint32_t run_probe(VulkanAccelerator& accelerator, const Traits& claimed) {
  const Target target = claimed.target();
  const PortableModule program =
      successful_reply(
          CompileRequest{.language = {target.address_bits(), capabilities_of(target).features, 300},
                         .source = {probe_source},
                         .options = parse_compile_options("-cl-std=CL3.0"),
                         .link = true})
          .module.value();
  VulkanStream& stream = accelerator.transfer_stream();
  const VulkanKernel kernel(
      accelerator.gpu(),
      successful_reply(GenerateRequest{.bitcode = program.bitcode, .kernel = "probe", .target = target})
          .code.value(),
      stream);
  const auto result = accelerator.gpu().buffers.allocate(sizeof(uint32_t), Buffers::Kind::pinned);
  uint32_t& faults = *reinterpret_cast<uint32_t*>(result->bytes());
  faults = did_not_run;
  // The last sub-group is not full.
  const uint64_t items =
      std::min(claimed.sub_group_size * 5 / 2, accelerator.physical().work_group_size() - 1);
  stream.dispatch(kernel, encode(std::array<uint64_t, 2>{result->device_address(), 0}),
                  {.local_size = {items, 1, 1}}, {.blocks = {1, 1, 1}});
  stream.drain();
  if ((faults & did_not_run) != 0) throw std::runtime_error("a kernel did not run on it");
  return faults;
}

}  // namespace

Traits probe_traits(VulkanAccelerator& accelerator) {
  const PhysicalDevice& physical = accelerator.physical();
  Traits traits = physical.claimed_traits();
  const CacheEntry entry(concat("Vulkan's traits ", text_of(physical.properties_1_1.deviceUUID),
                                text_of(physical.properties_1_1.driverUUID),
                                text_of(physical.properties.properties.pipelineCacheUUID),
                                physical.properties.properties.driverVersion, probe_source),
                         encode(traits.target()));
  std::optional<Reply> known = entry.load();
  if (!known || !known->code) {
    known = {.outcome = Outcome::success,
             .code = NativeCode{.library = encode(run_probe(accelerator, traits))}};
    entry.store(*known);
  }
  const auto faults = decode<uint32_t>(known->code.value().library);
  traits.halves &= (faults & flushes_halves) == 0;
  traits.doubles &= (faults & flushes_doubles) == 0;
  traits.fma = (faults & unfused_floats) == 0 && (!traits.doubles || (faults & unfused_doubles) == 0);
  traits.minima_pass_subnormals = (faults & minima_pass_subnormals) != 0;
  traits.misrounds_doubles = traits.doubles && (faults & misrounds_doubles) != 0;
  if ((faults & scattered_sub_groups) != 0) traits.sub_group_size = 1;
  return traits;
}

}  // namespace weft::vulkan
