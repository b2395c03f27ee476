#include "compiler/frontend/opencl_c/clang.h"

#include <clang/AST/Attr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>

#include "compiler/frontend/opencl_c/builtin_overloads.h"
#include "compiler/frontend/opencl_c/clang_compat.h"
#include "compiler/frontend/opencl_c/dialect.h"
#include "compiler/frontend/opencl_c/source_files.h"
#include "compiler/frontend/opencl_c/watchers.h"
#include "compiler/ir/error.h"
#include "compiler/program/indirect_code.h"
#include "compiler/program/limits.h"
#include "compiler/program/module_flags.h"
#include "compiler/program/opaque_types.h"
#include "support/settings.h"
#include "support/text.h"

namespace weft {
namespace {

constexpr const char* fixed_arguments[] = {
    "-x",
    "cl",
    program_path,
    "-I",
    program_folder,
    "-internal-isystem",
    system_folder,
    "-nostdsysteminc",
    "-nobuiltininc",
    // OpenCL C's types and macros come from a small header, and each built-in is declared at its first use.
    "-finclude-default-header",
    "-fdeclare-opencl-builtins",
    "-fno-builtin",
    // If __SPIR__ is defined, Clang 19's header claims features that the device lacks. The prelude defines it
    // again.
    "-U__SPIR__",
    "-mlong-double-64",  // `long double` is reserved in OpenCL C, but constants such as 1.0L have that type.
    "-O2",
    "-cl-kernel-arg-info",
    "-ferror-limit",
    "20",
    // Real kernels pun types and pass uninitialised values, which older compilers tolerate.
    "-relaxed-aliasing",
    "-no-enable-noundef-analysis",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-Wno-error=implicit-int",
    // Clang would warn about a pragma that enables any extension which needs no pragma.
    "-Wno-ignored-pragmas",
    "-Wno-unknown-warning-option",  // check_warning_names has seen to those.
};

/// As in GCC, an unknown warning may be turned off, since it may be a newer compiler's.
void check_warning_names(const BuildOptions& options) {
  llvm::StringRef previous;
  for (const std::string& argument : options.clang_arguments) {
    llvm::StringRef name = argument;
    const bool is_value = llvm::is_contained({"-D", "-U", "-include"}, std::exchange(previous, argument));
    if (is_value || !name.consume_front("-W") || name.starts_with("no-")) continue;
    name.consume_front("error=");
    if (!llvm::is_contained({"", "error", "everything", "fatal-errors", "system-headers"}, name) &&
        !clang::DiagnosticIDs().getGroupForWarningOption(name))
      throw InvalidOptions("unknown build option '" + argument + "'");
  }
}

/// Returns the request with the changes that a dialect needs.
CompileRequest in_mode(CompileRequest request, const Dialect::Mode& mode) {
  BuildOptions& options = request.options;
  options.clang_arguments.insert(options.clang_arguments.end(), {"-ferror-limit", "500"});  // Saves attempts.
  if (mode.has_asm_keyword) options.clang_arguments.emplace_back("-Dasm=__asm__");
  if (mode.has_intel_functions) options.clang_arguments.emplace_back("-D__weft_intel_functions");
  if (mode.has_bit_fields)
    options.clang_arguments.insert(options.clang_arguments.end(),
                                   {"-cl-ext=+__cl_clang_bitfields", "-D__weft_bit_fields"});
  if (mode.as_opencl_3 && options.language_version < 200) {
    options.clang_arguments.push_back(concat("-D__weft_older_version=", options.language_version));
    apply_standard_option("-cl-std=CL3.0", options);
    apply_standard_option("-cl-uniform-work-group-size", options);
    request.language.features.remove(
        {Feature::pipes, Feature::device_enqueue});  // They reserve common names.
  }
  return request;
}

std::vector<std::string> debug_arguments(const CompileRequest& request) {
  if (request.options.debug)
    return {"-debug-info-kind=standalone", "-dwarf-version=4", "-debugger-tuning=gdb"};
  return {request.keeps_lines ? "-debug-info-kind=line-tables-only" : "-discard-value-names"};
}

std::vector<std::string> clang_arguments(const CompileRequest& request, const llvm::vfs::FileSystem& files) {
  const Language& language = request.language;
  const BuildOptions& options = request.options;
  std::vector<std::string> arguments(std::begin(fixed_arguments), std::end(fixed_arguments));
  arguments.insert(arguments.end(), {"-include", prelude_in(files)});
  llvm::append_range(arguments, debug_arguments(request));
  const unsigned version = options.language_version;
  arguments.insert(arguments.end(), {"-triple", language.address_bits == 32 ? "spir" : "spir64"});
  arguments.push_back("-D__OPENCL_VERSION__=" + std::to_string(language.opencl_version));
  arguments.emplace_back(options.language_for_clang);
  if (options.is_cpp) arguments[1] = "clcpp";
  if (version == 310) arguments.emplace_back("-D__weft_opencl_c_3_1");

  // Clang defines macros only for the extensions and features that it knows, so define them all here.
  std::string supported = "-cl-ext=-all";
  for (const LanguageName& extension : language_extensions(language.features)) {
    supported += concat(",+", extension.name);
    arguments.push_back(concat("-D", extension.name));
  }
  for (const LanguageName& feature : feature_macros(language.features)) {
    supported += concat(",+", feature.name);
    // For OpenCL C 2.0, Clang itself defines the macros of that version's features.
    if (version >= 300 || feature.is_of_extension) arguments.push_back(concat("-D", feature.name));
  }
  arguments.push_back(supported);
  if (!language.features.has(Feature::images)) arguments.emplace_back("-U__IMAGE_SUPPORT__");

  llvm::append_range(arguments, options.clang_arguments);
  for (const std::string& folder : options.include_folders) arguments.insert(arguments.end(), {"-I", folder});
  arguments.insert(arguments.end(), {"-I", "."});
  return arguments;
}

/// Makes Clang emit two kinds of definition that it would omit, expecting another elsewhere: an `inline`
/// kernel that nothing calls, and a function that is both `inline` and `noinline`.
class DefinitionKeeper : public clang::ASTConsumer {
 public:
  bool HandleTopLevelDecl(clang::DeclGroupRef declarations) override {
    llvm::for_each(declarations, keep);
    return true;
  }

 private:
  static void keep(clang::Decl* declaration) {
    auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function && function->isInlined()) function->dropAttr<clang::NoInlineAttr>();
    if (function && is_kernel(*function))
      for (clang::FunctionDecl* each : function->redecls()) each->setInlineSpecified(false);
    if (llvm::isa<clang::LinkageSpecDecl, clang::NamespaceDecl>(declaration))
      llvm::for_each(llvm::cast<clang::DeclContext>(declaration)->decls(), keep);
  }
};

/// Generates IR and nothing else. Clang's own actions would also set up a target and a pass pipeline.
class EmitPortableIr : public clang::ASTFrontendAction {
 public:
  EmitPortableIr(llvm::LLVMContext& context, Dialect& dialect, bool& cacheable)
      : context_(context), dialect_(dialect), cacheable_(cacheable) {}

  std::unique_ptr<llvm::Module> take_module() { return std::move(module_); }

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    add_watchers(compiler.getPreprocessor(), cacheable_);
    std::unique_ptr<clang::CodeGenerator> generator = create_code_generator(compiler, context_);
    generator_ = generator.get();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<DefinitionKeeper>());
    consumers.push_back(keep_builtins_visible(
        compiler, [&](const clang::Token& token) { dialect_.see(token, compiler.getPreprocessor()); }));
    consumers.push_back(std::move(generator));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override {
    module_ = std::unique_ptr<llvm::Module>(generator_->ReleaseModule());
  }

  llvm::LLVMContext& context_;
  Dialect& dialect_;
  bool& cacheable_;
  clang::CodeGenerator* generator_ = nullptr;
  std::unique_ptr<llvm::Module> module_;
};

/// In C99, a plain `inline` function also needs an external definition. OpenCL programs never provide one, so
/// keep the inline definition.
void keep_inline_definitions(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.hasAvailableExternallyLinkage()) function.setLinkage(llvm::GlobalValue::LinkOnceODRLinkage);
  }
}

/// Turns each `weft_gang_width` annotation into a function attribute, and drops all annotations of globals.
void read_annotations(llvm::Module& module) {
  llvm::GlobalVariable* list = module.getNamedGlobal("llvm.global.annotations");
  if (list == nullptr) return;
  // An entry has the global, the annotation's text, a file, a line and a pointer to the arguments.
  for (llvm::Value* entry : list->getInitializer()->operand_values()) {
    const auto field = [&](unsigned index) {
      return llvm::cast<llvm::User>(entry)->getOperand(index)->stripPointerCasts();
    };
    auto* function = llvm::dyn_cast<llvm::Function>(field(0));
    const auto* arguments = llvm::dyn_cast<llvm::GlobalVariable>(field(4));
    llvm::StringRef text;
    if (function == nullptr || arguments == nullptr || !llvm::getConstantStringInfo(field(1), text) ||
        text != gang_width_attribute)
      continue;
    const auto* width =
        llvm::dyn_cast_or_null<llvm::ConstantInt>(arguments->getInitializer()->getAggregateElement(0U));
    if (width == nullptr || !width->getValue().isPowerOf2() || width->getValue().ugt(max_gang_width))
      throw ProgramError(concat("weft_gang_width needs a power of two up to ", max_gang_width));
    function->addFnAttr(gang_width_attribute, llvm::utostr(width->getZExtValue()));
  }
  list->eraseFromParent();
}

/// Runs Clang once. Returns null if the source has an error.
std::unique_ptr<llvm::Module> attempt(const CompileRequest& request, Dialect& dialect,
                                      llvm::LLVMContext& context, Reply& reply) {
  reply = {};
  llvm::raw_string_ostream log(reply.log);
  const auto files = source_files(request, reply.dependencies);
  const std::unique_ptr<clang::CompilerInstance> compiler =
      create_compiler(clang_arguments(request, *files), files, log);
  compiler->getLangOpts().BracketDepth = limits::bracket_depth;
  dialect.watch(*compiler);
  EmitPortableIr action(context, dialect, reply.cacheable);
  return compiler->ExecuteAction(action) ? action.take_module() : nullptr;
}

}  // namespace

std::unique_ptr<llvm::Module> run_clang(const CompileRequest& request, llvm::LLVMContext& context,
                                        Reply& reply) {
  check_warning_names(request.options);
  Dialect dialect(request.options.is_strict);
  std::unique_ptr<llvm::Module> module = attempt(request, dialect, context, reply);
  const auto retry = [&](bool is_ready, Reply& into) {
    for (; is_ready; is_ready = !module && dialect.prepare_retry())
      module = attempt(in_mode(request, dialect.mode()), dialect, context, into);
  };
  retry(!module && dialect.prepare_retry(), reply);
  // On some platforms the default is OpenCL C 3.0, so programs use its functions without asking for it.
  if (!module && !request.options.has_chosen_language) {
    Reply newer;
    retry(dialect.prepare_last_resort(), newer);
    if (module) reply = std::move(newer);
  }
  if (!module) return nullptr;
  keep_inline_definitions(*module);
  read_annotations(*module);
  compare_opaque_values_as_addresses(*module);
  mark_constructors(*module);
  record_options(*module, request.options);
  return module;
}

}  // namespace weft
