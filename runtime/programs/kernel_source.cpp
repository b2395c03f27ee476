#include "runtime/programs/kernel_source.h"

#include "client/cache.h"
#include "client/compiler.h"
#include "protocol/digest.h"
#include "runtime/schedule/trace.h"
#include "support/files.h"
#include "support/log.h"

namespace weft {

NativeCode KernelSource::generate(const Specialization& facts, const Tuning& tuning, Effort least) const {
  const TracedBuild traced(kernel_, device_name_);
  if (const NativeCode* code = stored(facts); code != nullptr && tuning == Tuning{}) return *code;
  Reply reply = ask_with_fallback(request_for(facts, tuning), least);
  if (!reply.code) fail(CL_OUT_OF_RESOURCES, failure_of(reply));
  return std::move(*reply.code);
}

std::optional<NativeCode> KernelSource::find(const Specialization& facts) const {
  if (const NativeCode* code = stored(facts)) return *code;
  std::optional<Reply> reply = CacheEntry(request_for(facts)).load();
  return reply ? std::move(reply->code) : std::nullopt;
}

void KernelSource::remember(const Specialization& facts, const NativeCode& code) const {
  CacheEntry(request_for(facts)).store({.outcome = Outcome::success, .code = code});
}

void KernelSource::add_to_trace(const Variant& variant) const {
  TracedVariant record{reinterpret_cast<uintptr_t>(&variant), digest_of(binary_->module.bitcode)};
  if (settings().traces_code) record.request = request_for(variant.specialization());
  trace(record);
}

const NativeCode* KernelSource::stored(const Specialization& facts) const {
  if (binary_->variants.empty()) return nullptr;
  const NativeVariant wanted{kernel_, target_, facts};
  const auto found =
      std::ranges::find_if(binary_->variants, [&](const NativeVariant& one) { return one.serves(wanted); });
  return found == binary_->variants.end() ? nullptr : &found->code;
}

GenerateRequest KernelSource::request_for(const Specialization& facts, const Tuning& tuning) const {
  return {.bitcode = binary_->module.bitcode,
          .kernel = kernel_,
          .target = target_,
          .specialization = facts,
          .tuning = tuning,
          .gang_width = static_cast<uint32_t>(settings().gang_width),
          .dump_folder = to_utf8(settings().dump_folder),
          .verifies_stages = settings().strict};
}

/// After an internal error in the compiler, retries with fewer optimisations, down to the effort `least`.
Reply KernelSource::ask_with_fallback(GenerateRequest request, Effort least) const {
  Reply reply = ask_compiler(request);
  for (const auto& [effort, kind] : {std::pair(Effort::scalar, "scalar"), {Effort::none, "unoptimised"}}) {
    if (reply.outcome != Outcome::internal_error || effort > least || settings().strict) break;
    log(LogLevel::error, failure_of(reply), "Trying ", kind, " code for it instead.");
    request.effort = effort;
    reply = ask_compiler(request);
  }
  return reply;
}

std::string KernelSource::failure_of(const Reply& reply) const {
  return concat("cannot make code for the kernel '", kernel_, "':\n", reply.log);
}

}  // namespace weft
