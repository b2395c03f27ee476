#include "runtime/executable.h"

#include <algorithm>
#include <cstring>

#include "protocol/launch_record.h"
#include "runtime/compiler.h"
#include "support/log.h"

namespace weft {
namespace {

/// A kernel's first shapes of launch each get a variant at once. Later ones share a generic variant until
/// they have run in it for about as long as a compilation takes.
constexpr size_t eager_variants = 4;
constexpr double hot_nanoseconds = 200e6;
constexpr size_t max_variants = 64;
constexpr size_t tracked_shapes = 32;

/// Keeps only the facts that hardly ever change between launches.
Specialization generic_for(const Specialization& facts) {
  return {.small_ids = facts.small_ids, .sub_group_size = facts.sub_group_size};
}

}  // namespace

Executable::Executable(Device& device, ProgramBinary binary)
    : device_(device),
      module_(std::move(binary.module)),
      stored_(std::move(binary.variants)),
      kernels_(module_.signature.kernels.size()) {}

ProgramBinary Executable::binary() const {
  ProgramBinary binary{module_, stored_};
  for (size_t i = 0; i < kernels_.size(); ++i) {
    const std::scoped_lock lock(kernels_[i].mutex);
    for (const Variant& variant : kernels_[i].variants) {
      NativeVariant native{signature().kernels[i].name, device_->properties().target,
                           variant.specialization()};
      if (std::ranges::any_of(stored_, [&](const NativeVariant& old) { return old.is_for_same(native); }))
        continue;
      native.code = variant.code();
      binary.variants.push_back(std::move(native));
    }
  }
  return binary;
}

Variant* Executable::KernelCode::find(const Specialization& specialization) {
  const auto found = std::ranges::find(variants, specialization, &Variant::specialization);
  return found == variants.end() ? nullptr : &*found;
}

bool Executable::KernelCode::deserves_variant(const Specialization& facts, double nanoseconds) {
  if (variants.size() < eager_variants) return true;
  if (variants.size() >= max_variants) return false;
  auto shape = std::ranges::find(generic_time, facts, [](const auto& entry) -> auto& { return entry.first; });
  if (shape == generic_time.end()) {
    if (generic_time.size() == tracked_shapes) generic_time.erase(generic_time.begin());
    shape = generic_time.emplace(generic_time.end(), facts, 0);
  }
  shape->second += nanoseconds;
  return shape->second > hot_nanoseconds;
}

Variant& Executable::variant_for(size_t kernel, const Specialization& facts, double items) {
  KernelCode& code = kernels_[kernel];
  const std::scoped_lock lock(code.mutex);
  if (Variant* exact = code.find(facts)) return *exact;

  Variant* generic = code.find(generic_for(facts));
  const bool specialize =
      code.deserves_variant(facts, generic != nullptr ? generic->expected_nanoseconds(items).value_or(0) : 0);
  if (!specialize && generic != nullptr) return *generic;
  const Specialization chosen = specialize ? facts : generic_for(facts);
  return code.variants.emplace_back(chosen, generate(signature().kernels[kernel].name, chosen), *device_);
}

NativeCode Executable::generate(const std::string& kernel, const Specialization& specialization) const {
  const NativeVariant wanted{kernel, device_->properties().target, specialization};
  for (const NativeVariant& variant : stored_)
    if (variant.is_for_same(wanted)) return variant.code;

  Reply reply = ask_compiler(GenerateRequest{.bitcode = module_.bitcode,
                                             .kernel = kernel,
                                             .target = wanted.target,
                                             .specialization = specialization,
                                             .gang_width = static_cast<uint32_t>(settings().gang_width),
                                             .dump_folder = settings().dump_folder.string()});
  require(reply.code.has_value(), CL_OUT_OF_RESOURCES, "cannot make code for the kernel '", kernel, "':\n",
          reply.log);
  const auto [x, y, z] = specialization.local_size;
  log(LogLevel::info, kernel, ": gangs of ", reply.code->gang_width, ", for groups of ",
      x == 0 ? "any size" : concat(x, "x", y, "x", z));
  return std::move(*reply.code);
}

void Executable::initialize_variables() {
  if (signature().variable_bytes == 0) return;
  const std::scoped_lock lock(variables_mutex_);
  if (initializer_) return;
  require(signature().variable_bytes <= device_->properties().max_allocation_bytes(), CL_OUT_OF_RESOURCES,
          "the program's variables need ", signature().variable_bytes, " bytes");
  variables_ = Allocation(signature().variable_bytes, memory_alignment);
  std::memset(variables_.data(), 0, variables_.size());
  const Specialization one_item{.local_size = {1, 1, 1}, .uniform_groups = true};
  auto initializer = std::make_unique<Variant>(
      one_item, generate(std::string(variable_initializer_kernel), one_item), *device_);
  device_->prepare(Launch{.executable = shared_from_this(), .variant = initializer.get()}).run();
  initializer_ = std::move(initializer);
}

}  // namespace weft
