#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

using llvm::Value;

struct Conversion {
  Op opcode;
  Sign from;
  Sign to;
  bool saturates = false;
};

constexpr Conversion conversions[] = {
    {Op::OpConvertFToU, Sign::is_signed, Sign::is_unsigned},
    {Op::OpConvertFToS, Sign::is_signed, Sign::is_signed},
    {Op::OpConvertSToF, Sign::is_signed, Sign::is_signed},
    {Op::OpConvertUToF, Sign::is_unsigned, Sign::is_signed},
    {Op::OpUConvert, Sign::is_unsigned, Sign::is_unsigned},
    {Op::OpSConvert, Sign::is_signed, Sign::is_signed},
    {Op::OpFConvert, Sign::is_signed, Sign::is_signed},
    {Op::OpSatConvertSToU, Sign::is_signed, Sign::is_unsigned, true},
    {Op::OpSatConvertUToS, Sign::is_unsigned, Sign::is_signed, true},
};

Value* convert(Reader& reader, const Statement& statement, const Conversion& conversion) {
  Value* source = reader.value(statement[0]);
  llvm::Type* type = reader.type(statement.type);
  std::string modes;
  if (conversion.saturates || reader.binary.has(statement.result, Decoration::SaturatedConversion))
    modes = "_sat";
  if (const auto rounding = reader.binary.decoration(statement.result, Decoration::FPRoundingMode))
    modes += rounding_suffix(*rounding);
  if (!modes.empty() && reader.builder.GetInsertBlock() != nullptr)
    return reader.call_builtin("convert_" + opencl_name(type, conversion.to) + modes, type, {source},
                               conversion.from);
  return reader.builder.CreateCast(llvm::CastInst::getCastOpcode(source, conversion.from == Sign::is_signed,
                                                                 type, conversion.to == Sign::is_signed),
                                   source, type);
}

Value* reinterpret(Reader& reader, const Statement& statement) {
  auto& builder = reader.builder;
  Value* source = reader.value(statement[0]);
  llvm::Type* type = reader.type(statement.type);
  if (source->getType()->isPointerTy() && type->isPointerTy())
    return builder.CreateAddrSpaceCast(source, type);
  if (source->getType()->isPointerTy()) source = builder.CreatePtrToInt(source, reader.size_type());
  if (type->isPointerTy())
    return builder.CreateIntToPtr(builder.CreateBitCast(source, reader.size_type()), type);
  return builder.CreateBitCast(source, type);
}

/// Casts a generic pointer to a named address space. The result is null if it points into another one.
Value* checked_cast(Reader& reader, Value* pointer, unsigned space) {
  const char* name = space == global_space  ? "__to_global"
                     : space == local_space ? "__to_local"
                                            : "__to_private";
  return reader.call_symbol(name, reader.builder.getPtrTy(space), {pointer});
}

Value* memory_semantics_of(Reader& reader, const Statement& statement) {
  auto& builder = reader.builder;
  const auto mask = [&](spv::MemorySemanticsMask bits) {
    return builder.getInt32(static_cast<uint32_t>(bits));
  };
  return builder.CreateSelect(
      builder.CreateIsNull(checked_cast(reader, reader.value(statement[0]), local_space)),
      mask(spv::MemorySemanticsMask::CrossWorkgroupMemory), mask(spv::MemorySemanticsMask::WorkgroupMemory));
}

}  // namespace

const char* rounding_suffix(uint32_t mode) { return std::array{"_rte", "_rtz", "_rtp", "_rtn"}.at(mode); }

void add_conversion_rules(Rules& rules) {
  for (const Conversion& conversion : conversions)
    rules[conversion.opcode] = [&conversion](Reader& r, const Statement& s) {
      return convert(r, s, conversion);
    };
  rules[Op::OpBitcast] = rules[Op::OpPtrCastToGeneric] = rules[Op::OpGenericCastToPtr] = reinterpret;
  rules[Op::OpConvertPtrToU] = [](Reader& r, const Statement& s) {
    return r.builder.CreatePtrToInt(r.value(s[0]), r.type(s.type));
  };
  rules[Op::OpConvertUToPtr] = [](Reader& r, const Statement& s) {
    return r.builder.CreateIntToPtr(r.value(s[0]), r.type(s.type));
  };
  rules[Op::OpGenericCastToPtrExplicit] = [](Reader& r, const Statement& s) {
    return checked_cast(r, r.value(s[0]), r.type(s.type)->getPointerAddressSpace());
  };
  rules[Op::OpGenericPtrMemSemantics] = memory_semantics_of;
}

}  // namespace weft::spirv
