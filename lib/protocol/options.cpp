#include "protocol/options.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "protocol/vendor_options.h"

namespace weft {
namespace {

enum Step : unsigned { compiling = 1, linking = 2 };

struct Switch {
  std::string_view name;
  unsigned steps;
  std::string_view clang_argument = {};
  bool BuildOptions::* flag = nullptr;
};

/// A switch with neither a Clang argument nor a flag permits an optimisation that Weft does not make.
constexpr Switch switches[] = {
    {"-cl-single-precision-constant", compiling, "-cl-single-precision-constant"},
    {"-cl-fp32-correctly-rounded-divide-sqrt", compiling, "-cl-fp32-correctly-rounded-divide-sqrt",
     &BuildOptions::exact_roots},
    {"-cl-denorms-are-zero", compiling | linking, {}, &BuildOptions::flushes_denormals},
    {"-cl-opt-disable", compiling, {}, &BuildOptions::opt_disable},
    {"-cl-strict-aliasing", compiling},
    {"-cl-uniform-work-group-size", compiling, "-cl-uniform-work-group-size", &BuildOptions::uniform_groups},
    {"-cl-no-subgroup-ifp", compiling | linking},
    {"-cl-mad-enable", compiling, "-ffp-contract=fast"},
    {"-cl-no-signed-zeros", compiling | linking, "-cl-no-signed-zeros"},
    {"-cl-finite-math-only", compiling | linking, "-cl-finite-math-only"},
    {"-cl-unsafe-math-optimizations", compiling | linking, "-cl-unsafe-math-optimizations",
     &BuildOptions::relaxed_math},
    {"-cl-fast-relaxed-math", compiling | linking, "-cl-fast-relaxed-math", &BuildOptions::relaxed_math},
    {"-w", compiling, "-w"},
    {"-Werror", compiling, "-Werror"},
    {"-cl-kernel-arg-info", compiling, {}, &BuildOptions::argument_info},
    {"-g", compiling, {}, &BuildOptions::debug},
    {"-create-library", linking, {}, &BuildOptions::create_library},
    {"-enable-link-options", linking, {}, &BuildOptions::enable_link_options},
};

struct LanguageOption {
  std::string_view name;
  unsigned version;
  std::string_view for_clang = name;
};

/// Clang does not know OpenCL C 3.1, which is 3.0 with some extensions made mandatory.
constexpr LanguageOption language_versions[] = {
    {"-cl-std=CL1.0", 100}, {"-cl-std=CL1.1", 110},    {"-cl-std=CL1.2", 120},
    {"-cl-std=CL2.0", 200}, {"-cl-std=CL3.0", 300},    {"-cl-std=CL3.1", 310, "-cl-std=CL3.0"},
    {"-cl-std=CLC++", 200}, {"-cl-std=CLC++1.0", 200}, {"-cl-std=CLC++2021", 300},
};

/// Each takes a value, either joined to it or as the next word.
constexpr std::string_view options_with_values[] = {"-D", "-U", "-I"};

bool is_space(char letter) { return letter == '\0' || std::isspace(static_cast<unsigned char>(letter)) != 0; }

/// Removes one word from the front of `text`, and returns it unquoted. A backslash escapes only a space or a
/// double quote, so that Windows paths work. Single quotes inside a word stay, so that character constants
/// work.
std::string take_word(std::string_view& text) {
  std::string word;
  char quote = 0;
  size_t at = 0;
  for (; at < text.size() && (quote != 0 || !is_space(text[at])); ++at) {
    const char letter = text[at];
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    if (letter == '\\' && (next == '"' || (next == ' ' && quote == 0))) {
      word += text[++at];
    } else if (quote != 0 && letter == quote) {
      quote = 0;
    } else if (quote == 0 && (letter == '"' || (letter == '\'' && at == 0))) {
      quote = letter;
    } else {
      word += letter;
    }
  }
  if (quote != 0) throw InvalidOptions("a quote is not closed in the option '" + std::string(text) + "'");
  text.remove_prefix(at);
  return word;
}

std::vector<std::string> split(std::string_view text) {
  std::vector<std::string> words;
  while (!text.empty()) {
    if (is_space(text.front())) {
      text.remove_prefix(1);
    } else {
      words.push_back(take_word(text));
    }
  }
  return words;
}

void apply_switch(const std::string& word, Step step, BuildOptions& options) {
  const Switch* found = std::ranges::find(switches, word, &Switch::name);
  if (found == std::end(switches) || (found->steps & step) == 0) {
    throw InvalidOptions(std::string("unknown ") + (step == linking ? "link" : "build") + " option '" + word +
                         "'");
  }
  if (!found->clang_argument.empty()) options.clang_arguments.emplace_back(found->clang_argument);
  if (found->flag != nullptr) options.*found->flag = true;
}

/// Returns the number of words that the first option took.
size_t apply_compile_option(std::span<const std::string> words, BuildOptions& options) {
  const std::string& word = words.front();
  const std::string prefix = word.substr(0, 2);
  if (std::ranges::count(options_with_values, prefix) == 0) {
    if (const size_t taken = apply_vendor_option(words, options)) return taken;
    apply_standard_option(word, options);
    return 1;
  }
  const bool joined = word != prefix;
  if (!joined && words.size() < 2) throw InvalidOptions("the option '" + word + "' needs a value");
  const std::string value = joined ? word.substr(prefix.size()) : words[1];
  if (prefix == "-I")
    options.include_folders.push_back(value);
  else
    options.clang_arguments.insert(options.clang_arguments.end(), {prefix, value});
  return joined ? 1 : 2;
}

size_t apply_link_option(std::span<const std::string> words, BuildOptions& options) {
  if (const size_t taken = apply_vendor_option(words, options)) return taken;
  apply_switch(words.front(), linking, options);
  return 1;
}

BuildOptions parse(std::string_view text, size_t (*apply)(std::span<const std::string>, BuildOptions&)) {
  BuildOptions options;
  const std::vector<std::string> words = split(text);
  for (std::span rest(words); !rest.empty();) rest = rest.subspan(apply(rest, options));
  return options;
}

}  // namespace

void apply_standard_option(const std::string& word, BuildOptions& options) {
  const auto* version = std::ranges::find(language_versions, word, &LanguageOption::name);
  if (version == std::end(language_versions)) return apply_switch(word, compiling, options);
  options.language_version = version->version;
  options.language_for_clang = version->for_clang;
  options.has_chosen_language = true;
  options.is_cpp = word.starts_with("-cl-std=CLC++");
}

BuildOptions parse_compile_options(std::string_view text) { return parse(text, apply_compile_option); }

BuildOptions parse_link_options(std::string_view text) {
  BuildOptions options = parse(text, apply_link_option);
  if (options.enable_link_options && !options.create_library) {
    throw InvalidOptions("the option '-enable-link-options' needs '-create-library'");
  }
  return options;
}

}  // namespace weft
