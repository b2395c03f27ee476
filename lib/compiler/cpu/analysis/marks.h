#pragma once

#include <llvm/ADT/StringRef.h>

namespace weft {

/// Kinds of metadata with which one of the CPU's passes informs a later one.
namespace marks {
/// On an alloca that is laid out as [element][lane].
inline constexpr llvm::StringLiteral interleaved = "weft.interleaved";
/// On an alloca of which all gangs of a work-group share one copy.
inline constexpr llvm::StringLiteral shared = "weft.shared";
/// On a shared alloca that must be zero when a work-group starts.
inline constexpr llvm::StringLiteral zeroed = "weft.zeroed";
/// On a store that may bypass the cache.
inline constexpr llvm::StringLiteral streaming = "weft.streaming";
/// On an atomic update that may be delayed. The node is the same for all updates of one buffer.
inline constexpr llvm::StringLiteral deferrable = "weft.deferrable";
}  // namespace marks

}  // namespace weft
