#pragma once

#include "protocol/binary.h"
#include "runtime/programs/variants.h"

namespace weft {

/// Gets one kernel's native code from its program's binary, from the cache or from the compiler.
class KernelSource final : public CodeSource {
 public:
  KernelSource(std::shared_ptr<const ProgramBinary> binary, std::string kernel, const Device& device)
      : binary_(std::move(binary)),
        kernel_(std::move(kernel)),
        target_(device.capabilities().target),
        device_name_(device.properties().name) {}

  NativeCode generate(const Specialization& facts, const Tuning& tuning, Effort least) const override;
  bool is_stored(const Specialization& facts) const override { return stored(facts) != nullptr; }
  std::optional<NativeCode> find(const Specialization& facts) const override;
  void remember(const Specialization& facts, const NativeCode& code) const override;

  void add_to_trace(const Variant& variant) const;

 private:
  const NativeCode* stored(const Specialization& facts) const;
  GenerateRequest request_for(const Specialization& facts, const Tuning& tuning = {}) const;
  Reply ask_with_fallback(GenerateRequest request, Effort least) const;
  std::string failure_of(const Reply& reply) const;

  std::shared_ptr<const ProgramBinary> binary_;
  std::string kernel_;
  Target target_;
  std::string device_name_;
};

}  // namespace weft
