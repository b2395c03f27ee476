#pragma once

#include "runtime/objects/context.h"

namespace weft {

struct SamplerModes {
  bool normalized_coordinates;
  cl_addressing_mode addressing;
  cl_filter_mode filter;

  /// The sampler as a kernel sees it: a combination of OpenCL C's CLK_* flags.
  uint32_t kernel_flags() const {
    return (normalized_coordinates ? 1U : 0U) | (addressing - CL_ADDRESS_NONE) << 1 |
           (filter == CL_FILTER_NEAREST ? 0x10U : 0x20U);
  }
};

class Sampler : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::sampler;

  Sampler(Context& context, SamplerModes modes, std::vector<cl_sampler_properties> properties)
      : Object(object_kind), context_(context), modes_(modes), properties_(std::move(properties)) {}

  Context& context() const { return *context_; }
  const SamplerModes& modes() const { return modes_; }
  /// The property list that the application passed, for CL_SAMPLER_PROPERTIES.
  const std::vector<cl_sampler_properties>& properties() const { return properties_; }

 private:
  Ref<Context> context_;
  SamplerModes modes_;
  std::vector<cl_sampler_properties> properties_;
};

}  // namespace weft
