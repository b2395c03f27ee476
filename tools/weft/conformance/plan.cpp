#include "conformance/plan.h"

#include <algorithm>
#include <map>
#include <set>

#include "conformance/runner.h"
#include "failure.h"
#include "files.h"
#include "support/files.h"
#include "support/process/child_process.h"

namespace weft::tool {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr std::string_view program_prefix = "test_";

struct Suite {
  std::string name;
  fs::path program;
};

std::string short_name(const fs::path& program) {
  return to_utf8(program.stem()).substr(program_prefix.size());
}

/// Strips the folder, such as Release, that a multi-configuration CMake generator adds.
fs::path without_configuration(const fs::path& folder) {
  const std::set<fs::path> configurations = {"Debug", "Release", "RelWithDebInfo", "MinSizeRel"};
  return configurations.contains(folder.filename()) ? folder.parent_path() : folder;
}

/// Finds the test programs. A suite is named after its folder, or after its program if several share a
/// folder.
std::vector<Suite> find_suites(const fs::path& root) {
  std::map<fs::path, std::set<fs::path>> programs_by_folder;
  for (const fs::path& path : fs::recursive_directory_iterator(root)) {
    if (to_utf8(path.filename()).starts_with(program_prefix) && is_program(path) &&
        (!path.has_extension() || path.extension() == ".exe"))
      programs_by_folder[path.parent_path()].insert(path);
  }
  std::vector<Suite> suites;
  for (const auto& [folder, programs] : programs_by_folder) {
    const std::string relative = without_configuration(folder.lexically_relative(root)).generic_string();
    const bool has_own_folder = programs.size() == 1 && relative != "." && !relative.empty();
    for (const fs::path& program : programs)
      suites.push_back({has_own_folder ? relative : short_name(program), program});
  }
  if (suites.empty())
    throw Failure(Exit::bad_input, to_utf8(root) + ": no test programs here; is OpenCL-CTS built?");
  return suites;
}

bool is_named(const Suite& suite, const std::string& name) {
  return matches(suite.name, name) || matches(suite.name, name + "/*") || matches(suite.name, "*/" + name) ||
         short_name(suite.program) == name;
}

std::vector<Suite> select_suites(std::vector<Suite> suites, const Words& names) {
  for (const std::string& name : names) {
    if (std::ranges::none_of(suites, [&](const Suite& suite) { return is_named(suite, name); }))
      throw Failure(Exit::bad_input,
                    name + ": no suite of this name is built; --list shows the available tests");
  }
  std::erase_if(suites, [&](const Suite& suite) {
    return !names.empty() &&
           std::ranges::none_of(names, [&](const std::string& name) { return is_named(suite, name); });
  });
  return suites;
}

/// Returns the argument lists with which a full run starts a suite's program, from Khronos's CSV file. Its
/// rows are `[DEVICE_TYPE,] title, program arguments`.
std::set<Words> full_argument_lists(const Suite& suite, const fs::path& root,
                                    const std::string& device_type) {
  const fs::path table = root / "opencl_conformance_tests_full.csv";
  if (!fs::exists(table))
    throw Failure(Exit::bad_input, to_utf8(table) + ": this file is missing, and --mode full needs it");
  std::set<Words> lists;
  for (const std::string& row : split(read_text(table), '\n')) {
    const Words fields = split(row, ',');
    if (row.starts_with('#') || fields.size() < 2) continue;
    if (fields.size() > 2 && fields[0] != "CL_DEVICE_TYPE_" + device_type) continue;
    Words words = split(fields.back(), ' ');
    if (fs::path(words[0]).stem() != suite.program.stem()) continue;
    words.erase(words.begin());
    // These arguments select tests, which this tool does itself.
    std::erase_if(words, [](const std::string& word) { return word == "all" || word.ends_with('*'); });
    lists.insert(words);
  }
  if (lists.empty()) lists.emplace();
  return lists;
}

std::set<Words> quick_argument_lists(const Suite& suite) {
  const std::set<std::string> image_suites = {
      "cl_copy_images", "cl_fill_images",       "cl_get_info",      "cl_read_write_images",
      "image_streams",  "kernel_image_methods", "samplerless_reads"};
  return {image_suites.contains(short_name(suite.program)) ? Words{"small_images"} : Words{}};
}

/// True if the suite has a quick form of this test: `quick_X` replaces both `X` and `full_X`.
bool has_quick_form(const std::string& name, const Words& names) {
  constexpr std::string_view full = "full_";
  const std::string quick_form = "quick_" + name.substr(name.starts_with(full) ? full.size() : 0);
  return std::ranges::find(names, quick_form) != names.end();
}

Words test_names(const Suite& suite, Mode mode) {
  const Words listed = list_tests(suite.program);
  // A program that cannot list its tests runs as one unnamed test, so that its error reaches the report.
  if (listed.empty()) return {""};
  Words names = listed;
  if (mode == Mode::quick)
    std::erase_if(names, [&](const std::string& name) { return has_quick_form(name, listed); });
  return names;
}

bool is_matched(const Test& test, const Words& patterns) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return matches(test.id.name, pattern) || matches(test.id.suite + "/" + test.id.name, pattern);
  });
}

void select_tests(std::vector<Test>& tests, const Selection& selection) {
  for (const std::string& pattern : selection.included) {
    if (std::ranges::none_of(tests, [&](const Test& test) { return is_matched(test, {pattern}); }))
      throw Failure(Exit::bad_input, "--test " + pattern + ": matches no test; --list shows them");
  }
  std::erase_if(tests, [&](const Test& test) {
    return (!selection.included.empty() && !is_matched(test, selection.included)) ||
           is_matched(test, selection.excluded);
  });
  if (tests.empty()) throw Failure(Exit::bad_input, "--exclude: every selected test is excluded");
}

}  // namespace

std::vector<Test> plan_tests(const Conditions& conditions, const Selection& selection) {
  const fs::path inner = conditions.cts_folder / "test_conformance";
  const fs::path root = fs::is_directory(inner) ? inner : conditions.cts_folder;
  std::vector<Test> tests;
  for (const Suite& suite : select_suites(find_suites(root), selection.suites)) {
    const Words names = test_names(suite, conditions.mode);
    for (Words arguments : conditions.mode == Mode::full
                               ? full_argument_lists(suite, root, conditions.device_type)
                               : quick_argument_lists(suite)) {
      arguments.insert(arguments.end(), selection.arguments.begin(), selection.arguments.end());
      for (const std::string& name : names) tests.push_back({{suite.name, name, arguments}, suite.program});
    }
  }
  select_tests(tests, selection);
  std::vector<Test> share;
  for (size_t i = conditions.share.number - 1; i < tests.size(); i += conditions.share.parts)
    share.push_back(tests[i]);
  if (share.empty())
    throw Failure(Exit::bad_input, "--share " + conditions.share.text() + ": only " +
                                       std::to_string(tests.size()) + " tests are selected");
  return share;
}

}  // namespace weft::tool
