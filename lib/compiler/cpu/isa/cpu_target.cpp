#include "compiler/cpu/isa/cpu_target.h"

#include <llvm-c/Target.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/codegen/machine.h"
#include "compiler/cpu/isa/estimates.h"
#include "compiler/cpu/isa/neon.h"
#include "compiler/cpu/isa/quadratic_time.h"
#include "compiler/cpu/isa/scalable.h"
#include "compiler/cpu/isa/workarounds.h"
#include "compiler/cpu/isa/x86_zero_extensions.h"
#include "compiler/cpu/link/helpers.h"
#include "compiler/cpu/link/shared_object.h"
#include "compiler/ir/error.h"
#include "compiler/ir/estimates.h"
#include "compiler/ir/llvm_compat.h"
#include "support/text.h"

namespace weft {
namespace {

/// What a call adds to the stack beyond its frame: the return address, realignment and the red zone.
constexpr uint64_t call_overhead_bytes = 256;

/// Tuning for processors with AVX2 or later. LLVM's generic tuning assumes older ones.
constexpr const char* modern_x86_tuning[] = {"+fast-gather",       "+fast-variable-crosslane-shuffle",
                                             "+fast-vector-fsqrt", "+fast-variable-perlane-shuffle",
                                             "-slow-3ops-lea",     "-idivq-to-divl"};

/// Initialises one of LLVM's targets. Targets.def lists only those that this LLVM was built with.
void register_back_end(std::string_view wanted, const llvm::Triple& triple) {
#define LLVM_TARGET(name)               \
  if (wanted == #name) {                \
    LLVMInitialize##name##TargetInfo(); \
    LLVMInitialize##name##Target();     \
    LLVMInitialize##name##TargetMC();   \
    LLVMInitialize##name##AsmPrinter(); \
  }
#include <llvm/Config/Targets.def>

  if (!triple.isOSWindows()) return;
  // The stack probes are written in assembly.
  triple.isX86() ? LLVMInitializeX86AsmParser() : LLVMInitializeAArch64AsmParser();
}

/// LLVM counts the length of scalable vectors in blocks of 64 bits on RISC-V, and of 128 on AArch64.
uint32_t vscale_of(const Target& target) {
  return target.scalable_vector_bits() / (target.isa == Isa::riscv64 ? 64 : 128);
}

/// Without vector-width attributes, the code generator uses the widest registers.
void set_attributes(llvm::Function& function, const Target& target) {
  for (const char* attribute :
       {"target-cpu", "target-features", "prefer-vector-width", "min-legal-vector-width", "frame-pointer"}) {
    function.removeFnAttr(attribute);
  }
  function.addFnAttr("tune-cpu", "generic");
  // There is no C library, so the optimiser must neither recognise its functions nor introduce them.
  function.addFnAttr("no-builtins");
  // The reciprocal estimates that LLVM would generate are too inaccurate even for relaxed maths.
  function.addFnAttr("reciprocal-estimates", "none");
  function.setDoesNotThrow();
  if (const uint32_t scale = vscale_of(target))
    function.addFnAttr(llvm::Attribute::getWithVScaleRangeArgs(function.getContext(), scale, scale));
}

/// Exports the entry point from the DLL. 64-bit Windows also needs unwind tables to handle a fault, and Win32
/// callers align the stack to only 4 bytes.
void prepare_for_windows(llvm::Function& function, const llvm::Triple& triple) {
  if (triple.isArch64Bit()) function.setUWTableKind(llvm::UWTableKind::Default);
  if (!function.hasExternalLinkage()) return;
  function.setDLLStorageClass(llvm::GlobalValue::DLLExportStorageClass);
  if (triple.isArch32Bit()) function.addFnAttr("stackrealign");
}

/// Adds up the functions' frame sizes while it exists. LLVM reports them only as "warn-stack-size"
/// diagnostics.
class FrameCounter {
 public:
  FrameCounter(llvm::Module& module, uint64_t& total) : context_(module.getContext()) {
    for (llvm::Function& function : module) {
      if (function.isDeclaration()) continue;
      function.addFnAttr("warn-stack-size", "0");
      total += call_overhead_bytes;
    }
    previous_ = context_.getDiagnosticHandler();
    context_.setDiagnosticHandler(std::make_unique<Handler>(total, *previous_));
  }
  ~FrameCounter() { context_.setDiagnosticHandler(std::move(previous_)); }

 private:
  struct Handler : llvm::DiagnosticHandler {
    Handler(uint64_t& total, llvm::DiagnosticHandler& next) : total(total), next(next) {}

    bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
      const auto* frame = llvm::dyn_cast<llvm::DiagnosticInfoStackSize>(&diagnostic);
      if (frame == nullptr) return next.handleDiagnostics(diagnostic);
      total += frame->getStackSize();
      return true;
    }

    uint64_t& total;
    llvm::DiagnosticHandler& next;
  };

  llvm::LLVMContext& context_;
  std::unique_ptr<llvm::DiagnosticHandler> previous_;
};

}  // namespace

CpuTarget::CpuTarget(const Target& target) : target_(target) {
  const llvm::Triple triple(llvm::Triple::normalize(target.triple()));
  std::vector<std::string> features;
  features.reserve(target.features.size());
  const uint32_t vector_bits = target.scalable_vector_bits();
  for (const std::string& feature : target.features)
    if (feature != vector_length_feature(vector_bits)) features.push_back("+" + feature);
  if (triple.isRISCV()) {
    // Linux emulates a misaligned scalar access where the processor has none. The linker's relaxation is
    // slow.
    llvm::append_range(features, std::array{"+unaligned-scalar-mem", "-relax"});
    if (vector_bits != 0) features.push_back(concat("+zvl", vector_bits, "b"));
  }
  if (triple.isX86() && target.level().vectors.gathers) llvm::append_range(features, modern_x86_tuning);
  // LLVM assumes that ARMv7 has 32 double registers, but without NEON only 16 are guaranteed.
  if (triple.isARM() && !target_.has("neon")) features.emplace_back("-d32");

  const InstructionSet& set = instruction_set(target.isa);
  // On RISC-V, tracking the parts of vector register groups makes the coalescer crash or give wrong code.
  if (triple.isRISCV()) set_llvm_switch("enable-subreg-liveness", "false");
  // On AArch64, the selector for unoptimised code takes a vector of two addresses for a single one.
  if (triple.isAArch64()) set_llvm_switch("fast-isel", "false");
  register_back_end(set.llvm_target, triple);
  machine_ = create_target_machine(triple, std::string(set.baseline_cpu), llvm::join(features, ","));
  if (machine_ == nullptr) throw ProgramError("this compiler has no back end for " + target.triple());
}

CpuTarget::~CpuTarget() = default;

void CpuTarget::retarget(llvm::Module& module) const {
  move_to_machine(module, *machine_);
  for (llvm::Function& function : module)
    if (!function.isDeclaration()) set_attributes(function, target_);
}

CpuTarget::Output CpuTarget::emit(llvm::Module& module, bool optimize, std::string* assembly) const {
  const llvm::Triple& triple = machine_->getTargetTriple();
  machine_->setOptLevel(optimize ? llvm::CodeGenOptLevel::Default : llvm::CodeGenOptLevel::None);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    set_attributes(function, target_);
    if (triple.isOSWindows()) prepare_for_windows(function, triple);
    if (triple.isARM() && target_.has("neon")) lower_extremes_for_armv7(function);
    lower_absolute_differences(function);
    if (triple.isX86()) fence_shifted_products(function);
    if (triple.isARM() || triple.isRISCV()) move_halves_as_integers(function);
    if (triple.isRISCV()) read_timer_for_cycles(function);
    if (triple.isAArch64() && vscale_of(target_) == 1) split_masked_accesses(function);
    if (triple.isAArch64() && vscale_of(target_) > 1) {
      lengthen_shuffles(function);
      fence_extensions(function);
    }
    if (triple.isX86()) lower_x86_estimates(function, target_.level());
    lower_estimates_exactly(function);
  }
  Output output;
  ExtraPasses extra;
  if (target_.isa == Isa::x86_64) extra.after_selection = create_x86_zero_extension_repair;
  if (const uint32_t scale = vscale_of(target_))
    extra.after_frame_layout = [&, scale] {
      return create_scalable_frame_counter(scale, output.stack_bytes);
    };
  const auto compile = [&](llvm::Module& part, llvm::CodeGenFileType kind) {
    for_each(part, avoid_quadratic_time);
    return run_back_end(*machine_, part, kind, extra);
  };
  if (assembly != nullptr)
    *assembly = text_of(compile(*llvm::CloneModule(module), llvm::CodeGenFileType::AssemblyFile));

  output.stack_bytes = 0;
  std::vector<Bytes> objects;
  const auto add_object = [&](llvm::Module& part) {
    const FrameCounter counter(part, output.stack_bytes);
    objects.push_back(compile(part, llvm::CodeGenFileType::ObjectFile));
  };
  add_object(module);
  // Add the run-time helpers that the code calls, and repeat for those that the helpers call.
  for (std::vector<std::string> names; !(names = undefined_symbols(objects)).empty();) {
    const auto helpers = load_helpers(names, triple, module.getContext());
    retarget(*helpers);
    set_helper_conventions(*helpers);
    add_object(*helpers);
  }
  output.library = link_shared_object(objects, triple);
  return output;
}

}  // namespace weft
