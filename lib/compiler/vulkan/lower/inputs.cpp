#include <map>

#include "compiler/ir/editing.h"
#include "compiler/vulkan/lower/native.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

constexpr uint32_t word_bytes = 4;
constexpr uint32_t copy_field = offsetof(InputHeader, inputs);

Value* read_input(IRBuilderBase& builder, uint64_t offset, Type* type) {
  const uint64_t bits = builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(type);
  const uint32_t skipped = offset % word_bytes;
  const auto count = static_cast<unsigned>(divideCeil(8 * skipped + bits, 32));
  Value* words = PoisonValue::get(FixedVectorType::get(builder.getInt32Ty(), count));
  for (unsigned i = 0; i < count; ++i) {
    const Native word{Native::Kind::input_word, static_cast<uint32_t>(offset - skipped + i * word_bytes)};
    words = builder.CreateInsertElement(words, word.emit(builder, builder.getInt32Ty()), i);
  }
  Value* all = builder.CreateLShr(builder.CreateBitCast(words, builder.getIntNTy(32 * count)), 8 * skipped);
  return builder.CreateBitOrPointerCast(builder.CreateTrunc(all, builder.getIntNTy(bits)), type);
}

}  // namespace

void read_inputs_by_word(Function& entry) {
  const DataLayout& layout = entry.getDataLayout();
  Argument* inputs = entry.getArg(0);
  for (LoadInst* load : find_all<LoadInst>(entry)) {
    APInt offset(layout.getIndexTypeSizeInBits(load->getPointerOperandType()), 0);
    Type* type = load->getType();
    if (load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true) != inputs ||
        type->isAggregateType() || (type->isVectorTy() && type->isPtrOrPtrVectorTy()))
      continue;
    IRBuilder<> builder(load);
    replace(*load, read_input(builder, offset.getZExtValue(), type));
  }
  IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().begin());
  inputs->replaceAllUsesWith(read_input(builder, copy_field, inputs->getType()));
}

void assign_push_constants(Function& entry, Shader& shader) {
  const auto find_reads = [&] {
    std::map<uint32_t, SmallVector<CallInst*>> reads;
    for (CallInst* call : find_all<CallInst>(entry)) {
      if (const auto read = Native::of(call); read && read->kind == Native::Kind::input_word)
        reads[read->number].push_back(call);
    }
    return reads;
  };
  if (auto reads = find_reads(); reads.size() > most_pushed_words) {
    reads.erase(copy_field);
    reads.erase(copy_field + word_bytes);
    for (const auto& [offset, calls] : drop_begin(reads, most_pushed_words - 2)) {
      for (CallInst* call : calls) {
        IRBuilder<> builder(call);
        Value* copy = read_input(builder, copy_field, builder.getPtrTy(constant_space));
        LoadInst* load = builder.CreateLoad(call->getType(),
                                            builder.CreateConstGEP1_64(builder.getInt8Ty(), copy, offset));
        mark(*load, "invariant.load");
        replace(*call, load);
      }
    }
  }
  for (const auto& [offset, calls] : find_reads()) {
    const Native pushed{Native::Kind::pushed_word, static_cast<uint32_t>(shader.pushed_words.size())};
    shader.pushed_words.push_back(offset);
    shader.reads_copy_of_inputs |= offset == copy_field;
    for (CallInst* call : calls) {
      IRBuilder<> builder(call);
      replace(*call, pushed.emit(builder, call->getType()));
    }
  }
}

}  // namespace weft::vulkan
