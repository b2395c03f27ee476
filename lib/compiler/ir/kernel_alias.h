#pragma once

#include <llvm/Analysis/AliasAnalysis.h>

namespace weft {

/// Marks a pointer argument whose memory no other argument or variable reaches.
///
/// LLVM's `noalias` would say more: that no call touches the memory, which lets loads cross barriers.
inline constexpr llvm::StringLiteral disjoint_attribute = "weft-disjoint";

/// What OpenCL adds to alias analysis: named address spaces are separate, and so are disjoint arguments.
/// It says nothing about calls, so a barrier still clobbers all memory that the group shares.
class KernelAlias : public llvm::AnalysisInfoMixin<KernelAlias> {
 public:
  struct Result : llvm::AAResultBase {
    unsigned generic = 0;             ///< The number of the space that overlaps the others.
    bool spaces_are_separate = true;  ///< No pointer can have been cast from one named space to another.

    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): LLVM calls them through a template.
    llvm::AliasResult alias(const llvm::MemoryLocation& a, const llvm::MemoryLocation& b, llvm::AAQueryInfo&,
                            const llvm::Instruction*);
    llvm::ModRefInfo getModRefInfoMask(const llvm::MemoryLocation& location, llvm::AAQueryInfo&, bool);
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)
    bool invalidate(llvm::Function&, const llvm::PreservedAnalyses&,
                    llvm::FunctionAnalysisManager::Invalidator&) {
      return false;
    }
  };

  explicit KernelAlias(unsigned generic) : generic_(generic) {}

  Result run(llvm::Function& function, llvm::FunctionAnalysisManager&) const;

  static inline llvm::AnalysisKey Key;

 private:
  unsigned generic_;
};

}  // namespace weft
