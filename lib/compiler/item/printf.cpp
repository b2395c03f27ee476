#include "protocol/printf.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/editing.h"
#include "compiler/item/passes.h"
#include "compiler/program/primitive_call.h"

namespace weft {
namespace {

/// One item of a printf record: see abi/printf_buffer.h.
struct Item {
  PrintfKind kind;
  unsigned element_bytes;
  llvm::Value* count;  ///< An i32: the number of characters or vector elements.
  llvm::Value* data;   ///< The address of a string, or else the value itself.
};

/// Finds the items of one call to printf, and emits the code that converts and measures them.
class ItemFinder {
 public:
  explicit ItemFinder(llvm::CallInst& call) : call_(call), builder_(&call) {}

  std::vector<Item> collect_items() {
    llvm::StringRef format;
    const bool format_is_known = llvm::getConstantStringInfo(call_.getArgOperand(0), format);
    const std::string letters = printf_conversions(format);

    std::vector<Item> items = {text_item(PrintfKind::format, call_.getArgOperand(0))};
    for (unsigned i = 1; i < call_.arg_size(); ++i) {
      llvm::Value* value = call_.getArgOperand(i);
      const auto* pointer = llvm::dyn_cast<llvm::PointerType>(value->getType());
      // Without a known format, assume that a pointer to constant memory is a string literal.
      const bool is_text =
          pointer != nullptr && (format_is_known ? i <= letters.size() && letters[i - 1] == 's'
                                                 : pointer->getAddressSpace() == constant_space);
      items.push_back(is_text ? text_item(PrintfKind::text, value) : number_item(value));
    }
    return items;
  }

 private:
  Item text_item(PrintfKind kind, llvm::Value* text) { return {kind, 1, length_of(text), text}; }

  Item number_item(llvm::Value* value) {
    llvm::Type* type = value->getType();
    if (type->isPointerTy()) return number_item(builder_.CreatePtrToInt(value, builder_.getInt64Ty()));
    if (type->getScalarType()->isHalfTy()) {
      return number_item(builder_.CreateFPExt(value, type->getWithNewType(builder_.getFloatTy())));
    }
    // No conversion specifier accepts other types, such as images, so write a placeholder.
    if (!type->isIntOrIntVectorTy() && !type->isFPOrFPVectorTy()) return number_item(builder_.getInt32(0));
    if (type->getScalarSizeInBits() > 64)
      return number_item(builder_.CreateTrunc(value, type->getWithNewBitWidth(64)));

    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    return {type->isFPOrFPVectorTy() ? PrintfKind::real : PrintfKind::integer,
            type->getScalarSizeInBits() / 8,
            builder_.getInt32(vector != nullptr ? vector->getNumElements() : 1), value};
  }

  /// Emits a string's length: a constant for a literal, and otherwise a loop. A null pointer has length zero.
  llvm::Value* length_of(llvm::Value* text) {
    if (llvm::StringRef known; llvm::getConstantStringInfo(text, known))
      return builder_.getInt32(known.size());

    llvm::Value* is_null = builder_.CreateIsNull(text);
    llvm::BasicBlock* before = call_.getParent();
    llvm::BasicBlock* after = before->splitBasicBlock(&call_);
    llvm::BasicBlock* loop = llvm::BasicBlock::Create(call_.getContext(), "", call_.getFunction(), after);
    llvm::ReplaceInstWithInst(before->getTerminator(), llvm::BranchInst::Create(after, loop, is_null));

    builder_.SetInsertPoint(loop);
    llvm::PHINode* index = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    index->addIncoming(builder_.getInt32(0), before);
    index->addIncoming(builder_.CreateAdd(index, builder_.getInt32(1)), loop);
    llvm::Value* letter = builder_.CreateLoad(builder_.getInt8Ty(), builder_.CreatePtrAdd(text, index));
    builder_.CreateCondBr(builder_.CreateIsNull(letter), after, loop);

    builder_.SetInsertPoint(&call_);
    llvm::PHINode* length = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    length->addIncoming(builder_.getInt32(0), before);
    length->addIncoming(index, loop);
    return length;
  }

  llvm::CallInst& call_;
  llvm::IRBuilder<> builder_;
};

/// Defines a function that appends a record to the buffer, and returns printf's result. Its parameters are
/// the buffer, and each item's count and data.
class RecordWriter {
 public:
  RecordWriter(llvm::Function& function, unsigned counter_bits)
      : function_(function), builder_(function.getContext()), counter_(builder_.getIntNTy(counter_bits)) {}

  void define(std::vector<Item> items) {
    builder_.SetInsertPoint(llvm::BasicBlock::Create(function_.getContext(), "entry", &function_));
    llvm::Value* buffer = function_.getArg(0);
    llvm::Value* size = builder_.getInt64(0);
    for (auto [index, item] : llvm::enumerate(items)) {
      item.count = function_.getArg(2 * index + 1);
      item.data = function_.getArg(2 * index + 2);
      size = builder_.CreateAdd(size, size_of(item));
    }

    llvm::Value* capacity = advance(buffer, builder_.getInt64(offsetof(PrintfHeader, capacity)));
    llvm::Value* start = update(llvm::AtomicRMWInst::Add, buffer, size);
    llvm::LoadInst* limit = builder_.CreateAlignedLoad(counter_, capacity, alignment);
    limit->setAtomic(llvm::AtomicOrdering::Monotonic);
    llvm::Value* fits = builder_.CreateICmpULE(builder_.CreateAdd(start, size),
                                               builder_.CreateZExt(limit, builder_.getInt64Ty()));
    llvm::Instruction* end =
        builder_.CreateRet(builder_.CreateSExt(builder_.CreateNot(fits), function_.getReturnType()));

    llvm::Instruction* if_it_fits = nullptr;
    llvm::Instruction* otherwise = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(fits, end->getIterator(), &if_it_fits, &otherwise);
    builder_.SetInsertPoint(otherwise);
    update(llvm::AtomicRMWInst::UMin, capacity, start);
    // A narrow counter is pulled back before it can wrap, to a value that is still beyond any capacity.
    if (counter_->getBitWidth() < 64) update(llvm::AtomicRMWInst::UMin, buffer, builder_.getInt64(1 << 30));

    builder_.SetInsertPoint(if_it_fits);
    llvm::Value* address = advance(advance(buffer, builder_.getInt64(sizeof(PrintfHeader))), start);
    for (const Item& item : items) {
      write(item, address);
      address = advance(address, size_of(item));
    }
  }

 private:
  static constexpr llvm::Align alignment = llvm::Align::Constant<printf_alignment>();

  llvm::Value* size_of(const Item& item) {
    llvm::Value* count = builder_.CreateZExt(item.count, builder_.getInt64Ty());
    llvm::Value* data_bytes = builder_.CreateMul(count, builder_.getInt64(item.element_bytes));
    llvm::Value* enough =
        builder_.CreateAdd(data_bytes, builder_.getInt64(sizeof(PrintfItem) + printf_alignment - 1));
    return builder_.CreateAnd(enough, ~uint64_t{printf_alignment - 1});
  }

  void write(const Item& item, llvm::Value* address) {
    const auto field = [&](size_t offset) { return advance(address, builder_.getInt64(offset)); };
    builder_.CreateStore(builder_.getInt16(static_cast<uint16_t>(item.kind)),
                         field(offsetof(PrintfItem, kind)));
    builder_.CreateStore(builder_.getInt16(item.element_bytes), field(offsetof(PrintfItem, element_bytes)));
    builder_.CreateStore(item.count, field(offsetof(PrintfItem, count)));
    if (item.data->getType()->isPointerTy()) {
      builder_.CreateMemCpy(field(sizeof(PrintfItem)), alignment, item.data, {}, item.count);
    } else {
      builder_.CreateAlignedStore(item.data, field(sizeof(PrintfItem)), alignment);
    }
  }

  llvm::Value* advance(llvm::Value* address, llvm::Value* bytes) {
    return builder_.CreatePtrAdd(address, bytes);
  }

  llvm::Value* update(llvm::AtomicRMWInst::BinOp operation, llvm::Value* address, llvm::Value* value) {
    return builder_.CreateZExt(
        builder_.CreateAtomicRMW(operation, address, builder_.CreateTrunc(value, counter_), alignment,
                                 llvm::AtomicOrdering::Monotonic),
        value->getType());
  }

  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  llvm::IntegerType* counter_;
};

void replace_call(llvm::CallInst& call, const BackendTraits& backend) {
  const std::vector<Item> items = ItemFinder(call).collect_items();
  llvm::IRBuilder<> builder(&call);
  llvm::SmallVector<llvm::Value*> arguments{call_address_primitive(builder, "__weft_printf_buffer")};
  std::string name = "weft.print";
  for (const Item& item : items) {
    arguments.append({item.count, item.data});
    llvm::raw_string_ostream(name) << '.' << static_cast<int>(item.kind) << '.' << *item.data->getType();
  }
  std::ranges::replace_if(name, std::not_fn(llvm::isAlnum), '.');

  llvm::Function* writer = call.getModule()->getFunction(name);
  if (writer == nullptr) {
    const auto types = llvm::map_to_vector(arguments, std::mem_fn(&llvm::Value::getType));
    writer = llvm::Function::Create(llvm::FunctionType::get(call.getType(), types, false),
                                    llvm::GlobalValue::InternalLinkage, name, call.getModule());
    writer->setOnlyAccessesArgMemory();
    writer->setWillReturn();
    writer->addFnAttr(llvm::Attribute::Cold);
    if (backend.keeps_calls) writer->addFnAttr(llvm::Attribute::NoInline);
    RecordWriter(*writer, backend.has_long_atomics ? 64 : 32).define(items);
  }
  replace(call, builder.CreateCall(writer, arguments));
}

}  // namespace

void lower_printf(llvm::Module& module, const BackendTraits& backend) {
  llvm::Function* printf = module.getFunction("printf");
  if (printf == nullptr || !printf->isDeclaration()) return;
  while (!printf->use_empty()) replace_call(*llvm::cast<llvm::CallInst>(printf->user_back()), backend);
  printf->eraseFromParent();
}

}  // namespace weft
