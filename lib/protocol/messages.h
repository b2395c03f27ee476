// What the runtime asks of weft-compile, and what it hears back.
//
// `weft-compile --serve BUILD_ID` reads a Request from standard input and writes a Reply to standard output,
// until its input ends. Each is encoded as in wire.h, after its length as a 64-bit little-endian integer.
#pragma once

#include "protocol/native_code.h"
#include "protocol/options.h"
#include "protocol/signature.h"
#include "target/target.h"

namespace weft {

enum class ModuleKind : uint8_t { object, library, executable };

/// A program in portable IR: SPIR-flavoured LLVM bitcode that calls built-ins by their standard names.
/// Whatever its build options mean for native code is recorded in the IR.
struct PortableModule {
  ModuleKind kind = ModuleKind::object;
  uint32_t address_bits = 64;
  uint32_t llvm_version = 0;  ///< The major version that wrote the bitcode.
  Bytes bitcode;
  ProgramSignature signature;  ///< Of an executable.

  WEFT_FIELDS(kind, address_bits, llvm_version, bitcode, signature)
};

/// Stands for the path of a source that is in no file.
inline constexpr const char* source_name = "<source>";

/// The strings of clCreateProgramWithSource, byte for byte. Each is UTF-8, or UTF-16 with a byte-order mark.
using Source = std::vector<std::string>;

struct Header {
  std::string name;
  Source text;

  WEFT_FIELDS(name, text)
};

struct CompileRequest {
  Language language;
  Source source;
  BuildOptions options;
  std::vector<Header> headers;
  std::string working_folder;             ///< The application's, for relative includes.
  bool link = false;                      ///< Make an executable, as clBuildProgram does, not an object.
  std::string source_path = source_name;  ///< What logs, remarks and debuggers call the source.
  bool keeps_lines = false;  ///< Line numbers and variables' names stay in the IR, for remarks and checks.

  WEFT_FIELDS(language, source, options, headers, working_folder, link, source_path, keeps_lines)
};

/// One of SPIR-V's specialisation constants.
struct SpecConstant {
  uint32_t id = 0;
  uint32_t size = 0;
  uint64_t bits = 0;

  WEFT_FIELDS(id, size, bits)
};

/// Is to SPIR-V what a CompileRequest is to source.
struct SpirvRequest {
  Language language;
  Bytes module;
  BuildOptions options;
  std::vector<SpecConstant> constants;  ///< Those that do not keep their defaults.
  std::optional<ModuleKind> result;  ///< Without one, the module is only checked, and its constants listed.

  WEFT_FIELDS(language, module, options, constants, result)
};

struct LinkRequest {
  std::vector<PortableModule> inputs;
  BuildOptions options;

  WEFT_FIELDS(inputs, options)
};

/// How much the compiler transforms a kernel. Each level is the fallback for the one before it.
enum class Effort : uint8_t {
  full,
  scalar,  ///< Only LLVM's scalar optimisations. A GPU's kernel is not optimised.
  none,    ///< As with -cl-opt-disable.
};

struct GenerateRequest {
  Bytes bitcode;  ///< Of an executable.
  std::string kernel;
  Target target;
  Specialization specialization;
  uint32_t gang_width = 0;  ///< Zero leaves it to the compiler.
  std::string dump_folder;  ///< If not empty, the IR after each stage and the assembly are written there.
  bool wants_assembly = false;
  bool wants_remarks = false;  ///< There are some only if the program has kept its lines.
  Effort effort = Effort::full;
  bool verifies_stages = false;  ///< The IR is verified after each stage, not only after the last.

  WEFT_FIELDS(bitcode, kernel, target, specialization, gang_width, dump_folder, wants_assembly, wants_remarks,
              effort, verifies_stages)
};

using Request = std::variant<CompileRequest, LinkRequest, GenerateRequest, SpirvRequest>;

/// A path that a compilation looked at. A cached result holds only while each is as it was.
struct Dependency {
  std::string path;                    ///< Absolute.
  std::optional<std::string> content;  ///< Empty if the search found no file there.

  WEFT_FIELDS(path, content)
};

enum class Outcome : uint8_t {
  success,
  invalid_options,
  failure,         ///< The program is at fault, or the compiler cannot be started.
  internal_error,  ///< The compiler found a fault of its own, crashed, or passed a limit on time or memory.
};

struct Reply {
  Outcome outcome = Outcome::failure;
  std::string log;
  std::optional<PortableModule> module;  ///< For any request but a GenerateRequest.
  std::vector<Dependency> dependencies;  ///< For a CompileRequest.
  bool cacheable = true;                 ///< False if the source used the date or the time.
  std::optional<NativeCode> code;        ///< For a GenerateRequest.

  std::optional<std::vector<SpecConstant>> constants;  ///< For a SpirvRequest that wants no module.

  WEFT_FIELDS(outcome, log, module, dependencies, cacheable, code, constants)
};

}  // namespace weft
