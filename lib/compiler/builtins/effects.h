// What each built-in function observes and does, in one table. tests/compiler/builtin_effects_test.cpp checks
// the table against the built-in library.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "target/features.h"

namespace weft {

struct BuiltinEffects {
  bool observes_groups = false;  ///< Its result or effect can depend on how work-items are grouped.
  bool barrier = false;  ///< It waits for the whole work-group, which also makes the grouping observable.
  bool cooperates =
      false;  ///< The work-items of a work-group or sub-group exchange data or share work in it.
  bool uses_sub_groups = false;
  bool enqueues = false;  ///< It uses the launch's ChildQueue, or the events in that queue.
  bool prints = false;
  Features needs = {};
};

/// Maps a built-in's base name, which all its overloads share, to its effects. A built-in without any effect,
/// such as a maths function, has no entry.
const llvm::StringMap<BuiltinEffects>& builtin_effects();

/// Returns the effects of the built-in with this symbol.
BuiltinEffects effects_of(llvm::StringRef symbol);

/// Returns a function's name without its Itanium mangling: "sin" for "_Z3sinf". An unmangled symbol is its
/// own base name.
llvm::StringRef base_name(llvm::StringRef symbol);

}  // namespace weft
