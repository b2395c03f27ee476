#include "calling_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <regex>
#include <span>
#include <sstream>
#include <utility>

namespace weft::test {
namespace {

/// Many small kernels compile faster than one huge kernel.
constexpr size_t calls_per_kernel = 60;

struct Declaration {
  std::string name;
  bool has_result = false;
  std::vector<std::string> parameters;
};

/// Returns the text of opencl-c.h, with comments removed and continued lines joined.
std::string header_text() {
  std::ostringstream file;
  file << std::ifstream(WEFT_OPENCL_HEADER).rdbuf();
  const std::string text = file.str();
  std::string kept;
  for (size_t at = 0; at < text.size();) {
    const std::string_view rest = std::string_view(text).substr(at);
    if (rest.starts_with("/*")) {
      at += rest.find("*/") + 2;
    } else if (rest.starts_with("//")) {
      at += rest.find('\n');
    } else if (rest.starts_with("\\\n")) {
      at += 2;
    } else {
      kept += text[at++];
    }
  }
  return kept;
}

/// Parses the declarations in `header`, which have the form `result __ovld ... name(type, ...);`.
std::vector<Declaration> declarations_in(const std::string& header) {
  static const std::regex named_parameter(
      R"(^(.*[ *])(?!\w+_t$|u?char|u?short|u?int|u?long|half|float|double|memory_|cl_mem)\w+ *$)");
  // Skip functions that take device-side enqueue types, which cannot be loaded from a buffer.
  // extensions/enqueue_test.cpp calls those functions.
  static const std::regex enqueue_types("ndrange_t|clk_event_t|queue_t");
  // The header wrongly declares some of Intel's block writes for read-only images.
  static const std::regex misdeclared(R"(block_write\w*\( *(__)?read_only)");
  std::vector<Declaration> declarations;
  std::istringstream statements(header);
  for (std::string statement; std::getline(statements, statement, ';');) {
    if (statement.find("__ovld") == std::string::npos || std::regex_search(statement, enqueue_types) ||
        std::regex_search(statement, misdeclared))
      continue;
    const size_t open = statement.rfind('(');
    const size_t start = statement.find_last_of(" \t\n)", open) + 1;
    Declaration& declaration = declarations.emplace_back(statement.substr(start, open - start));
    const std::string result = statement.substr(0, start);
    declaration.has_result =
        result.find("void") == std::string::npos && result.find("event_t") == std::string::npos;
    std::istringstream parameters(statement.substr(open + 1, statement.rfind(')') - open - 1));
    for (std::string parameter; std::getline(parameters >> std::ws, parameter, ',');)
      if (parameter != "void")
        declaration.parameters.push_back(std::regex_replace(parameter, named_parameter, "$1"));
  }
  return declarations;
}

/// Returns a kernel that calls each of `declarations`. It loads the arguments and stores the results, so that
/// no call is optimised away.
std::string kernel_calling(std::span<const Declaration> declarations, size_t number) {
  std::map<std::string, std::string> names;
  std::string parameters = "global const long16* in, global long16* out";
  std::string body;
  const auto variable_for = [&](const std::string& type) {
    const auto [entry, is_new] = names.try_emplace(type, fmt::format("x{}", names.size()));
    const std::string& name = entry->second;
    if (!is_new) return name;
    if (type.find("image") != std::string::npos || type == "sampler_t")
      parameters += fmt::format(", {} {}", type, name);
    else if (type == "event_t")
      body += fmt::format("event_t {} = 0;\n", name);
    else
      body += fmt::format("{0} {1}; __builtin_memcpy((private void*)&{1}, in++, sizeof {1});\n", type, name);
    return name;
  };
  for (const auto& [function, has_result, types] : declarations) {
    std::vector<std::string> arguments;
    std::ranges::transform(types, std::back_inserter(arguments), variable_for);
    const std::string call = fmt::format("{}({})", function, fmt::join(arguments, ", "));
    body += has_result ? fmt::format("*(global __typeof__({0})*)out++ = {0};\n", call) : call + ";\n";
  }
  return fmt::format("kernel void k{}({}) {{\n{}}}\n", number, parameters, body);
}

}  // namespace

CallingProgram::CallingProgram() {
  std::istringstream lines(header_text());
  std::string run;
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (!line.starts_with('#')) {
      run += line + "\n";
      continue;
    }
    const std::vector<Declaration> declarations = declarations_in(std::exchange(run, ""));
    for (std::span rest(declarations); !rest.empty(); rest = rest.subspan(calls.back())) {
      calls.push_back(std::min(rest.size(), calls_per_kernel));
      source += kernel_calling(rest.first(calls.back()), calls.size() - 1);
    }
    if (line.starts_with("#if") || line.starts_with("#el") || line.starts_with("#endif"))
      source += line + "\n";
  }
}

}  // namespace weft::test
