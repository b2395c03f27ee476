// A subroutine's version for a gang takes one pointer, to a *frame* with a vector for each parameter and then
// for each part of the result. So it needs no calling convention for vectors.

#include "compiler/cpu/analysis/marks.h"
#include "compiler/cpu/widen/passes.h"
#include "compiler/cpu/widen/widening.h"
#include "compiler/ir/cache_line.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/subroutine.h"

namespace weft {

using namespace llvm;

namespace {

std::string name_for_gang(const Function& subroutine) { return (subroutine.getName() + ".gang").str(); }

/// Accesses a frame's vectors in order: whole, or with a `lane` just that element of each.
class Frame {
 public:
  Frame(IRBuilderBase& builder, Value* start, unsigned width, Value* lane = nullptr)
      : builder_(builder), start_(start), width_(width), lane_(lane) {}

  Value* load(Type* type) {
    Type* stored = shaped(addressable(type));
    return builder_.CreateTrunc(builder_.CreateAlignedLoad(stored, next(type), Align(1)), shaped(type));
  }
  void store(Value* value) {
    Type* type = value->getType()->getScalarType();
    Value* stored = builder_.CreateZExt(value, shaped(addressable(type)));
    builder_.CreateAlignedStore(stored, next(type), Align(1));
  }
  void skip(Type* type) { offset_ += width_ * addressable(type)->getPrimitiveSizeInBits() / 8; }
  uint64_t offset() const { return offset_; }

 private:
  Type* shaped(Type* element) const { return lane_ ? element : FixedVectorType::get(element, width_); }
  Value* next(Type* type) {
    Value* vector = builder_.CreateConstInBoundsGEP1_64(builder_.getInt8Ty(), start_, offset_);
    skip(type);
    return lane_ ? builder_.CreateInBoundsGEP(addressable(type), vector, lane_) : vector;
  }

  IRBuilderBase& builder_;
  Value* start_;
  unsigned width_;
  Value* lane_;
  uint64_t offset_ = 0;
};

}  // namespace

Function& frame_subroutine(Function& subroutine, unsigned width) {
  LLVMContext& context = subroutine.getContext();
  Function& framed = *Function::Create(
      FunctionType::get(Type::getVoidTy(context), PointerType::get(context, private_space), false),
      GlobalValue::InternalLinkage, name_for_gang(subroutine), subroutine.getParent());
  framed.addFnAttrs(AttrBuilder(context, subroutine.getAttributes().getFnAttrs()));
  framed.removeFnAttr(subroutine_attribute);
  framed.setMemoryEffects(MemoryEffects::argMemOnly());

  IRBuilder<> builder(BasicBlock::Create(context, "entry", &framed));
  Frame frame(builder, framed.getArg(0), width,
              builder.CreateSExt(emit_query(builder, Primitive::lane), size_type(builder)));
  Values arguments;
  for (const Argument& parameter : subroutine.args()) arguments.push_back(frame.load(parameter.getType()));
  CallInst* call = builder.CreateCall(&subroutine, arguments);
  for (Value* part : take_apart(builder, call)) frame.store(part);
  builder.CreateRetVoid();
  inline_call(*call);
  return framed;
}

// The callee has no mask. Inactive lanes repeat an active lane's work instead, which has no side effect.
Values widen_subroutine_call(Widening& widening, CallInst& call) {
  GangBuilder& builder = widening.builder;
  const unsigned width = builder.gang().width();
  const SmallVector<Type*, 4> results = part_types(call.getType());
  Frame whole(builder, nullptr, width);
  for (Type* type : concat<Type* const>(call.getFunctionType()->params(), results)) whole.skip(type);
  Value* memory = builder.temporary(0, ArrayType::get(builder.getInt8Ty(), whole.offset()));
  cast<AllocaInst>(memory)->setAlignment(Align(cache_line_bytes));

  Frame frame(builder, memory, width);
  for (Value* argument : call.args()) {
    if (isa<PoisonValue>(argument))
      frame.skip(argument->getType());
    else
      frame.store(builder.with_safe_lanes(widening.vector(argument), widening.mask));
  }
  builder.CreateCall(call.getModule()->getFunction(name_for_gang(*call.getCalledFunction())), memory);
  Values parts;
  for (Type* type : results) parts.push_back(frame.load(type));
  return parts;
}

}  // namespace weft
