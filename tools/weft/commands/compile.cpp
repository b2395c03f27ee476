// `weft compile`: writes a program binary, assembly or a vectorisation report, for any target.
#include <future>
#include <iostream>
#include <thread>

#include "abi/launch_record.h"
#include "client/compiler.h"
#include "commands/commands.h"
#include "files.h"
#include "protocol/binary.h"
#include "support/files.h"
#include "support/text.h"
#include "target/capabilities.h"
#include "target/host.h"
#include "target/named_targets.h"
#include "target/spirv.h"
#include "text.h"

namespace weft::tool {
namespace {

constexpr const char* compile_footer = R"(Examples:
  weft compile --report blur.cl
  weft compile --report --local 16x16 blur.cl
  weft compile --target nvptx blur.cl -o blur.bin
  weft compile --target aarch64 --options="-cl-std=CL3.0 -DRADIUS=2" blur.cl -o blur.bin
  weft compile --emit asm --kernel blur blur.cl)";

struct CompileOptions {
  std::string file;
  std::string target;
  std::string output;
  std::string emit = "binary";
  std::string kernel;
  std::string build_options;
  bool report = false;
  std::string local_size;
};

Target chosen_target(const CompileOptions& options) {
  if (options.target.empty()) return host_processor().target;
  const std::optional<Target> target = target_named(options.target);
  if (!target)
    throw Failure(Exit::bad_input, concat("--target: unknown target '", options.target, "'. The targets are ",
                                          target_names()));
  return *target;
}

/// Prints an error in the compiler's format, and fails the build.
[[noreturn]] void fail_build(std::string_view error, const CompileOptions& options) {
  std::cerr << "error: " << error << '\n';
  throw Failure(Exit::bad_input, options.file + " does not build");
}

BuildOptions parsed_options(const CompileOptions& options) try {
  return parse_compile_options(options.build_options);
} catch (const InvalidOptions& error) {
  fail_build(error.what(), options);
}

/// Sends a request to the compiler and prints its log. Throws a Failure if the request fails.
Reply ask(const Request& request, const CompileOptions& options) {
  Reply reply = ask_compiler(request);
  std::cerr << reply.log;
  if (reply.outcome != Outcome::success) throw Failure(Exit::bad_input, options.file + " does not build");
  return reply;
}

std::array<uint32_t, 3> local_size_of(const CompileOptions& options) {
  if (options.local_size.empty()) return {};
  std::vector<size_t> dimensions = parse_sizes(options.local_size, "--local");
  dimensions.resize(3, 1);
  if (dimensions[0] * dimensions[1] * dimensions[2] > max_work_group_size)
    throw Failure(Exit::bad_input, concat("--local: ", options.local_size, " exceeds the limit of ",
                                          max_work_group_size, " work-items in a work-group"));
  std::array<uint32_t, 3> size{};
  std::ranges::copy(dimensions, size.begin());
  return size;
}

/// Compiles one kernel. For --report the code is specialised for a typical launch. Otherwise it is the
/// generic variant, which serves any launch.
NativeVariant make_variant(const PortableModule& module, const KernelSignature& kernel,
                           const Capabilities& device, const CompileOptions& options) {
  GenerateRequest request{.bitcode = module.bitcode,
                          .kernel = kernel.name,
                          .target = device.target,
                          .specialization = options.report ? usual_launch(kernel, local_size_of(options))
                                                           : Specialization{.small_ids = true},
                          .wants_assembly = options.emit == "asm",
                          .wants_remarks = options.report};
  Specialization& specialization = request.specialization;
  if (kernel.uses_sub_groups) specialization.sub_group_size = sub_group_size_on(device, kernel);
  NativeCode code = *ask(request, options).code;
  Rearrangements exchanges;
  exchanges.add(Rearrangement::lanes_along_y);
  exchanges.add(Rearrangement::lanes_along_z);
  if (const auto advised = code.advice.first_shared_with(exchanges); advised && options.report) {
    specialization.lane_dimension = advised == Rearrangement::lanes_along_y ? 1 : 2;
    std::swap(specialization.local_size[0], specialization.local_size[specialization.lane_dimension]);
    code = *ask(request, options).code;
  }
  return {kernel.name, device.target, specialization, std::move(code)};
}

Request request_for(const Capabilities& device, const CompileOptions& options) {
  const Language language = device.language();
  const BuildOptions build_options = parsed_options(options);
  const std::string content = read_text(from_utf8(options.file));
  if (is_spirv(bytes_of(content)))
    return SpirvRequest{language, {content.begin(), content.end()}, build_options,
                        {},       ModuleKind::executable,           options.report};
  return CompileRequest{.language = language,
                        .source = {content},
                        .options = build_options,
                        .working_folder = to_utf8(std::filesystem::current_path()),
                        .link = true,
                        .source_path = options.file,
                        .keeps_lines = options.report};
}

/// LLVM cannot read the bitcode of a later release.
void check_that_target_can_read(const PortableModule& module, const CompileOptions& options) {
  constexpr uint32_t llvm_of_windows_release = 19;
  if (chosen_target(options).os != Os::windows || host_processor().target.os == Os::windows ||
      module.llvm_version <= llvm_of_windows_release)
    return;
  throw Failure(Exit::bad_input,
                concat("--target ", options.target, ": Weft for Windows has LLVM ", llvm_of_windows_release,
                       ", and could not open a binary from this LLVM ", module.llvm_version,
                       ". Run the Windows release's weft.exe compile, which also works under Wine"));
}

ProgramBinary build(const Capabilities& device, const CompileOptions& options) {
  Reply built = ask(request_for(device, options), options);
  ProgramBinary binary{std::move(*built.module)};
  if (const auto unmet = unmet_requirement(binary.module.signature, device)) fail_build(*unmet, options);
  // Each kernel is compiled in its own compiler process, with at most one running for each core.
  const size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  std::vector<std::future<NativeVariant>> variants;
  for (const KernelSignature& kernel : binary.module.signature.kernels) {
    if (!options.kernel.empty() && kernel.name != options.kernel) continue;
    if (variants.size() >= cores) variants[variants.size() - cores].wait();
    variants.push_back(
        std::async(std::launch::async, [&] { return make_variant(binary.module, kernel, device, options); }));
  }
  if (!options.kernel.empty() && variants.empty())
    throw Failure(Exit::bad_input, concat(options.file, " has no kernel '", options.kernel, "'"));
  for (std::future<NativeVariant>& variant : variants) binary.variants.push_back(variant.get());
  return binary;
}

Exit run(const CompileOptions& options) {
  const bool wants_binary = options.emit == "binary" && !options.report;
  if (options.target.empty() && wants_binary)
    throw Failure(Exit::bad_input, "--target is required to write a program binary");
  if (wants_binary && options.output.empty())
    throw Failure(Exit::bad_input, "-o is required to write a program binary");
  const Capabilities device = capabilities_of(chosen_target(options));
  if (options.report && !instruction_set(device.target.isa).is_vectorized())
    throw Failure(Exit::bad_input, "--report describes vectorisation, and code for the target '" +
                                       options.target + "' is not vectorised");

  const ProgramBinary binary = build(device, options);
  std::string result;
  if (wants_binary) {
    check_that_target_can_read(binary.module, options);
    result = text_of(encode_binary(binary));
  }
  for (const NativeVariant& variant : binary.variants)
    result += format_remarks(variant.code.remarks) + variant.code.assembly;
  if (options.output.empty())
    std::cout << result;
  else
    write_text(from_utf8(options.output), result);
  return Exit::success;
}

}  // namespace

Action define_compile(CLI::App& command) {
  const auto options = std::make_shared<CompileOptions>();
  command.footer(compile_footer);
  command.add_option("FILE", options->file, "An OpenCL C source or a SPIR-V module")->required();
  command
      .add_option("--target", options->target,
                  "One of " + target_names() + ". For assembly and reports, the default is this CPU")
      ->type_name("TARGET");
  command
      .add_option("-o,--output", options->output,
                  "The output file. Without it, assembly and reports go to standard output")
      ->type_name("FILE");
  command.add_option("--emit", options->emit, "Write a program binary (the default) or assembly")
      ->check(CLI::IsMember({"binary", "asm"}));
  command.add_option("--kernel", options->kernel, "Generate code for only this kernel")->type_name("NAME");
  command.add_option("--options", options->build_options, "Build options, as for clBuildProgram")
      ->type_name("TEXT");
  CLI::Option* report =
      command.add_flag("--report", options->report, "Report by source line how each kernel is vectorised");
  command.add_option("--local", options->local_size, "The local size to report on")
      ->type_name("XxYxZ")
      ->needs(report);
  return [options] { return run(*options); };
}

}  // namespace weft::tool
