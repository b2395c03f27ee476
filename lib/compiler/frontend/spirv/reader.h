// The state of reading one module, and the rules that turn each kind of statement into IR.
#pragma once

#include <llvm/Analysis/TargetFolder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <map>

#include "compiler/frontend/spirv/binary.h"
#include "compiler/ir/address_spaces.h"
#include "compiler/ir/error.h"

namespace weft::spirv {

/// SPIR-V's integer types have no signedness. Each instruction says how it interprets them.
enum class Sign : bool { is_unsigned, is_signed };

/// A value, with what is needed to choose among a built-in's overloads.
struct Operand {
  Operand(llvm::Value* value, llvm::Type* pointee = nullptr) : value(value), pointee(pointee) {}

  llvm::Value* value;
  llvm::Type* pointee;
};
using Operands = llvm::SmallVector<Operand, 4>;

class Reader;

/// Emits the IR for one kind of statement. Returns the result, or null if the statement yields no value.
using Rule = std::function<llvm::Value*(Reader&, const Statement&)>;
using Rules = std::map<Op, Rule>;

class Reader {
 public:
  Reader(const Binary& binary, llvm::Module& module, std::span<const SpecConstant> specialized);

  /// Emits one statement.
  llvm::Value* read(const Statement& statement);

  llvm::Type* type(Id id) const;
  llvm::Type* result_type(const Statement& statement) {
    return statement.type != 0 ? type(statement.type) : builder.getVoidTy();
  }
  void define_type(Id id, llvm::Type* type) { types_[id] = type; }
  /// Returns the type that a pointer type points to.
  llvm::Type* pointee(Id pointer_type) const { return type(binary.definition(pointer_type)[1]); }
  /// Returns the type that a pointer value points to.
  llvm::Type* target_of(Id pointer) const { return pointee(binary.definition(pointer).type); }

  /// Returns an id's value. Functions and labels may be referred to before their definitions.
  llvm::Value* value(Id id);
  void define_value(Id id, llvm::Value* value) { values_[id] = value; }
  llvm::BasicBlock* block(Id label) { return llvm::cast<llvm::BasicBlock>(value(label)); }
  llvm::Constant* constant(Id id);
  uint64_t number(Id id);
  /// Returns the statement's operands from index `first` on.
  Operands operands(const Statement& statement, size_t first = 0);

  /// Calls the overload of an OpenCL C built-in that matches the operands.
  llvm::Value* call_builtin(const llvm::Twine& name, llvm::Type* result, const Operands& operands,
                            Sign sign = Sign::is_unsigned);
  /// Calls a function of the built-in library by its symbol.
  llvm::Value* call_symbol(const llvm::Twine& symbol, llvm::Type* result, const Operands& operands);

  /// Adds an alloca to the current function.
  llvm::AllocaInst* allocate(llvm::Type* type);
  void begin_function(llvm::Function& function);
  llvm::Function& function() const { return *builder.GetInsertBlock()->getParent(); }
  llvm::IntegerType* size_type() const { return module.getDataLayout().getIntPtrType(module.getContext()); }

  const Binary& binary;
  llvm::Module& module;
  std::span<const SpecConstant> specialized;
  llvm::IRBuilder<llvm::TargetFolder> builder;
  std::vector<std::function<void()>> at_function_end;  ///< Work that needs all of the function's blocks.

 private:
  llvm::DenseMap<Id, llvm::Type*> types_;
  llvm::DenseMap<Id, llvm::Value*> values_;
  llvm::DenseMap<Id, llvm::Value*> prologue_values_;  ///< Module-scope values that each function must emit.
  std::map<std::string, std::string> overloads_;      ///< Caches the symbol for each resolved call.
};

// Each of these is defined in the file of its name.
void add_arithmetic_rules(Rules& rules);
void add_atomic_rules(Rules& rules);
void add_composite_rules(Rules& rules);
void add_constant_rules(Rules& rules);
void add_conversion_rules(Rules& rules);
void add_enqueue_rules(Rules& rules);
void add_function_rules(Rules& rules);
void add_group_rules(Rules& rules);
void add_image_rules(Rules& rules);
void add_memory_rules(Rules& rules);
void add_opencl_std_rules(Rules& rules);
void add_pipe_rules(Rules& rules);
void add_type_rules(Rules& rules);

/// Returns a rule that passes the operands from index `first` on to a built-in. Booleans are passed as ints.
Rule builtin_rule(std::string name, Sign sign = Sign::is_unsigned, size_t first = 0);
llvm::Value* call_with_ints_for_bools(Reader& reader, const llvm::Twine& name, llvm::Type* result,
                                      Operands operands, Sign sign);

llvm::Function* declare_function(Reader& reader, const Statement& definition);
llvm::SmallVector<const Statement*> parameters_of(const Statement& function);
bool has_attribute(const Binary& binary, Id parameter, spv::FunctionParameterAttribute attribute);
/// Gives a function or a variable its name and linkage.
void apply_linkage(const Binary& binary, Id id, llvm::GlobalValue& value);
bool is_imported(const Binary& binary, Id id);
/// Emits a private copy of a built-in variable, such as GlobalInvocationId.
llvm::Value* emit_builtin_variable(Reader& reader, const Statement& variable);
llvm::Value* emit_constant_sampler(Reader& reader, const Statement& sampler);

/// Creates a kernel that calls `function`. Any other value with that name is renamed.
llvm::Function* wrap_as_kernel(Reader& reader, Id function, const llvm::Twine& name);
void define_kernels(Reader& reader);
void define_assertion_handler(Reader& reader);
/// The first argument is the format.
llvm::Value* emit_printf(Reader& reader, llvm::SmallVector<llvm::Value*> arguments);

/// True for the sub-group scope, and false for the work-group scope. Throws ProgramError for any other.
bool names_sub_group(Reader& reader, Id scope);
/// Returns "sub_group_" or "work_group_".
const char* group_prefix(Reader& reader, Id scope);

/// Returns the OpenCL C name of a scalar, vector or opaque type, such as "uint4" or "image2d_t".
std::string opencl_name(llvm::Type* type, Sign sign);
/// Returns the suffix for a rounding mode, such as "_rte".
const char* rounding_suffix(uint32_t mode);

inline unsigned width_of(const llvm::Type* type) {
  return type->isVectorTy() ? llvm::cast<llvm::FixedVectorType>(type)->getNumElements() : 1;
}

}  // namespace weft::spirv
