#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/check_record.h"
#include "compiler/checks/checks.h"
#include "compiler/ir/address_spaces.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"

namespace weft {
using namespace llvm;
namespace {

/// A call `__weft_object.SPACE(address, object, size)` returns `address`, and records which variable that is.
constexpr StringLiteral object_marker = "__weft_object.";

bool is_object_marker(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  return call && call->getCalledOperand()->getName().starts_with(object_marker);
}

const char* space_name(const Value& address) {
  constexpr std::array names{"private", "global", "constant", "local", "generic"};
  return names.at(address.getType()->getPointerAddressSpace());
}

/// Describes a variable for a fault report. Clang names a kernel's `local` variable "kernel.name".
std::string variable_name(const Value& variable) {
  const StringRef name = variable.getName();
  const StringRef own = isa<GlobalVariable>(variable) && name.contains('.') ? name.split('.').second : name;
  const std::string kind = std::string(space_name(variable)) + " variable";
  return own.empty() ? "a " + kind : "the " + kind + " '" + own.split('.').first.str() + "'";
}

/// Inserts an object marker before `place`, and makes the variable's uses in that function use the marker.
void mark_object(Value& variable, uint64_t bytes, Instruction& place, size_t object) {
  IRBuilder<> builder(&place);
  Type* pointer = variable.getType();
  const FunctionCallee marker =
      place.getModule()->getOrInsertFunction((object_marker + space_name(variable)).str(), pointer, pointer,
                                             builder.getInt64Ty(), builder.getInt64Ty());
  Value* marked = builder.CreateCall(marker, {&variable, builder.getInt64(object), builder.getInt64(bytes)});
  variable.replaceUsesWithIf(marked, [&](const Use& use) {
    const auto* user = dyn_cast<Instruction>(use.getUser());
    return user && user != marked && user->getFunction() == place.getFunction() &&
           !user->isLifetimeStartOrEnd();
  });
}

/// The object that a pointer was derived from, its size, and the pointer's offset in it. All are 64-bit
/// values.
struct Bounds {
  Value* object;
  Value* size;
  Value* offset;
};

/// Emits the code that computes the Bounds of each pointer, on demand.
class BoundsTracker {
 public:
  explicit BoundsTracker(LLVMContext& context)
      : number_(Type::getInt64Ty(context)), unknown_{constant(0), constant(unknown_size), constant(0)} {}

  void start(Value& pointer, size_t object, Value* size) {
    known_[&pointer] = {constant(object), size, constant(0)};
  }

  Bounds of(Value* pointer) {
    if (const auto found = known_.find(pointer); found != known_.end()) return found->second;
    auto* instruction = dyn_cast<Instruction>(pointer);
    const Bounds bounds = instruction ? derive(*instruction) : unknown_;
    return known_[pointer] = bounds;
  }

  bool is_unknown(const Bounds& bounds) const { return bounds.size == unknown_.size; }

 private:
  Value* constant(uint64_t value) const { return ConstantInt::get(number_, value); }

  Bounds derive(Instruction& pointer) {
    IRBuilder<> builder(&pointer);
    if (is_object_marker(&pointer)) return {pointer.getOperand(1), pointer.getOperand(2), constant(0)};
    if (isa<AddrSpaceCastInst, FreezeInst>(pointer)) return of(pointer.getOperand(0));
    if (auto* phi = dyn_cast<PHINode>(&pointer)) return merge(*phi);
    if (auto* choice = dyn_cast<SelectInst>(&pointer)) {
      const Bounds a = of(choice->getTrueValue());
      const Bounds b = of(choice->getFalseValue());
      const auto choose = [&](Value* x, Value* y) {
        return builder.CreateSelect(choice->getCondition(), x, y);
      };
      return {choose(a.object, b.object), choose(a.size, b.size), choose(a.offset, b.offset)};
    }
    auto* step = dyn_cast<GetElementPtrInst>(&pointer);
    if (!step) return unknown_;
    Bounds bounds = of(step->getPointerOperand());
    if (is_unknown(bounds)) return bounds;
    Value* distance = emitGEPOffset(&builder, step->getDataLayout(), step, /*NoAssumptions=*/true);
    bounds.offset = builder.CreateAdd(bounds.offset, builder.CreateSExt(distance, number_));
    return bounds;
  }

  Bounds merge(PHINode& pointer) {
    IRBuilder<> builder(&pointer);
    const auto add_phi = [&] { return builder.CreatePHI(number_, pointer.getNumIncomingValues()); };
    PHINode* object = add_phi();
    PHINode* size = add_phi();
    PHINode* offset = add_phi();
    known_[&pointer] = {object, size, offset};
    for (auto [value, block] : zip(pointer.incoming_values(), pointer.blocks())) {
      const Bounds incoming = of(value);
      object->addIncoming(incoming.object, block);
      size->addIncoming(incoming.size, block);
      offset->addIncoming(incoming.offset, block);
    }
    return {object, size, offset};
  }

  IntegerType* number_;
  Bounds unknown_;
  DenseMap<Value*, Bounds> known_;
};

struct MemoryUse {
  Instruction* place;
  Value* pointer;
  Value* bytes;
  const char* verb;
};

SmallVector<MemoryUse> find_memory_uses(Function& item) {
  SmallVector<MemoryUse> uses;
  for (Instruction& place : instructions(item)) {
    const auto add = [&](Value* pointer, const Value* moved, const char* verb) {
      const uint64_t bytes = item.getDataLayout().getTypeStoreSize(moved->getType());
      uses.push_back({&place, pointer, ConstantInt::get(Type::getInt64Ty(item.getContext()), bytes), verb});
    };
    if (isa<LoadInst>(place)) add(place.getOperand(0), &place, "reads");
    if (isa<StoreInst>(place)) add(place.getOperand(1), place.getOperand(0), "writes");
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(place))
      add(place.getOperand(0), place.getOperand(1), "updates");
    if (auto* copy = dyn_cast<MemTransferInst>(&place))
      uses.push_back({&place, copy->getRawSource(), copy->getLength(), "reads"});
    if (auto* block = dyn_cast<MemIntrinsic>(&place))
      uses.push_back({&place, block->getRawDest(), block->getLength(), "writes"});
  }
  return uses;
}

void check_use(const MemoryUse& use, const Bounds& bounds, FaultExit& exit) {
  IRBuilder<> builder(use.place);
  Value* bytes = builder.CreateZExt(use.bytes, builder.getInt64Ty());
  Value* outside =
      builder.CreateOr(builder.CreateICmpUGT(bytes, bounds.size),
                       builder.CreateICmpUGT(bounds.offset, builder.CreateSub(bounds.size, bytes)));
  Value* matters = builder.CreateAnd(builder.CreateICmpNE(bounds.size, builder.getInt64(unknown_size)),
                                     builder.CreateIsNotNull(bytes));
  Value* fails = builder.CreateAnd(outside, matters);
  if (fails != builder.getFalse())
    exit.take_if(fails, *use.place, use.verb,
                 FaultExit::Access{bounds.object, bounds.size, bounds.offset, bytes});
}

}  // namespace

void BoundsChecks::mark_variables(Module& module) {
  const DataLayout& layout = module.getDataLayout();
  for (Function& function : module) {
    for (AllocaInst* variable : find_all<AllocaInst>(function)) {
      if (!variable->getAllocatedType()->isAggregateType()) continue;
      mark_object(*variable, *variable->getAllocationSize(layout), *variable->getNextNode(), names_.size());
      names_.push_back(variable_name(*variable));
    }
  }
  for (GlobalVariable& variable : module.globals()) {
    // Skip literals, which have private linkage. The lowering of printf must still see its format strings.
    if (variable.hasPrivateLinkage() || !variable.hasInitializer()) continue;
    convertUsersOfConstantsToInstructions(&variable);
    SmallSetVector<Function*, 4> functions;
    for (User* user : variable.users())
      if (auto* instruction = dyn_cast<Instruction>(user)) functions.insert(instruction->getFunction());
    for (Function* function : functions)
      mark_object(variable, layout.getTypeAllocSize(variable.getValueType()), function->front().front(),
                  names_.size());
    names_.push_back(variable_name(variable));
  }
}

void BoundsChecks::add(Function& item, const KernelSignature& signature, FaultExit& exit) {
  const SmallVector<MemoryUse> uses = find_memory_uses(item);
  BoundsTracker tracker(item.getContext());
  IRBuilder<> builder(&*split_off_allocas(item)->begin());
  Value* sizes = builder.CreateAlignedLoad(
      builder.getPtrTy(global_space),
      builder.CreateConstGEP1_64(builder.getInt8Ty(), emit_query(builder, Primitive::check_record),
                                 offsetof(CheckRecord, argument_sizes)),
      Align(4));
  for (auto [parameter, argument] : zip(item.args(), signature.arguments)) {
    if (!parameter.getType()->isPointerTy() || is_opaque(argument.kind)) continue;
    Value* slot = builder.CreateConstGEP1_64(builder.getInt64Ty(), sizes, parameter.getArgNo());
    Value* size = builder.getInt64(argument.size);
    if (argument.kind != ArgumentKind::value)
      size = builder.CreateAlignedLoad(size->getType(), slot, Align(4));
    tracker.start(parameter, names_.size(), size);
    names_.push_back(std::string("the ") + space_name(parameter) + " argument '" + argument.name + "'");
  }
  // The allocas that have no marker are scalars whose address is taken, and copies of arguments.
  for (AllocaInst* variable : find_all<AllocaInst>(item)) {
    tracker.start(*variable, names_.size(),
                  builder.getInt64(*variable->getAllocationSize(item.getDataLayout())));
    names_.push_back(variable_name(*variable));
  }
  for (const MemoryUse& use : uses)
    if (const Bounds bounds = tracker.of(use.pointer); !tracker.is_unknown(bounds))
      check_use(use, bounds, exit);

  // With `inbounds`, the optimiser could conclude that a bounds check never fails.
  for (GetElementPtrInst* step : find_all<GetElementPtrInst>(item)) step->dropPoisonGeneratingFlags();
  for (CallInst* call : find_all<CallInst>(item))
    if (is_object_marker(call)) replace(*call, call->getArgOperand(0));
}

}  // namespace weft
