#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

using llvm::Value;

/// SPIR-V numbers channel orders and types from zero. OpenCL's enumerations start at these values.
constexpr uint32_t first_channel_order = 0x10B0;
constexpr uint32_t first_channel_type = 0x10D0;

/// Integer images always use "ui": the built-ins take the signedness from the image's format.
const char* colour_suffix(const llvm::Type* colour) {
  const llvm::Type* channel = colour->getScalarType();
  return channel->isIntegerTy() ? "ui" : channel->isHalfTy() ? "h" : "f";
}

bool image_is(const Value* image, const char* kind) {
  return opencl_name(image->getType(), Sign::is_signed).find(kind) != std::string::npos;
}

Value* read_colour(Reader& reader, llvm::Type* result, const Operands& operands) {
  const bool is_spread = image_is(operands.front().value, "depth") && result->isVectorTy();
  Value* colour = reader.call_builtin(llvm::Twine("read_image") + colour_suffix(result),
                                      is_spread ? result->getScalarType() : result, operands);
  return is_spread ? reader.builder.CreateVectorSplat(width_of(result), colour) : colour;
}

/// A sampled image is represented by its image alone. It cannot be selected at run time, so its sampler is
/// found from its definition.
Value* sample(Reader& reader, const Statement& statement) {
  const Statement* source = &reader.binary.definition(statement[0]);
  while (source->opcode == Op::OpCopyObject) source = &reader.binary.definition((*source)[0]);
  if (source->opcode != Op::OpSampledImage)
    throw ProgramError("a sampled image must come from OpSampledImage");
  return read_colour(reader, reader.type(statement.type),
                     {reader.value(statement[0]), reader.value((*source)[1]), reader.value(statement[1])});
}

Value* write_colour(Reader& reader, const Statement& statement) {
  Value* image = reader.value(statement[0]);
  Value* colour = reader.value(statement[2]);
  if (image_is(image, "depth") && colour->getType()->isVectorTy())
    colour = reader.builder.CreateExtractElement(colour, uint64_t{0});
  return reader.call_builtin(llvm::Twine("write_image") + colour_suffix(colour->getType()),
                             reader.builder.getVoidTy(), {image, reader.value(statement[1]), colour});
}

Value* image_size(Reader& reader, const Statement& statement) {
  auto& builder = reader.builder;
  Value* image = reader.value(statement[0]);
  llvm::Type* type = reader.type(statement.type);
  Value* sizes = llvm::PoisonValue::get(type);
  for (unsigned i = 0; i < width_of(type); ++i) {
    Value* size =
        image_is(image, "array") && i + 1 == width_of(type)
            ? reader.call_builtin("get_image_array_size", reader.size_type(), {image})
            : reader.call_builtin(std::array{"get_image_width", "get_image_height", "get_image_depth"}.at(i),
                                  builder.getInt32Ty(), {image});
    size = builder.CreateZExtOrTrunc(size, type->getScalarType());
    sizes = type->isVectorTy() ? builder.CreateInsertElement(sizes, size, i) : size;
  }
  return sizes;
}

Rule format_rule(const char* name, uint32_t first) {
  return [=](Reader& r, const Statement& s) {
    Value* code = r.call_builtin(name, r.builder.getInt32Ty(), r.operands(s));
    return r.builder.CreateZExtOrTrunc(r.builder.CreateSub(code, r.builder.getInt32(first)), r.type(s.type));
  };
}

}  // namespace

Value* emit_constant_sampler(Reader& reader, const Statement& sampler) {
  const uint32_t flags = sampler[0] << 1 | sampler[1] | (sampler[2] + 1) << 4;  // The CLK_* encoding.
  return reader.call_symbol("__translate_sampler_initializer", reader.type(sampler.type),
                            {reader.builder.getInt32(flags)});
}

void add_image_rules(Rules& rules) {
  rules[Op::OpSampledImage] =
      rules[Op::OpImage] = [](Reader& r, const Statement& s) { return r.value(s[0]); };
  rules[Op::OpImageSampleExplicitLod] = sample;
  rules[Op::OpImageRead] = [](Reader& r, const Statement& s) {
    return read_colour(r, r.type(s.type), {r.value(s[0]), r.value(s[1])});
  };
  rules[Op::OpImageWrite] = write_colour;
  rules[Op::OpImageQuerySize] = rules[Op::OpImageQuerySizeLod] = image_size;
  rules[Op::OpImageQueryFormat] = format_rule("get_image_channel_data_type", first_channel_type);
  rules[Op::OpImageQueryOrder] = format_rule("get_image_channel_order", first_channel_order);
  rules[Op::OpImageQueryLevels] = [](Reader& r, const Statement& s) {
    return llvm::ConstantInt::get(r.type(s.type), 1);
  };
}

}  // namespace weft::spirv
