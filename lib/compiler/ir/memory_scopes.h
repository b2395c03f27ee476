// How the IR records the scope of a barrier, fence or atomic operation, and the memory that it orders.
//
// After the first stage:
//
// - Both barrier primitives have two constant operands: the fence flags and the MemoryScope.
// - Atomic instructions and fences have the LLVM sync scope that `sync_scope` gives.
// - A fence has its flags in `fence_flags_metadata`. Without that, it orders all memory. InstCombine merges
//   adjacent fences regardless of their metadata, so a back end that uses the flags must read them first.
//
// A scope or flags that are not constant in the source count as the widest.
#pragma once

#include <llvm/IR/Instructions.h>

namespace weft {

/// OpenCL C's memory_scope, with the same values.
enum class MemoryScope : uint8_t { work_item, work_group, device, all_devices, sub_group };

// OpenCL C's cl_mem_fence_flags.
inline constexpr uint32_t local_fence_flag = 1;
inline constexpr uint32_t global_fence_flag = 2;
inline constexpr uint32_t image_fence_flag = 4;
inline constexpr uint32_t all_fence_flags = local_fence_flag | global_fence_flag | image_fence_flag;

/// The kind of a metadata node whose only operand is a fence's flags.
inline constexpr llvm::StringLiteral fence_flags_metadata = "weft.fence_flags";

uint32_t fence_flags(const llvm::FenceInst& fence);

/// Returns "singlethread", "subgroup", "workgroup", "device", or for all devices LLVM's system scope.
llvm::SyncScope::ID sync_scope(llvm::LLVMContext& context, MemoryScope scope);

/// Sets the scope of a fence or an atomic access.
void set_sync_scope(llvm::Instruction& atomic, llvm::SyncScope::ID scope);

/// For back ends that do not exploit scopes. Gives every atomic operation the system scope. A fence gets the
/// system scope if it concerns other work-groups, and "singlethread" if it concerns only its own.
void flatten_sync_scopes(llvm::Function& item);

}  // namespace weft
