#pragma once

namespace llvm {
class DataLayout;
class Module;
}  // namespace llvm

namespace weft {

/// Gives a module another data layout and moves no byte. ARMv7, for one, aligns vectors to 8 bytes, so the
/// same struct type would have its fields elsewhere. Types that both layouts agree on are kept.
///
///     getelementptr {i8, <4 x float>}, ptr %p, i32 0, i32 1   =>   getelementptr i8, ptr %p, i32 16
void change_layout_keeping_offsets(llvm::Module& module, const llvm::DataLayout& native);

}  // namespace weft
