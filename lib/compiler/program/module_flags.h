// The build options that affect code generation, stored as module flags of the portable IR.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "protocol/options.h"

namespace weft {

/// Set if any object of the program was built with -cl-opt-disable.
inline constexpr const char* opt_disable_flag = "weft.opt-disable";
/// Set if any object was built with -g.
inline constexpr const char* debug_flag = "weft.debug";
/// Set if every object was built with -cl-fast-relaxed-math or -cl-unsafe-math-optimizations.
inline constexpr const char* relaxed_math_flag = "weft.relaxed-math";
/// Set if no object was built with -cl-fp32-correctly-rounded-divide-sqrt.
inline constexpr const char* inexact_roots_flag = "weft.inexact-roots";
/// Set if every object was built with -cl-denorms-are-zero.
inline constexpr const char* flush_denormals_flag = "weft.flush-denormals";
/// The value of -cl-nv-maxrregcount, if an object was built with it.
inline constexpr const char* max_registers_flag = "weft.max-registers";

/// A kernel's function attribute, whose value is the argument of `weft_gang_width`.
inline constexpr const char* gang_width_attribute = "weft.gang_width";

inline void record_options(llvm::Module& module, const BuildOptions& options) {
  module.addModuleFlag(llvm::Module::Max, opt_disable_flag, options.opt_disable ? 1U : 0U);
  if (options.debug) module.addModuleFlag(llvm::Module::Max, debug_flag, 1U);
  module.addModuleFlag(llvm::Module::Min, relaxed_math_flag, options.relaxed_math ? 1U : 0U);
  module.addModuleFlag(llvm::Module::Min, inexact_roots_flag, options.exact_roots ? 0U : 1U);
  module.addModuleFlag(llvm::Module::Min, flush_denormals_flag, options.flushes_denormals ? 1U : 0U);
  if (options.max_registers != 0)
    module.addModuleFlag(llvm::Module::Max, max_registers_flag, options.max_registers);
}

/// Returns zero if the module does not have the flag.
inline uint64_t flag_value(const llvm::Module& module, const char* flag) {
  const auto* value = llvm::mdconst::extract_or_null<llvm::ConstantInt>(module.getModuleFlag(flag));
  return value != nullptr ? value->getZExtValue() : 0;
}

inline bool has_flag(const llvm::Module& module, const char* flag) { return flag_value(module, flag) != 0; }

}  // namespace weft
