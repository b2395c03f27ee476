// `weft compile`: a program binary, or its assembly, for any target.
#include <iostream>

#include "client/compiler.h"
#include "commands.h"
#include "files.h"
#include "protocol/binary.h"
#include "protocol/language.h"
#include "support/files.h"
#include "support/text.h"
#include "targets.h"

namespace weft::tool {
namespace {

constexpr const char* compile_footer = R"(Examples:
  weft compile --target nvptx blur.cl -o blur.bin
  weft compile --target aarch64 --options="-cl-std=CL3.0 -DRADIUS=2" blur.cl -o blur.bin
  weft compile --target x86_64-avx2 --emit asm --kernel blur blur.cl)";

struct CompileOptions {
  std::string file;
  std::string target;
  std::string output;
  std::string emit = "binary";
  std::string kernel;
  std::string build_options;
};

/// Passes on the compiler's log.
Reply ask(const Request& request, const CompileOptions& options) {
  Reply reply = ask_compiler(request);
  std::cerr << reply.log;
  if (reply.outcome != Outcome::success) throw Failure(Exit::bad_input, options.file + " does not build");
  return reply;
}

/// Each kernel's code is what a device uses for launches of any shape.
ProgramBinary build(const CompileOptions& options) {
  const NamedTarget named = target_named(options.target);
  Reply built = ask(CompileRequest{.language = language_of(named.target, named.address_bits),
                                   .source = read_text(from_utf8(options.file)),
                                   .options = options.build_options,
                                   .working_folder = std::filesystem::current_path().string(),
                                   .link = true},
                    options);
  ProgramBinary binary{std::move(*built.module)};
  for (const KernelSignature& kernel : binary.module.signature.kernels) {
    if (!options.kernel.empty() && kernel.name != options.kernel) continue;
    Specialization facts{.small_ids = true};
    if (kernel.uses_sub_groups)
      facts.sub_group_size =
          kernel.required_sub_group_size != 0 ? kernel.required_sub_group_size : named.sub_group_size;
    Reply generated = ask(GenerateRequest{.bitcode = binary.module.bitcode,
                                          .kernel = kernel.name,
                                          .target = named.target,
                                          .specialization = facts,
                                          .wants_assembly = options.emit == "asm"},
                          options);
    binary.variants.push_back({kernel.name, named.target, facts, std::move(*generated.code)});
  }
  if (!options.kernel.empty() && binary.variants.empty())
    throw Failure(Exit::bad_input, concat(options.file, " has no kernel '", options.kernel, "'"));
  return binary;
}

Exit run(const CompileOptions& options) {
  if (options.emit == "binary" && options.output.empty())
    throw Failure(Exit::bad_input, "a binary needs a file: name one with -o");
  const ProgramBinary binary = build(options);
  std::string result;
  if (options.emit == "binary") result = text_of(encode_binary(binary));
  for (const NativeVariant& variant : binary.variants) result += variant.code.assembly;
  if (options.output.empty())
    std::cout << result;
  else
    write_text(from_utf8(options.output), result);
  return Exit::success;
}

}  // namespace

Action define_compile(CLI::App& command) {
  const auto options = std::make_shared<CompileOptions>();
  command.description("Build a program for any target, without its hardware");
  command.footer(compile_footer);
  command.add_option("FILE", options->file, "The OpenCL C source")->required();
  command.add_option("--target", options->target, "One of " + target_names())
      ->type_name("TARGET")
      ->required();
  command.add_option("-o,--output", options->output, "Where to write. Assembly is printed otherwise")
      ->type_name("FILE");
  command.add_option("--emit", options->emit, "A program binary, or the kernels' assembly")
      ->check(CLI::IsMember({"binary", "asm"}));
  command.add_option("--kernel", options->kernel, "Make code for only this kernel")->type_name("NAME");
  command.add_option("--options", options->build_options, "As for clBuildProgram")->type_name("TEXT");
  return [options] { return run(*options); };
}

}  // namespace weft::tool
