#include <llvm/ADT/StringSwitch.h>

#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

using llvm::Type;

unsigned space_of(uint32_t storage_class) {
  switch (spv::StorageClass{storage_class}) {
    case spv::StorageClass::Function:
    case spv::StorageClass::Input: return private_space;
    case spv::StorageClass::CrossWorkgroup: return global_space;
    case spv::StorageClass::UniformConstant: return constant_space;
    case spv::StorageClass::Workgroup: return local_space;
    case spv::StorageClass::Generic: return generic_space;
    default: throw ProgramError("OpenCL has no storage class number " + std::to_string(storage_class));
  }
}

Type* float_type(Reader& reader, const Statement& type) {
  auto& builder = reader.builder;
  return type[0] == 16 ? builder.getHalfTy() : type[0] == 32 ? builder.getFloatTy() : builder.getDoubleTy();
}

llvm::SmallVector<Type*> types_of(const Reader& reader, Words ids) {
  llvm::SmallVector<Type*> types;
  for (const Id id : ids) types.push_back(reader.type(id));
  return types;
}

Type* struct_type(Reader& reader, const Statement& type) {
  return llvm::StructType::get(reader.module.getContext(), types_of(reader, type.operands),
                               reader.binary.has(type.result, Decoration::CPacked));
}

/// Clang's image types have the same parameters as SPIR-V's.
Type* image_type(Reader& reader, const Statement& type) {
  const spv::Dim dimensions{type[1]};
  const bool is_known = dimensions == spv::Dim::Dim1D || dimensions == spv::Dim::Dim2D ||
                        dimensions == spv::Dim::Dim3D || dimensions == spv::Dim::Buffer;
  if (!is_known || type[4] != 0) throw ProgramError("the device has no such kind of image");
  const uint32_t is_depth = type[2] == 1 ? 1 : 0;
  const uint32_t access = type.size() > 7 ? type[7] : 0;
  return llvm::TargetExtType::get(reader.module.getContext(), "spirv.Image", reader.builder.getVoidTy(),
                                  {type[1], is_depth, type[3], 0, 0, 0, access});
}

std::string image_name(const llvm::TargetExtType& image) {
  const spv::Dim dimensions{image.getIntParameter(0)};
  std::string name =
      dimensions == spv::Dim::Buffer ? "1d_buffer" : std::to_string(image.getIntParameter(0) + 1) + "d";
  if (image.getIntParameter(2) != 0) name += "_array";
  if (image.getIntParameter(1) != 0) name += "_depth";
  return "image" + name + "_t";
}

}  // namespace

std::string opencl_name(Type* type, Sign sign) {
  if (type->isVectorTy()) return opencl_name(type->getScalarType(), sign) + std::to_string(width_of(type));
  if (type->isFloatingPointTy()) return type->isHalfTy() ? "half" : type->isFloatTy() ? "float" : "double";
  if (type->isIntegerTy()) {
    const unsigned bits = type->getIntegerBitWidth();
    if (bits == 1) return "bool";
    return std::string(sign == Sign::is_unsigned ? "u" : "") + (bits == 8    ? "char"
                                                                : bits == 16 ? "short"
                                                                : bits == 32 ? "int"
                                                                             : "long");
  }
  const auto* opaque = llvm::dyn_cast<llvm::TargetExtType>(type);
  if (opaque == nullptr) return type->isAggregateType() ? "struct" : "void";
  if (opaque->getName() == "spirv.Image") return image_name(*opaque);
  return llvm::StringSwitch<const char*>(opaque->getName())
      .Case("spirv.Sampler", "sampler_t")
      .Case("spirv.Event", "event_t")
      .Case("spirv.DeviceEvent", "clk_event_t")
      .Case("spirv.ReserveId", "reserve_id_t")
      .Case("spirv.Queue", "queue_t")
      .Default("pipe");
}

void add_type_rules(Rules& rules) {
  const auto add = [&](Op opcode, auto make) {
    rules[opcode] = [make](Reader& reader, const Statement& type) {
      reader.define_type(type.result != 0 ? type.result : type[0], make(reader, type));
      return nullptr;
    };
  };
  add(Op::OpTypeVoid, [](Reader& r, const Statement&) { return r.builder.getVoidTy(); });
  add(Op::OpTypeBool, [](Reader& r, const Statement&) { return r.builder.getInt1Ty(); });
  add(Op::OpTypeInt, [](Reader& r, const Statement& s) { return r.builder.getIntNTy(s[0]); });
  add(Op::OpTypeFloat, float_type);
  add(Op::OpTypeVector,
      [](Reader& r, const Statement& s) { return llvm::FixedVectorType::get(r.type(s[0]), s[1]); });
  add(Op::OpTypeArray,
      [](Reader& r, const Statement& s) { return llvm::ArrayType::get(r.type(s[0]), r.number(s[1])); });
  add(Op::OpTypeStruct, struct_type);
  add(Op::OpTypeOpaque,
      [](Reader& r, const Statement&) { return llvm::StructType::get(r.module.getContext()); });
  add(Op::OpTypePointer, [](Reader& r, const Statement& s) { return r.builder.getPtrTy(space_of(s[0])); });
  add(Op::OpTypeForwardPointer,
      [](Reader& r, const Statement& s) { return r.builder.getPtrTy(space_of(s[1])); });
  add(Op::OpTypeFunction, [](Reader& r, const Statement& s) {
    return llvm::FunctionType::get(r.type(s[0]), types_of(r, s.operands.drop_front()), false);
  });
  add(Op::OpTypeImage, image_type);
  add(Op::OpTypeSampledImage, [](Reader& r, const Statement& s) { return r.type(s[0]); });

  for (const auto& [opcode, name] : {std::pair{Op::OpTypeSampler, "spirv.Sampler"},
                                     {Op::OpTypeEvent, "spirv.Event"},
                                     {Op::OpTypeDeviceEvent, "spirv.DeviceEvent"},
                                     {Op::OpTypeReserveId, "spirv.ReserveId"},
                                     {Op::OpTypeQueue, "spirv.Queue"},
                                     {Op::OpTypePipe, "spirv.Pipe"}}) {
    add(opcode, [name = name](Reader& r, const Statement& s) {
      return llvm::TargetExtType::get(r.module.getContext(), name, {}, s.operands);
    });
  }
}

}  // namespace weft::spirv
