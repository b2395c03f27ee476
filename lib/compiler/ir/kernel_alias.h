#pragma once

#include <llvm/Analysis/AliasAnalysis.h>

namespace weft {

/// An attribute for a pointer argument whose memory no other argument or variable can reach.
///
/// LLVM's `noalias` is too strong: it also says that no call accesses the memory, which would let loads cross
/// barriers.
inline constexpr llvm::StringLiteral disjoint_attribute = "weft-disjoint";

/// An alias analysis for OpenCL's rules: named address spaces do not overlap, and nor do disjoint arguments.
/// It says nothing about calls, so a barrier still clobbers all shared memory.
class KernelAlias : public llvm::AnalysisInfoMixin<KernelAlias> {
 public:
  struct Result : llvm::AAResultBase {
    unsigned generic = 0;             ///< The number of the generic address space.
    bool spaces_are_separate = true;  ///< False if a pointer may have been cast between two named spaces.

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
