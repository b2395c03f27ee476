// Accepts source that is not valid OpenCL C, but that other platforms build and whose meaning is plain.
// docs/dialects.md lists it.
//
// Clang has no switches for these rules. So a Dialect watches a compilation's errors, and if it knows a
// remedy for one, the source is compiled again. A valid program keeps its meaning.
#pragma once

#include <clang/Lex/Token.h>

#include <set>
#include <string>
#include <vector>

namespace clang {
class CompilerInstance;
class Diagnostic;
class Preprocessor;
}  // namespace clang

namespace weft {

class Dialect {
 public:
  /// The remedies that apply to a whole program.
  struct Mode {
    /// An older version gets OpenCL C 3.0's generic pointers, and its static and program-scope variables.
    bool as_opencl_3 = false;
    bool has_bit_fields = false;
    bool has_asm_keyword = false;
    bool has_intel_functions = false;  ///< They are valid, but the prelude declares them only on demand.

    bool operator==(const Mode&) const = default;
  };

  /// A strict dialect accepts only OpenCL C and the device's extensions.
  explicit Dialect(bool is_strict) : is_strict_(is_strict) {}

  const Mode& mode() const { return mode_; }

  /// Starts to watch a compilation. The caller must pass each token that the parser reads to `see`.
  void watch(clang::CompilerInstance& compiler);
  void see(const clang::Token& token, clang::Preprocessor& preprocessor);
  /// After a compilation has failed, returns true if another would have new remedies.
  bool prepare_retry();
  /// Like prepare_retry, but tries OpenCL C 3.0 whatever the errors were.
  bool prepare_last_resort();

 private:
  class Listener;

  void find_remedy(const clang::Diagnostic& error);
  void convert_scalar_operand(const clang::Diagnostic& error);
  void make_constant_static(const clang::Diagnostic& error);
  void allow_ptx_constraint(const clang::Diagnostic& error);
  /// Returns a token's number in the current compilation, or zero if it has none.
  size_t number_of(clang::SourceLocation place) const;
  void insert_after(size_t token, const std::string& words);

  bool is_strict_;
  Mode mode_;
  Mode next_mode_;
  /// The words to insert after a token, by its number. Macros have been expanded by then.
  std::set<std::pair<size_t, std::string>> insertions_;
  size_t insertions_tried_ = 0;
  std::vector<clang::Token> tokens_;
  bool is_c_ = true;
};

}  // namespace weft
