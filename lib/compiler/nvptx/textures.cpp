#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>

#include "compiler/ir/editing.h"
#include "compiler/nvptx/passes.h"

namespace weft {

using namespace llvm;

namespace {

struct TextureRead {
  StringLiteral primitive;
  StringLiteral instruction;
  StringLiteral inputs;
};

// PTX takes three coordinates as a vector of four, and ignores the last.
constexpr TextureRead texture_reads[] = {
    {"__weft_filter_plane", "tex.2d.v4.f32.f32 {$0, $1, $2, $3}, [$4, {$5, $6}];", "l,f,f"},
    {"__weft_filter_layer", "tex.a2d.v4.f32.f32 {$0, $1, $2, $3}, [$4, {$5, $6, $7, $7}];", "l,r,f,f"},
    {"__weft_filter_volume", "tex.3d.v4.f32.f32 {$0, $1, $2, $3}, [$4, {$5, $6, $7, $7}];", "l,f,f,f"},
};

Value* emit_read(CallInst& call, const TextureRead& read) {
  IRBuilder<> builder(&call);
  Type* real = builder.getFloatTy();
  auto* type =
      FunctionType::get(StructType::get(real, real, real, real), call.getFunctionType()->params(), false);
  CallInst* channels = builder.CreateCall(
      InlineAsm::get(type, read.instruction, ("=f,=f,=f,=f," + read.inputs).str(), /*hasSideEffects=*/false),
      SmallVector<Value*>(call.args()));
  channels->setDoesNotAccessMemory();
  Value* colour = PoisonValue::get(call.getType());
  for (unsigned i = 0; i < 4; ++i)
    colour = builder.CreateInsertElement(colour, builder.CreateExtractValue(channels, i), i);
  return colour;
}

/// True unless the handle is known to come from the descriptor of another argument.
bool may_come_from(const Value* handle, const Argument& image) {
  const auto* load = dyn_cast<LoadInst>(handle);
  const auto* source = load ? dyn_cast<Argument>(getUnderlyingObject(load->getPointerOperand())) : nullptr;
  return source == nullptr || source == &image;
}

}  // namespace

std::vector<uint32_t> lower_texture_reads(Function& item, const KernelSignature& signature) {
  SmallVector<const Value*> handles;
  for (const TextureRead& read : texture_reads) {
    Function* primitive = item.getParent()->getFunction(read.primitive);
    if (!primitive) continue;
    for (User* user : make_early_inc_range(primitive->users())) {
      handles.push_back(user->getOperand(0));
      replace(*cast<CallInst>(user), emit_read(*cast<CallInst>(user), read));
    }
  }
  std::vector<uint32_t> images;
  for (const auto [index, argument] : enumerate(signature.arguments)) {
    const Argument& image = *item.getArg(index);
    if (argument.kind == ArgumentKind::image && argument.access == Access::read_only &&
        any_of(handles, [&](const Value* handle) { return may_come_from(handle, image); }))
      images.push_back(index);
  }
  return images;
}

}  // namespace weft
