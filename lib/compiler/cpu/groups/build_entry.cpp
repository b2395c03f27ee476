#include <map>

#include "abi/launch_record.h"
#include "compiler/cpu/groups/passes.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

/// The parameters of a KernelEntry.
enum Parameter : unsigned { launch, local_memory, scratch, first, end };

/// The size of __weft_group_scratch (kernel/include/primitives.h). Margins are added, since a masked vector
/// access may reach past either end.
constexpr uint64_t group_scratch_bytes = 8 * max_work_group_size + 64;

Function* declare_entry(Function& range) {
  LLVMContext& context = range.getContext();
  Type* pointer = PointerType::get(context, private_space);
  Type* size = range.getDataLayout().getIntPtrType(context);
  auto* type =
      FunctionType::get(Type::getVoidTy(context),
                        {pointer, PointerType::get(context, local_space), pointer, size, size}, false);
  Function* entry = Function::Create(type, GlobalValue::ExternalLinkage, "", range.getParent());
  entry->takeName(&range);
  entry->addFnAttrs(AttrBuilder(context, range.getAttributes().getFnAttrs()));
  entry->setSubprogram(range.getSubprogram());
  range.setSubprogram(nullptr);
  entry->splice(entry->end(), &range);
  return entry;
}

class Prologue {
 public:
  explicit Prologue(Function& entry)
      : entry_(entry), builder_(BasicBlock::Create(entry.getContext(), "prologue", &entry, &entry.front())) {
    builder_.SetInsertPoint(builder_.CreateBr(builder_.GetInsertBlock()->getNextNode()));
  }

  Value* read_argument(const Argument& parameter, const KernelArgument& argument) {
    Value* slot = at(read_record(offsetof(LaunchRecord, arguments), builder_.getPtrTy()), argument.offset);
    if (argument.kind == ArgumentKind::local_pointer)
      return builder_.CreatePtrAdd(entry_.getArg(local_memory), read(slot, size_type(builder_)));
    if (argument.kind != ArgumentKind::value || !parameter.getType()->isPointerTy())
      return read(slot, parameter.getType());
    AllocaInst* aligned =
        allocate_bytes(entry_, argument.size, parameter.getParamAlign().valueOrOne(), argument.name);
    builder_.CreateMemCpy(aligned, aligned->getAlign(), slot, Align(1), argument.size);
    return aligned;
  }

  Value* answer(const CallInst& query) {
    Value*& value = answers_[query.getCalledOperand()];
    if (!value) value = compute(query);
    return value;
  }

 private:
  Value* at(Value* base, uint64_t offset) {
    return builder_.CreateConstGEP1_64(builder_.getInt8Ty(), base, offset);
  }

  Value* read(Value* address, Type* type) {
    LoadInst* load = builder_.CreateAlignedLoad(type, address, Align(1));
    mark(*load, "invariant.load");
    return load;
  }

  // All targets are little-endian, so a narrower value can be read from the start of its 64-bit field.
  Value* read_record(size_t offset, Type* type) { return read(at(entry_.getArg(launch), offset), type); }

  Value* compute(const CallInst& query) {
    switch (primitive_of(&query)) {
      case Primitive::local_memory: return entry_.getArg(local_memory);
      case Primitive::scratch: return entry_.getArg(scratch);
      case Primitive::range_first: return entry_.getArg(first);
      case Primitive::range_end: return entry_.getArg(end);
      case Primitive::group_scratch: {
        Value* block = allocate_bytes(entry_, group_scratch_bytes + 2 * arena_margin, Align(memory_alignment),
                                      "collectives");
        return builder_.CreateAddrSpaceCast(at(block, arena_margin), query.getType());
      }
      default: return read_record(record_offset(query), query.getType());
    }
  }

  Function& entry_;
  IRBuilder<> builder_;
  std::map<const Value*, Value*> answers_;
};

/// Lays out the allocas in scratch memory. Those of fixed size come first. Each of the others is an array
/// with one element for each gang.
ScratchLayout move_variables_to_scratch(Function& entry) {
  SmallVector<AllocaInst*> variables = find_all<AllocaInst>(entry);
  const auto is_fixed = [](const AllocaInst* variable) { return isa<Constant>(variable->getArraySize()); };
  sort(variables, [&](const AllocaInst* a, const AllocaInst* b) {
    return std::pair(is_fixed(a), a->getAlign()) > std::pair(is_fixed(b), b->getAlign());
  });

  const DataLayout& data_layout = entry.getDataLayout();
  ScratchLayout layout;
  for (AllocaInst* variable : variables) {
    IRBuilder<> builder(variable);
    IntegerType* size = size_type(builder);
    const Align alignment = variable->getAlign();
    // An alloca with a stricter alignment than scratch memory's gets padding, and is aligned at run time.
    const uint64_t slack = alignment > memory_alignment ? alignment.value() : 0;
    layout.fixed_bytes = alignTo(layout.fixed_bytes, alignment) + slack;
    Value* offset = ConstantInt::get(size, layout.fixed_bytes);
    if (is_fixed(variable)) {
      layout.fixed_bytes += *variable->getAllocationSize(data_layout);
    } else {
      Value* gangs = builder.CreateZExtOrTrunc(variable->getArraySize(), size);
      offset =
          builder.CreateAdd(offset, builder.CreateMul(gangs, ConstantInt::get(size, layout.bytes_per_gang)));
      layout.bytes_per_gang += data_layout.getTypeAllocSize(variable->getAllocatedType());
    }
    Value* address = builder.CreatePtrAdd(entry.getArg(scratch), offset, variable->getName());
    if (slack != 0)
      address = builder.CreateIntrinsic(address->getType(), Intrinsic::ptrmask,
                                        {address, builder.CreateNeg(ConstantInt::get(size, slack))});
    replace(*variable, address);
  }
  return layout;
}

}  // namespace

ScratchLayout build_entry(Function& range, const KernelSignature& signature) {
  Function& entry = *declare_entry(range);
  const SmallVector<CallInst*> calls = find_all<CallInst>(entry);
  Prologue prologue(entry);
  for (auto [parameter, argument] : zip(range.args(), signature.arguments))
    if (!parameter.use_empty()) parameter.replaceAllUsesWith(prologue.read_argument(parameter, argument));
  for (CallInst* call : calls)
    if (primitive_of(call) != Primitive::none) replace(*call, prologue.answer(*call));
  keep_only(entry);
  return move_variables_to_scratch(entry);
}

}  // namespace weft
