#include "compiler/frontend/opencl_c/builtin_overloads.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/SemaConsumer.h>

namespace weft {
namespace {

/// Clang has no hook in name lookup, so this watches the token stream: every identifier is lexed before it is
/// looked up.
///
/// When it sees the name of one of the program's functions, it adds the built-ins with that name to the file
/// scope. If the identifier itself is at file scope, it removes them again at the next `)`. By then a call
/// has been looked up, but a declarator has not. So the program can still declare a function that would
/// conflict with a built-in, such as a static one.
class BuiltinOverloads : public clang::SemaConsumer {
 public:
  BuiltinOverloads(clang::Preprocessor& preprocessor, TokenWatcher next_watcher)
      : preprocessor_(preprocessor), next_watcher_(std::move(next_watcher)) {}

  void InitializeSema(clang::Sema& sema) override {
    sema_ = &sema;
    preprocessor_.setTokenWatcher([this](const clang::Token& token) {
      see(token);
      next_watcher_(token);
    });
  }
  void ForgetSema() override { preprocessor_.setTokenWatcher(nullptr); }

 private:
  using Functions = llvm::SmallVector<clang::FunctionDecl*, 0>;

  struct Name {
    Functions builtins;
    std::optional<Functions> in_scope;
  };

  void see(const clang::Token& token) {
    if (token.is(clang::tok::r_paren)) {
      while (!at_file_scope_.empty()) remove_builtins(at_file_scope_.pop_back_val());
    } else if (token.is(clang::tok::identifier) &&
               add_builtins(token.getIdentifierInfo(), token.getLocation()) &&
               sema_->CurContext->getRedeclContext()->isFileContext()) {
      at_file_scope_.push_back(token.getIdentifierInfo());
    }
  }

  /// Returns the program's functions with this name that are visible at file scope. That includes templates,
  /// using-declarations and inline namespaces.
  Functions own_functions(clang::IdentifierInfo* identifier) const {
    Functions own;
    const auto consider = [&](clang::NamedDecl* declaration) {
      clang::FunctionDecl* function = declaration->getUnderlyingDecl()->getAsFunction();
      if (function != nullptr && !function->isImplicit() &&
          declaration->isInIdentifierNamespace(clang::Decl::IDNS_Ordinary))
        own.push_back(function);
    };
    if (sema_->getLangOpts().CPlusPlus)
      llvm::for_each(sema_->getASTContext().getTranslationUnitDecl()->lookup(identifier), consider);
    else
      llvm::for_each(sema_->IdResolver.decls(identifier), consider);
    return own;
  }

  Functions declare_builtins(clang::IdentifierInfo* identifier, clang::SourceLocation place) const {
    clang::LookupResult found(*sema_, identifier, place, clang::Sema::LookupOrdinaryName);
    found.suppressDiagnostics();
    sema_->LookupBuiltin(found);
    Functions builtins;
    for (clang::NamedDecl* builtin : found) builtins.push_back(builtin->getAsFunction());
    return builtins;
  }

  /// Brings the built-ins with this name into scope if the program also uses the name. Returns true if both
  /// use it.
  bool add_builtins(clang::IdentifierInfo* identifier, clang::SourceLocation place) {
    auto known = names_.find(identifier);
    if (known != names_.end() && (known->second.in_scope || known->second.builtins.empty()))
      return !known->second.builtins.empty();
    const Functions own = own_functions(identifier);
    if (own.empty() || identifier->getBuiltinID() != 0) return false;
    if (known == names_.end())
      known = names_.try_emplace(identifier, Name{declare_builtins(identifier, place)}).first;

    Name& name = known->second;
    name.in_scope.emplace();
    for (clang::FunctionDecl* builtin : name.builtins) {
      const auto is_overload = [&](clang::FunctionDecl* function) {
        return sema_->IsOverload(function, builtin, false);
      };
      if (!llvm::all_of(own, is_overload)) continue;
      sema_->getASTContext().getTranslationUnitDecl()->addDecl(builtin);
      sema_->TUScope->AddDecl(builtin);
      // Unlike AddDecl, this does not hide a local variable with the same name.
      sema_->IdResolver.tryAddTopLevelDecl(builtin, identifier);
      name.in_scope->push_back(builtin);
    }
    return !name.builtins.empty();
  }

  void remove_builtins(clang::IdentifierInfo* identifier) {
    for (clang::FunctionDecl* builtin :
         std::exchange(names_[identifier].in_scope, {}).value_or(Functions{})) {
      sema_->getASTContext().getTranslationUnitDecl()->removeDecl(builtin);
      sema_->TUScope->RemoveDecl(builtin);
      sema_->IdResolver.RemoveDecl(builtin);
    }
  }

  clang::Preprocessor& preprocessor_;
  TokenWatcher next_watcher_;
  clang::Sema* sema_ = nullptr;
  llvm::DenseMap<clang::IdentifierInfo*, Name> names_;
  llvm::SmallVector<clang::IdentifierInfo*> at_file_scope_;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> keep_builtins_visible(clang::CompilerInstance& compiler,
                                                          TokenWatcher next_watcher) {
  return std::make_unique<BuiltinOverloads>(compiler.getPreprocessor(), std::move(next_watcher));
}

}  // namespace weft
