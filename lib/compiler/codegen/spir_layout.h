#pragma once

namespace llvm {
class DataLayout;
class Module;
}  // namespace llvm

namespace weft {

/// Changes a module's data layout while keeping every size and offset. For example, ARMv7 aligns vectors to 8
/// bytes where SPIR aligns them to their size, so a struct's fields would move. Types on which both layouts
/// agree are kept.
///
///     getelementptr {i8, <4 x float>}, ptr %p, i32 0, i32 1   =>   getelementptr i8, ptr %p, i32 16
void change_layout_keeping_offsets(llvm::Module& module, const llvm::DataLayout& native);

}  // namespace weft
