#include "compiler/frontend/opencl_c/dialect.h"

#include <clang/AST/Type.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/ChainedDiagnosticConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

namespace weft {
namespace {

namespace diag = clang::diag;
namespace tok = clang::tok;

clang::QualType type_argument(const clang::Diagnostic& error, unsigned index) {
  return clang::QualType::getFromOpaquePtr(reinterpret_cast<void*>(error.getRawArg(index)))
      .getCanonicalType();
}

clang::Token token_for(llvm::StringRef word, clang::SourceLocation place, clang::Preprocessor& preprocessor) {
  clang::Token token{};
  token.startToken();
  token.setLocation(place);
  if (word == "(" || word == ")") {
    token.setKind(word == "(" ? tok::l_paren : tok::r_paren);
  } else if (word.starts_with("\"")) {
    token.setKind(tok::string_literal);
    preprocessor.CreateString(word, token, place, place);
  } else {
    token.setIdentifierInfo(preprocessor.getIdentifierInfo(word));
    token.setKind(token.getIdentifierInfo()->getTokenID());
  }
  return token;
}

}  // namespace

class Dialect::Listener : public clang::DiagnosticConsumer {
 public:
  explicit Listener(Dialect& dialect) : dialect_(dialect) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level, const clang::Diagnostic& error) override {
    if (!dialect_.is_strict_) dialect_.find_remedy(error);
  }

 private:
  Dialect& dialect_;
};

/// The table of remedies.
void Dialect::find_remedy(const clang::Diagnostic& error) {
  switch (error.getID()) {
    case diag::err_typecheck_incompatible_address_space:  // void f(int* p); ... f(global_pointer)
    case diag::err_opencl_global_invalid_addr_space:      // static const int table[] = {...};
    case diag::err_static_function_scope:
    case diag::err_opencl_unknown_type_specifier:  // `static` and `extern` before OpenCL C 1.2.
      next_mode_.as_opencl_3 = true;
      break;
    case diag::err_opencl_bitfields: next_mode_.has_bit_fields = true; break;
    case diag::err_opencl_scalar_type_rank_greater_than_vector_type: convert_scalar_operand(error); break;
    case diag::err_opencl_function_variable:
    case diag::err_opencl_addrspace_scope: make_constant_static(error); break;
    case diag::err_asm_invalid_output_constraint: allow_ptx_constraint(error); break;
    default: break;
  }
}

/// `v * 0.25` becomes `v * (float)(0.25)`. A real scalar is not converted for a vector of integers.
void Dialect::convert_scalar_operand(const clang::Diagnostic& error) {
  if (!is_c_) return;  // A template's tokens serve other types too.
  const unsigned scalar = type_argument(error, 0)->isVectorType() ? 1 : 0;
  const clang::QualType element =
      type_argument(error, 1 - scalar)->castAs<clang::VectorType>()->getElementType();
  if (element->isIntegerType() && !type_argument(error, scalar)->isIntegerType()) return;
  const size_t first = number_of(error.getRange(scalar).getBegin());
  const size_t last = number_of(error.getRange(scalar).getEnd());
  if (first == 0 || last == 0) return;
  const std::string name = element->isHalfType() ? "half" : element.getAsString();
  insert_after(first - 1, "( " + name + " ) (");
  insert_after(last, ")");
}

/// A `constant` variable in a function, or in a kernel's inner block, becomes `static`.
void Dialect::make_constant_static(const clang::Diagnostic& error) {
  for (size_t i = number_of(error.getLocation()); i > 0 && !tokens_[i].isOneOf(tok::semi, tok::l_brace);
       --i) {
    if (tokens_[i].is(tok::kw___constant)) {
      next_mode_.as_opencl_3 = true;
      return insert_after(i, "static");
    }
  }
}

/// For SPIR, Clang knows no class of register but "r". So "=f" becomes "=fr", and the back end drops the "r".
void Dialect::allow_ptx_constraint(const clang::Diagnostic& error) {
  if (const size_t literal = number_of(error.getLocation())) insert_after(literal, "\"r\"");
}

size_t Dialect::number_of(clang::SourceLocation place) const {
  const auto found = std::ranges::find(tokens_.rbegin(), tokens_.rend(), place, &clang::Token::getLocation);
  return found == tokens_.rend() ? 0 : tokens_.rend() - found - 1;
}

void Dialect::insert_after(size_t token, const std::string& words) { insertions_.emplace(token, words); }

void Dialect::watch(clang::CompilerInstance& compiler) {
  tokens_.clear();
  is_c_ = !compiler.getLangOpts().CPlusPlus;
  clang::DiagnosticsEngine& diagnostics = compiler.getDiagnostics();
  diagnostics.setClient(
      new clang::ChainedDiagnosticConsumer(diagnostics.takeClient(), std::make_unique<Listener>(*this)));
}

void Dialect::see(const clang::Token& token, clang::Preprocessor& preprocessor) {
  const size_t number = tokens_.size();
  tokens_.push_back(token);
  const llvm::StringRef name = token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
  next_mode_.has_asm_keyword |= name == "asm" && !is_strict_;
  next_mode_.has_intel_functions |= name.starts_with("intel_sub_group_");

  llvm::SmallVector<clang::Token, 0> added;
  for (auto at = insertions_.lower_bound({number, ""}); at != insertions_.end() && at->first == number; ++at)
    for (const llvm::StringRef word : llvm::split(at->second, ' '))
      added.push_back(token_for(word, token.getLocation(), preprocessor));
  if (added.empty()) return;
  auto stream = std::make_unique<clang::Token[]>(added.size());
  llvm::copy(added, stream.get());
  // Tokens that count as reinjected do not come back here.
  preprocessor.EnterTokenStream(std::move(stream), added.size(), /*DisableMacroExpansion=*/true,
                                /*IsReinject=*/true);
}

bool Dialect::prepare_retry() {
  if (next_mode_ == mode_) return std::exchange(insertions_tried_, insertions_.size()) != insertions_.size();
  mode_ = next_mode_;
  insertions_.clear();  // In another mode, the tokens have other numbers.
  insertions_tried_ = 0;
  return true;
}

bool Dialect::prepare_last_resort() {
  next_mode_.as_opencl_3 |= !is_strict_;
  return prepare_retry();
}

}  // namespace weft
