// Lowers images, samplers, pipes, queues and events. Clang gives them target extension types, which LLVM's
// code generators do not support.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// The prefix of the functions that convert an opaque value to a global pointer, or back.
inline constexpr llvm::StringLiteral recast_prefix = "__weft_recast_";

/// Clang compares queues and events with `icmp`, which is invalid IR. This converts the operands to pointers.
void compare_opaque_values_as_addresses(llvm::Module& module);

bool is_image_type(const llvm::Type* type);
bool is_sampler_type(const llvm::Type* type);

/// Emits an image of `type` from the address of its ImageDescriptor, and its format if that is known.
llvm::Value* emit_image(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* descriptor,
                        std::optional<uint32_t> format);
llvm::Value* emit_sampler(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* flags);
/// Emits a pipe or a queue from its address.
llvm::Value* emit_opaque(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* address);

/// Folds a query on an image or a sampler that comes directly from emit_image or emit_sampler. Returns null
/// for other calls.
llvm::Value* fold_opaque_query(const llvm::CallInst& call);

/// Turns all opaque values into pointers, and the queries on them into loads and casts. Needs every call
/// inlined.
void lower_opaque_types(llvm::Function& item);

}  // namespace weft
