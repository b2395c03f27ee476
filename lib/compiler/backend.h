// What a back end must provide to turn one kernel into native code.
//
// server/generate.cpp chooses the back end from Target::isa. The first stage (item/work_item.h), which all
// back ends share, then reduces the program to one work-item's function, and calls the back end's hooks on
// the way. The back end compiles that function.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include "compiler/debug_info/debug_variables.h"
#include "compiler/ir/dumps.h"
#include "compiler/ir/optimizer.h"
#include "protocol/messages.h"

namespace weft {

/// The state of compiling one variant of one kernel.
struct Compilation {
  const GenerateRequest& request;
  llvm::Module& module;  ///< Starts as the program's portable IR.
  Dumps dumps{request};
  NativeCode code = {};  ///< The result, which the stages fill in.
};

/// The facts about a target that the built-in library asks for. kernel/include/primitives.h describes each,
/// under the same name with the prefix `__weft_`.
struct LibraryTraits {
  bool has_fma = false;
  bool lacks_doubles = false;
  bool has_rounding = false;
  bool has_fine_estimates = false;
  bool atomic_add_flushes_subnormals = false;
  bool has_relaxed_legacy_exchanges = false;
  bool has_independent_lanes = false;
  bool scans_by_sub_groups = false;
  bool has_aligned_pixels = false;
  bool has_textures = false;
};

struct BackendTraits {
  LibraryTraits library = {};
  /// Nonzero if the hardware runs every kernel in sub-groups of this size, whatever the request asks for.
  uint32_t fixed_sub_group_size = 0;
  /// Without 64-bit atomics, printf counts in the low words of its header.
  bool has_long_atomics = true;
  /// True if the back end supports -g, checked launches and remarks. Otherwise they are ignored.
  bool supports_debugging = false;
  /// True if subroutines (ir/subroutine.h) and the code for printf may stay calls.
  bool keeps_calls = false;
};

/// The result of the first stage.
struct WorkItem {
  /// Does all the work of one work-item. It takes the kernel's arguments, and calls only LLVM intrinsics,
  /// primitives, the built-in library's RARE functions and what `keeps_calls` allows. It is not optimised
  /// yet. Its barriers, fences and atomic operations have scopes, as ir/memory_scopes.h describes.
  llvm::Function* function = nullptr;
  KernelSignature signature;
  const llvm::DILocation* first_line = nullptr;  ///< The kernel's position, if the module has line tables.
  DebugVariables variables;                      ///< With -g, these have been pinned.
};

/// One object serves one Compilation. Its functions are called once each, in this order.
class Backend {
 public:
  explicit Backend(Compilation& compilation)
      : request_(compilation.request),
        module_(compilation.module),
        dumps_(compilation.dumps),
        code_(compilation.code) {}
  virtual ~Backend() = default;

  virtual BackendTraits traits() const = 0;

  /// Runs before the built-in library is linked, and may replace calls to built-ins with the target's own
  /// instructions.
  virtual void replace_builtins() {}
  /// Runs before calls are inlined, and may move the module from SPIR to the target. Returns an optimiser
  /// for the module as this leaves it.
  virtual Optimizer& prepare_for_inlining() = 0;
  /// Runs after calls are inlined and before queries are specialised. Returns `item` or its replacement.
  virtual llvm::Function& adapt_inlined(llvm::Function& item) { return item; }

  /// Generates code for the work-item's function, and stores it in Compilation::code.
  virtual void compile(WorkItem& item) = 0;

 protected:
  /// Records that an optional transformation changed the kernel, for the log. Returns `changed`.
  bool note(const char* transformation, bool changed) {
    if (changed) {
      code_.transformations.emplace_back(transformation);
      dumps_.check(transformation, module_);
    }
    return changed;
  }

  const GenerateRequest& request_;
  llvm::Module& module_;
  Dumps& dumps_;
  NativeCode& code_;
};

}  // namespace weft
