#include "compiler/frontend/opencl_c/watchers.h"

#include <clang/Lex/Preprocessor.h>

#include "compiler/program/limits.h"

namespace weft {
namespace {

class ClockWatcher : public clang::PPCallbacks {
 public:
  explicit ClockWatcher(bool& cacheable) : cacheable_(cacheable) {}

  void MacroExpands(const clang::Token& token, const clang::MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override {
    const llvm::StringRef name = token.getIdentifierInfo()->getName();
    if (name == "__DATE__" || name == "__TIME__" || name == "__TIMESTAMP__") cacheable_ = false;
  }

 private:
  bool& cacheable_;
};

/// Limits macro expansion, since a few lines of macros can expand to more text than fits in memory.
class ExpansionWatcher : public clang::PPCallbacks {
 public:
  explicit ExpansionWatcher(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void MacroExpands(const clang::Token& token, const clang::MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override {
    if (++expansions_ + preprocessor_.getTokenCount() <= limits::expanded_tokens) return;
    clang::DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
    diagnostics.Report(preprocessor_.getSourceManager().getExpansionLoc(token.getLocation()),
                       diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Fatal,
                                                   "macros expand the source past the limit of %0 tokens"))
        << static_cast<unsigned>(limits::expanded_tokens);
    preprocessor_.SetMacroExpansionOnlyInDirectives();  // Clang keeps lexing even after a fatal error.
  }

 private:
  clang::Preprocessor& preprocessor_;
  uint64_t expansions_ = 0;
};

/// Warns about a pragma that enables an extension which the device lacks. The specification asks for an
/// error, but many kernels enable other vendors' extensions unconditionally and never use them.
class ExtensionWatcher : public clang::PPCallbacks {
 public:
  explicit ExtensionWatcher(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void PragmaOpenCLExtension(clang::SourceLocation place, const clang::IdentifierInfo* name,
                             clang::SourceLocation, unsigned state) override {
    constexpr unsigned enable = 1;
    clang::DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
    if (state != enable || name->hasMacroDefinition() || diagnostics.getIgnoreAllWarnings()) return;
    const auto level = diagnostics.getWarningsAsErrors() ? clang::DiagnosticsEngine::Error
                                                         : clang::DiagnosticsEngine::Warning;
    diagnostics.Report(place, diagnostics.getCustomDiagID(level, "the device has no extension %0")) << name;
  }

 private:
  clang::Preprocessor& preprocessor_;
};

}  // namespace

void add_watchers(clang::Preprocessor& preprocessor, bool& cacheable) {
  preprocessor.addPPCallbacks(std::make_unique<ClockWatcher>(cacheable));
  preprocessor.addPPCallbacks(std::make_unique<ExpansionWatcher>(preprocessor));
  preprocessor.addPPCallbacks(std::make_unique<ExtensionWatcher>(preprocessor));
}

}  // namespace weft
