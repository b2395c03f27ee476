#include "protocol/vendor_options.h"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "support/text.h"

namespace weft {
namespace {

/// One use of an option.
struct Given {
  std::string name;
  std::string value;
};

enum class Form : uint8_t {
  flag,
  valued,  ///< `NAME=VALUE` or `NAME VALUE`.
  prefix,  ///< Any text may follow the name.
};

struct VendorOptions {
  Form form;
  const char* names;                                     ///< Separated by spaces.
  void (*apply)(const Given&, BuildOptions&) = nullptr;  ///< Null if they mean nothing to Weft.
};

uint32_t number_in(const Given& option) {
  uint32_t number = 0;
  const char* end = option.value.data() + option.value.size();
  if (const auto [stop, error] = std::from_chars(option.value.data(), end, number);
      stop != end || error != std::errc{})
    throw InvalidOptions(concat("the option '", option.name, "' needs a number, not '", option.value, "'"));
  return number;
}

template <bool BuildOptions::* flag>
void set(const Given&, BuildOptions& options) {
  options.*flag = true;
}

void pass_to_clang(const Given& option, BuildOptions& options) {
  options.clang_arguments.push_back(option.name + option.value);
}

void choose_language(const Given& option, BuildOptions& options) {
  if (option.value != "cl")
    apply_standard_option("-cl-std=" + (option.value == "clc++" ? "CLC++" : option.value), options);
}

using enum Form;

/// The first row that matches applies.
constexpr VendorOptions vendor_options[] = {
    // NVIDIA
    {flag, "-cl-nv-verbose", set<&BuildOptions::lists_resources>},
    {valued, "-cl-nv-maxrregcount",
     [](const Given& option, BuildOptions& options) { options.max_registers = number_in(option); }},
    {valued, "-cl-nv-opt-level",
     [](const Given& option, BuildOptions& options) { options.opt_disable |= number_in(option) == 0; }},
    {valued, "-cl-nv-cstd", choose_language},
    {valued, "-cl-nv-arch"},
    {flag, "-nv-line-info -nv-m32 -nv-m64 -cl-nv-allow-expensive-optimizations"},

    // AMD
    {valued, "-x", choose_language},
    {flag,
     "-fbin-source -fbin-llvmir -fbin-amdil -fbin-hsail -fbin-exe -fno-bin-source -fno-bin-llvmir "
     "-fno-bin-amdil "
     "-fno-bin-hsail -fno-bin-exe -fno-alias -legacy -O4 -O5 -save-temps -save-temps-all -mcumode "
     "-mno-cumode "
     "-mwavefrontsize64 -mno-wavefrontsize64 -munsafe-fp-atomics"},
    {prefix, "-save-temps= -Wb, -Wf, -Wl,"},
    {valued, "-mllvm"},

    // Intel
    {flag,
     "-cl-intel-greater-than-2GB-buffer-required -cl-intel-greater-than-4GB-buffer-required "
     "-cl-intel-128-GRF-per-thread -cl-intel-256-GRF-per-thread -cl-intel-enable-auto-large-GRF-mode "
     "-cl-intel-gtpin-rera -cl-intel-no-prera-scheduling -cl-take-global-address -ze-opt-large-register-file "
     "-ze-opt-greater-than-4GB-buffer-required -profiling"},
    {valued, "-s -auto-prefetch-level"},

    // Apple, Arm and Qualcomm
    {flag,
     "-cl-auto-vectorize-enable -cl-auto-vectorize-disable -fkernel-vectorizer -fno-kernel-vectorizer "
     "-fkernel-unroller -fno-kernel-unroller -qcom-accelerate-16-bit"},

    // Clang
    {flag, "-O0", set<&BuildOptions::opt_disable>},
    {flag, "-g2 -g3 -ggdb -gdwarf -gdwarf-2 -gdwarf-3 -gdwarf-4 -gdwarf-5", set<&BuildOptions::debug>},
    {flag, "-Ofast -ffast-math",
     [](const Given&, BuildOptions& options) { apply_standard_option("-cl-fast-relaxed-math", options); }},
    {flag, "-pedantic-errors", set<&BuildOptions::is_strict>},
    {flag, "-pedantic -ffp-contract=off -ffp-contract=on -ffp-contract=fast", pass_to_clang},
    {prefix, "-W", pass_to_clang},  // The compiler checks the warning's name.
    {valued, "-include",
     [](const Given& option, BuildOptions& options) {
       options.clang_arguments.insert(options.clang_arguments.end(), {option.name, option.value});
     }},
    {valued, "-isystem",
     [](const Given& option, BuildOptions& options) { options.include_folders.push_back(option.value); }},
    {flag,
     "-O -O1 -O2 -O3 -Os -Oz -Og -g0 -g1 -gline-tables-only -fstrict-aliasing -fno-strict-aliasing "
     "-funroll-loops "
     "-fno-unroll-loops -fno-fast-math"},
};

}  // namespace

size_t apply_vendor_option(std::span<const std::string> words, BuildOptions& options) {
  const std::string& word = words.front();
  for (const auto& [form, names, apply] : vendor_options) {
    std::istringstream list(names);
    for (std::string name; list >> name;) {
      const std::string start = form == valued ? name + "=" : name;
      if (word != name && (form == flag || !word.starts_with(start))) continue;
      const bool takes_next = form == valued && word == name;
      if (takes_next && words.size() < 2) throw InvalidOptions("the option '" + word + "' needs a value");
      if (apply != nullptr) apply({name, takes_next ? words[1] : word.substr(start.size())}, options);
      return takes_next ? 2 : 1;
    }
  }
  return 0;
}

}  // namespace weft
