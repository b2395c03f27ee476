// The extended instruction set OpenCL.std, whose instructions correspond to OpenCL C's built-ins.
#include <llvm/ADT/SmallVectorExtras.h>
#include <spirv/unified1/OpenCL.std.h>

#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

using llvm::Value;
using Std = OpenCLLIB::Entrypoints;

/// The maths, common and geometric functions, indexed by instruction number.
constexpr const char* floating_functions[] = {
    "acos",           "acosh",        "acospi",        "asin",          "asinh",
    "asinpi",         "atan",         "atan2",         "atanh",         "atanpi",
    "atan2pi",        "cbrt",         "ceil",          "copysign",      "cos",
    "cosh",           "cospi",        "erfc",          "erf",           "exp",
    "exp2",           "exp10",        "expm1",         "fabs",          "fdim",
    "floor",          "fma",          "fmax",          "fmin",          "fmod",
    "fract",          "frexp",        "hypot",         "ilogb",         "ldexp",
    "lgamma",         "lgamma_r",     "log",           "log2",          "log10",
    "log1p",          "logb",         "mad",           "maxmag",        "minmag",
    "modf",           "nan",          "nextafter",     "pow",           "pown",
    "powr",           "remainder",    "remquo",        "rint",          "rootn",
    "round",          "rsqrt",        "sin",           "sincos",        "sinh",
    "sinpi",          "sqrt",         "tan",           "tanh",          "tanpi",
    "tgamma",         "trunc",        "half_cos",      "half_divide",   "half_exp",
    "half_exp2",      "half_exp10",   "half_log",      "half_log2",     "half_log10",
    "half_powr",      "half_recip",   "half_rsqrt",    "half_sin",      "half_sqrt",
    "half_tan",       "native_cos",   "native_divide", "native_exp",    "native_exp2",
    "native_exp10",   "native_log",   "native_log2",   "native_log10",  "native_powr",
    "native_recip",   "native_rsqrt", "native_sin",    "native_sqrt",   "native_tan",
    "clamp",          "degrees",      "max",           "min",           "mix",
    "radians",        "step",         "smoothstep",    "sign",          "cross",
    "distance",       "length",       "normalize",     "fast_distance", "fast_length",
    "fast_normalize",
};
static_assert(std::size(floating_functions) == Std::Fast_normalize + 1);

struct IntegerFunction {
  const char* name;
  Std when_signed;
  Std when_unsigned;
};

constexpr IntegerFunction integer_functions[] = {
    {"abs", Std::SAbs, Std::UAbs},
    {"abs_diff", Std::SAbs_diff, Std::UAbs_diff},
    {"add_sat", Std::SAdd_sat, Std::UAdd_sat},
    {"bitselect", Std::Bitselect, Std::Bitselect},
    {"clamp", Std::SClamp, Std::UClamp},
    {"clz", Std::Clz, Std::Clz},
    {"ctz", Std::Ctz, Std::Ctz},
    {"hadd", Std::SHadd, Std::UHadd},
    {"mad24", Std::SMad24, Std::UMad24},
    {"mad_hi", Std::SMad_hi, Std::UMad_hi},
    {"mad_sat", Std::SMad_sat, Std::UMad_sat},
    {"max", Std::SMax, Std::UMax},
    {"min", Std::SMin, Std::UMin},
    {"mul24", Std::SMul24, Std::UMul24},
    {"mul_hi", Std::SMul_hi, Std::UMul_hi},
    {"popcount", Std::Popcount, Std::Popcount},
    {"rhadd", Std::SRhadd, Std::URhadd},
    {"rotate", Std::Rotate, Std::Rotate},
    {"select", Std::Select, Std::Select},
    {"shuffle", Std::Shuffle, Std::Shuffle},
    {"shuffle2", Std::Shuffle2, Std::Shuffle2},
    {"sub_sat", Std::SSub_sat, Std::USub_sat},
    {"upsample", Std::S_Upsample, Std::U_Upsample},
};

/// The last operand of a vector load may be its width, and that of a store its rounding mode.
struct VectorAccess {
  Std instruction;
  llvm::StringLiteral name;
};

constexpr VectorAccess vector_accesses[] = {
    {Std::Vloadn, "vload"},
    {Std::Vload_half, "vload_half"},
    {Std::Vload_halfn, "vload_half"},
    {Std::Vloada_halfn, "vloada_half"},
    {Std::Vstoren, "vstore"},
    {Std::Vstore_half, "vstore_half"},
    {Std::Vstore_half_r, "vstore_half"},
    {Std::Vstore_halfn, "vstore_half"},
    {Std::Vstore_halfn_r, "vstore_half"},
    {Std::Vstorea_halfn, "vstorea_half"},
    {Std::Vstorea_halfn_r, "vstorea_half"},
};

Value* access_vector(Reader& reader, Statement call, llvm::StringRef name) {
  const bool loads = name.starts_with("vload");
  const char* rounding = !loads && call.size() > 3 ? rounding_suffix(call[3]) : "";
  const unsigned width = width_of(loads ? reader.type(call.type) : reader.value(call[0])->getType());
  call.operands = call.operands.take_front(loads ? 2 : 3);
  if (width == 1) name = loads ? "vload_half" : "vstore_half";
  return reader.call_builtin(name + (width == 1 ? "" : std::to_string(width)) + rounding,
                             reader.type(call.type), reader.operands(call));
}

Value* call_printf(Reader& reader, const Statement& call) {
  return emit_printf(reader, llvm::map_to_vector(call.operands, [&](Id id) { return reader.value(id); }));
}

Value* extended_instruction(Reader& reader, const Statement& statement) {
  // The only other accepted sets are non-semantic.
  if (string_at(reader.binary.definition(statement[0]).operands) != "OpenCL.std") return nullptr;
  const uint32_t number = statement[1];
  const Statement call{statement.opcode, statement.type, statement.result, statement.operands.drop_front(2)};
  if (number < std::size(floating_functions)) return builtin_rule(floating_functions[number])(reader, call);
  for (const auto& [name, when_signed, when_unsigned] : integer_functions) {
    if (number == when_signed || number == when_unsigned)
      return builtin_rule(name, number == when_signed ? Sign::is_signed : Sign::is_unsigned)(reader, call);
  }
  for (const auto& [instruction, name] : vector_accesses)
    if (number == instruction) return access_vector(reader, call, name);
  return number == Std::Printf ? call_printf(reader, call) : nullptr;  // Prefetch is ignored.
}

}  // namespace

Value* emit_printf(Reader& reader, llvm::SmallVector<Value*> arguments) {
  auto& builder = reader.builder;
  auto* type = llvm::FunctionType::get(builder.getInt32Ty(), builder.getPtrTy(constant_space), true);
  arguments.front() = builder.CreateAddrSpaceCast(arguments.front(), type->getParamType(0));
  return builder.CreateCall(reader.module.getOrInsertFunction("printf", type), arguments);
}

void add_opencl_std_rules(Rules& rules) { rules[Op::OpExtInst] = extended_instruction; }

}  // namespace weft::spirv
