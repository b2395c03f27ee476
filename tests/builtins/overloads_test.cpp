// Calls every built-in that Clang's opencl-c.h declares for the device's extensions and features.
#include <cstdio>
#include <map>
#include <memory>
#include <regex>
#include <sstream>

#include "fixture.h"

namespace weft::test {
namespace {

struct Declaration {
  std::string name;
  std::vector<std::string> parameters;
};

std::string output_of(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): the command is the test's own.
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "r"), pclose);
  std::string output;
  std::array<char, 4096> block{};
  while (const size_t size = pipe ? std::fread(block.data(), 1, block.size(), pipe.get()) : 0)
    output.append(block.data(), size);
  return output;
}

/// After preprocessing, each is `result __attribute__((...))... name(type, ...);`.
std::vector<Declaration> declarations_in(const std::string& header) {
  const std::regex named_parameter(
      R"(^(.*[ *])(?!\w+_t$|u?char|u?short|u?int|u?long|half|float|double|memory_|cl_mem)\w+ *$)");
  std::vector<Declaration> declarations;
  std::istringstream statements(header);
  for (std::string statement; std::getline(statements, statement, ';');) {
    if (statement.find("overloadable") == std::string::npos) continue;
    const size_t open = statement.rfind('(');
    const size_t start = statement.find_last_of(" \n)", open) + 1;
    Declaration& declaration = declarations.emplace_back(statement.substr(start, open - start));
    std::istringstream parameters(statement.substr(open + 1, statement.rfind(')') - open - 1));
    for (std::string parameter; std::getline(parameters >> std::ws, parameter, ',');)
      if (parameter != "void")
        declaration.parameters.push_back(std::regex_replace(parameter, named_parameter, "$1"));
  }
  return declarations;
}

/// One kernel that makes all the calls. It is never run, so their arguments need no values.
std::string kernel_calling(const std::vector<Declaration>& declarations) {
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
  return format("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k({}) {{\n{}{}}}", parameters,
                variables, calls);
}

class Overloads : public Builtins {
 protected:
  std::string preprocessed_header(const std::string& version) const {
    std::string supported = "-all";
    std::string macros;
    for (const cl_device_info query : {CL_DEVICE_EXTENSIONS_WITH_VERSION, CL_DEVICE_OPENCL_C_FEATURES}) {
      for (const cl_name_version& item : info_list<cl_name_version>(clGetDeviceInfo, device(), query)) {
        supported += format(",+{}", item.name);
        if (query != CL_DEVICE_OPENCL_C_FEATURES || version == "3.0") macros += format(" -D{}", item.name);
      }
    }
    // For a SPIR target, the header takes every extension for granted.
    const char* target =
        info<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_ADDRESS_BITS) == 64 ? "spir64" : "spir";
    return output_of(
        format("echo | \"{}\" --target={} -U__SPIR__ -x cl -cl-std=CL{} -cl-no-stdinc -Xclang -cl-ext={}{} "
               "-w -E -P -include opencl-c.h -",
               WEFT_CLANG, target, version, supported, macros));
  }
};
WEFT_ON_EVERY_DEVICE(Overloads);

TEST_P(Overloads, EveryDeclaredBuiltinLinks) {
  for (const std::string version : {"1.1", "1.2", "3.0"}) {
    const std::vector<Declaration> declarations = declarations_in(preprocessed_header(version));
    ASSERT_GT(declarations.size(), 10000) << "OpenCL C " << version;
    const BuildResult result = try_build(kernel_calling(declarations), "-w -cl-std=CL" + version);
    EXPECT_EQ(result.status, CL_SUCCESS) << "OpenCL C " << version << ":\n" << result.log.substr(0, 8000);
  }
}

}  // namespace
}  // namespace weft::test
