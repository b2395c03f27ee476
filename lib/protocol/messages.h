// The requests that the driver and the tool send to weft-compile, and its replies.
//
// `weft-compile --serve BUILD_ID` reads a Request from standard input and writes a Reply to standard output,
// until its input ends. Each message is encoded as in wire.h, and preceded by its length as a 64-bit
// little-endian integer.
#pragma once

#include "protocol/native_code.h"
#include "protocol/options.h"
#include "protocol/signature.h"
#include "target/target.h"

namespace weft {

enum class ModuleKind : uint8_t { object, library, executable };

/// A program in *portable IR*: LLVM bitcode for SPIR that calls built-ins by their standard names. The build
/// options that affect code generation are recorded in the IR.
struct PortableModule {
  ModuleKind kind = ModuleKind::object;
  uint32_t address_bits = 64;
  uint32_t llvm_version = 0;  ///< The major version that wrote the bitcode.
  Bytes bitcode;
  ProgramSignature signature;  ///< Set only for an executable.

  WEFT_FIELDS(kind, address_bits, llvm_version, bitcode, signature)
};

/// The file name of a source that does not come from a file.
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
  std::string working_folder;  ///< The application's working folder, for relative includes.
  /// Produce an executable, as clBuildProgram does, instead of an object.
  bool link = false;
  std::string source_path = source_name;  ///< The name in logs, remarks and debuggers.
  bool keeps_lines = false;  ///< Keep line numbers and variable names in the IR, for remarks and checks.

  WEFT_FIELDS(language, source, options, headers, working_folder, link, source_path, keeps_lines)
};

/// One of SPIR-V's specialisation constants.
struct SpecConstant {
  uint32_t id = 0;
  uint32_t size = 0;
  uint64_t bits = 0;

  WEFT_FIELDS(id, size, bits)
};

/// Translates a SPIR-V module to portable IR.
struct SpirvRequest {
  Language language;
  Bytes module;
  BuildOptions options;
  std::vector<SpecConstant> constants;  ///< The constants that the application has set.
  std::optional<ModuleKind> result;     ///< If empty, only check the module and list its constants.
  bool keeps_lines = false;             ///< Keep the module's line numbers in the IR, for remarks and checks.

  WEFT_FIELDS(language, module, options, constants, result, keeps_lines)
};

struct LinkRequest {
  std::vector<PortableModule> inputs;
  BuildOptions options;

  WEFT_FIELDS(inputs, options)
};

/// How much the compiler transforms a kernel. Each level is the fallback for the one before it.
enum class Effort : uint8_t {
  full,
  scalar,  ///< Only LLVM's scalar optimisations. For a GPU, the same as `none`.
  none,    ///< As with -cl-opt-disable.
};

struct GenerateRequest {
  Bytes bitcode;  ///< The bitcode of an executable.
  std::string kernel;
  Target target;
  Specialization specialization;
  Tuning tuning = {};
  uint32_t gang_width = 0;  ///< Zero lets the compiler choose.
  std::string dump_folder;  ///< If not empty, the IR after each stage and the assembly are written there.
  bool wants_assembly = false;
  bool wants_remarks = false;  ///< Needs a program that was compiled with `keeps_lines`.
  Effort effort = Effort::full;
  bool verifies_stages = false;  ///< Verify the IR after every stage, not only after the last.

  WEFT_FIELDS(bitcode, kernel, target, specialization, tuning, gang_width, dump_folder, wants_assembly,
              wants_remarks, effort, verifies_stages)
};

using Request = std::variant<CompileRequest, LinkRequest, GenerateRequest, SpirvRequest>;

/// A path that a compilation tried to read. A cached result is valid only while all its dependencies are
/// unchanged.
struct Dependency {
  std::string path;                    ///< Absolute.
  std::optional<std::string> content;  ///< Empty if no file existed at the path.

  WEFT_FIELDS(path, content)
};

enum class Outcome : uint8_t {
  success,
  invalid_options,
  failure,         ///< The program has an error, or the compiler could not be started.
  internal_error,  ///< The compiler hit a bug, crashed, or exceeded its time or memory limit.
};

struct Reply {
  Outcome outcome = Outcome::failure;
  std::string log;
  std::optional<PortableModule> module;  ///< The result of any request except a GenerateRequest.
  std::vector<Dependency> dependencies;  ///< For a CompileRequest.
  bool cacheable = true;                 ///< False if the source used the date or the time.
  std::optional<NativeCode> code;        ///< For a GenerateRequest.

  std::optional<std::vector<SpecConstant>> constants;  ///< For a SpirvRequest without a `result`.

  WEFT_FIELDS(outcome, log, module, dependencies, cacheable, code, constants)
};

}  // namespace weft
