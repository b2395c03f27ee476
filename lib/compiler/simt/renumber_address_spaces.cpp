#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/address_spaces.h"
#include "compiler/ir/editing.h"
#include "compiler/simt/passes.h"

namespace weft {

using namespace llvm;

namespace {

class Renumbering final : public ValueMapTypeRemapper, public ValueMaterializer {
 public:
  explicit Renumbering(AddressSpaceNumbers numbers) : numbers_(numbers) {}

  unsigned renumbered(unsigned space) const {
    if (space == constant_space) return numbers_.constant;
    return space == generic_space ? numbers_.generic : space;
  }

  Type* remapType(Type* type) override {
    if (Type* known = types_.lookup(type)) return known;
    Type* made = make(type);
    return types_[type] = made;
  }

  Value* materialize(Value* value) override {
    const auto* cast = dyn_cast<AddrSpaceCastOperator>(value);
    if (!cast || !isa<Constant>(value) || !isa<ConstantPointerNull>(cast->getPointerOperand()))
      return nullptr;
    return Constant::getNullValue(remapType(value->getType()));
  }

 private:
  Type* make(Type* type) {
    if (type->isPointerTy())
      return PointerType::get(type->getContext(), renumbered(type->getPointerAddressSpace()));
    SmallVector<Type*> parts;
    for (Type* part : type->subtypes()) parts.push_back(remapType(part));
    if (ArrayRef(parts) == type->subtypes()) return type;
    if (const auto* array = dyn_cast<ArrayType>(type))
      return ArrayType::get(parts[0], array->getNumElements());
    if (const auto* vector = dyn_cast<VectorType>(type)) return VectorType::get(parts[0], vector);
    if (const auto* record = dyn_cast<StructType>(type))
      return StructType::get(type->getContext(), parts, record->isPacked());
    return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), type->isFunctionVarArg());
  }

  AddressSpaceNumbers numbers_;
  DenseMap<Type*, Type*> types_;
};

GlobalObject* declare_twin(GlobalObject& old, Renumbering& renumbering) {
  Type* type = renumbering.remapType(old.getValueType());
  if (const auto* function = dyn_cast<Function>(&old)) {
    Function* twin = Function::Create(cast<FunctionType>(type), old.getLinkage(), "", old.getParent());
    twin->copyAttributesFrom(function);
    return twin;
  }
  const auto& variable = cast<GlobalVariable>(old);
  auto* twin =
      new GlobalVariable(*old.getParent(), type, variable.isConstant(), old.getLinkage(), nullptr, "",
                         nullptr, GlobalValue::NotThreadLocal, renumbering.renumbered(old.getAddressSpace()));
  twin->copyAttributesFrom(&variable);
  return twin;
}

void define_twin(GlobalObject& old, ValueToValueMapTy& twins, Renumbering& renumbering) {
  if (const auto* variable = dyn_cast<GlobalVariable>(&old)) {
    cast<GlobalVariable>(twins[variable])
        ->setInitializer(MapValue(variable->getInitializer(), twins, RF_None, &renumbering, &renumbering));
    return;
  }
  auto& function = cast<Function>(old);
  auto& twin = cast<Function>(*twins[&function]);
  for (auto [from, to] : zip(function.args(), twin.args())) {
    to.takeName(&from);
    twins[&from] = &to;
  }
  SmallVector<ReturnInst*> returns;
  CloneFunctionInto(&twin, &function, twins, CloneFunctionChangeType::GlobalChanges, returns, "", nullptr,
                    &renumbering, &renumbering);
}

/// Removes a cast that has become a no-op, and makes a cast to or from local memory preserve null. Local
/// memory is a window in the generic space, and the hardware's cast only adds or subtracts its start.
void fix_cast(AddrSpaceCastInst& cast) {
  Value* pointer = cast.getPointerOperand();
  if (cast.getSrcAddressSpace() == cast.getDestAddressSpace()) return replace(cast, pointer);
  if ((cast.getSrcAddressSpace() != local_space && cast.getDestAddressSpace() != local_space) ||
      isa<GlobalVariable, Argument>(getUnderlyingObject(pointer)))
    return;
  IRBuilder<> builder(&cast);
  replace(cast, builder.CreateSelect(builder.CreateIsNull(pointer), Constant::getNullValue(cast.getType()),
                                     builder.CreateAddrSpaceCast(pointer, cast.getType())));
}

}  // namespace

Function& renumber_address_spaces(Function& item, AddressSpaceNumbers numbers) {
  Module& module = *item.getParent();
  for (Function& function : module) {
    for (LoadInst* load : find_all<LoadInst>(function))
      if (load->getPointerAddressSpace() == constant_space && load->isSimple()) mark(*load, "invariant.load");
  }

  Renumbering renumbering(numbers);
  ValueToValueMapTy twins;
  const SmallVector<GlobalObject*> originals(make_pointer_range(module.global_objects()));
  for (GlobalObject* old : originals) {
    GlobalObject* twin = declare_twin(*old, renumbering);
    const std::string name = old->getName().str();
    old->setName("");
    twin->setName(name);  // Unlike takeName, setName recognises an intrinsic's name.
    twins[old] = twin;
  }
  for (GlobalObject* old : originals)
    if (!old->isDeclaration()) define_twin(*old, twins, renumbering);
  auto& result = cast<Function>(*twins[&item]);
  twins.clear();
  keep_only(result);

  for (Function& function : make_early_inc_range(module)) {
    for (AddrSpaceCastInst* cast : find_all<AddrSpaceCastInst>(function)) fix_cast(*cast);
    // An intrinsic's name includes the address spaces of its operands.
    if (const std::optional<Function*> renamed = Intrinsic::remangleIntrinsicFunction(&function)) {
      function.replaceAllUsesWith(*renamed);
      function.eraseFromParent();
    }
  }
  return result;
}

}  // namespace weft
