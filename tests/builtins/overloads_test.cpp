// Calls every built-in that Clang's opencl-c.h declares for the device's extensions and features.
#include <fstream>
#include <map>
#include <regex>
#include <sstream>
#include <utility>

#include "fixture.h"

namespace weft::test {
namespace {

struct Declaration {
  std::string name;
  std::vector<std::string> parameters;
};

/// The header as the preprocessor sees it at first: without comments, and with its lines joined.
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

/// Each is `result __ovld ... name(type, ...);`.
std::vector<Declaration> declarations_in(const std::string& header) {
  static const std::regex named_parameter(
      R"(^(.*[ *])(?!\w+_t$|u?char|u?short|u?int|u?long|half|float|double|memory_|cl_mem)\w+ *$)");
  std::vector<Declaration> declarations;
  std::istringstream statements(header);
  for (std::string statement; std::getline(statements, statement, ';');) {
    if (statement.find("__ovld") == std::string::npos) continue;
    const size_t open = statement.rfind('(');
    const size_t start = statement.find_last_of(" \t\n)", open) + 1;
    Declaration& declaration = declarations.emplace_back(statement.substr(start, open - start));
    std::istringstream parameters(statement.substr(open + 1, statement.rfind(')') - open - 1));
    for (std::string parameter; std::getline(parameters >> std::ws, parameter, ',');)
      if (parameter != "void")
        declaration.parameters.push_back(std::regex_replace(parameter, named_parameter, "$1"));
  }
  return declarations;
}

/// One kernel that makes all the calls. It is never run, so their arguments need no values.
std::string kernel_calling(const std::vector<Declaration>& declarations, size_t number) {
  std::map<std::string, std::string> names;
  std::string parameters = "int unused";
  std::string variables;
  std::string calls;
  for (const auto& [function, types] : declarations) {
    calls += function + "(";
    for (const std::string& type : types) {
      const auto [name, is_new] = names.try_emplace(type, format("x{}", names.size()));
      const bool is_opaque = type.find("image") != std::string::npos || type == "sampler_t";
      if (is_new)
        (is_opaque ? parameters : variables) +=
            format(fmt::runtime(is_opaque ? ", {} {}" : "{} {};\n"), type, name->second);
      calls += (&type == &types.front() ? "" : ", ") + name->second;
    }
    calls += ");\n";
  }
  return format("kernel void k{}({}) {{\n{}{}}}\n", number, parameters, variables, calls);
}

/// The header with its conditions kept, so that the device's own macros choose among them. Each run of
/// declarations has become a kernel.
struct CallingProgram {
  CallingProgram() {
    std::istringstream lines(header_text());
    std::string run;
    for (std::string line; std::getline(lines >> std::ws, line);) {
      if (!line.starts_with('#')) {
        run += line + "\n";
        continue;
      }
      if (const auto declarations = declarations_in(std::exchange(run, "")); !declarations.empty()) {
        source += kernel_calling(declarations, calls.size());
        calls.push_back(declarations.size());
      }
      if (line.starts_with("#if") || line.starts_with("#el") || line.starts_with("#endif"))
        source += line + "\n";
    }
  }

  std::string source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
  std::vector<size_t> calls;  ///< Of each kernel.
};

class Overloads : public Builtins {};
WEFT_ON_EVERY_DEVICE(Overloads);

TEST_P(Overloads, EveryDeclaredBuiltinLinks) {
  const CallingProgram program;
  for (const std::string version : {"1.1", "1.2", "3.0"}) {
    const BuildResult result = try_build(program.source, "-w -cl-std=CL" + version);
    ASSERT_EQ(result.status, CL_SUCCESS) << "OpenCL C " << version << ":\n" << result.log.substr(0, 8000);
    size_t linked = 0;
    std::istringstream kernels(info_text(clGetProgramInfo, result.program, CL_PROGRAM_KERNEL_NAMES));
    for (std::string name; std::getline(kernels, name, ';');)
      linked += program.calls.at(std::stoi(name.substr(1)));
    EXPECT_GT(linked, 10000) << "OpenCL C " << version;
    RecordProperty("overloads_in_" + version, std::to_string(linked));
  }
}

}  // namespace
}  // namespace weft::test
