// Images, samplers, pipes, queues and events, which Clang gives types that no CPU back end knows.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Starts the names of functions that turn an opaque value into a global pointer, or back.
inline constexpr llvm::StringLiteral recast_prefix = "__weft_recast_";

/// Clang compares queues and events with `icmp`, which does not take them.
void compare_opaque_values_as_addresses(llvm::Module& module);

bool is_image_type(const llvm::Type* type);
bool is_sampler_type(const llvm::Type* type);

/// Makes an image of `type` from the address of its ImageDescriptor, and its format if that is known.
llvm::Value* emit_image(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* descriptor,
                        std::optional<uint32_t> format);
llvm::Value* emit_sampler(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* flags);
/// Makes a pipe or a queue.
llvm::Value* emit_opaque(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* address);

/// If the call asks for something that its image or sampler was visibly made from, that value. Otherwise
/// null.
llvm::Value* fold_opaque_query(const llvm::CallInst& call);

/// Turns all opaque values into pointers, and the queries on them into loads and casts. Needs every call
/// inlined.
void lower_opaque_types(llvm::Function& item);

}  // namespace weft
