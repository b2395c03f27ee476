// The JUnit XML report, for CI servers. A failed test is a <failure>, and one that crashed or exceeded a
// limit is an <error>.
#include <iomanip>
#include <sstream>

#include "conformance/report.h"

namespace weft::tool {
namespace {

/// Formats an escaped XML attribute, as in ` name="a &amp; b"`.
std::string attribute(const std::string& name, const std::string& value) {
  std::string text = " " + name + "=\"";
  for (const char character : printable(value)) {
    switch (character) {
      case '&': text += "&amp;"; break;
      case '<': text += "&lt;"; break;
      case '>': text += "&gt;"; break;
      case '"': text += "&quot;"; break;
      default: text += character;
    }
  }
  return text + '"';
}

std::string time_attribute(double seconds) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(3) << seconds;
  return attribute("time", text.str());
}

std::string attributes_of(const Totals& totals) {
  return attribute("tests", std::to_string(totals.tests())) +
         attribute("failures", std::to_string(totals.of(Outcome::fail))) +
         attribute("errors", std::to_string(totals.failures() - totals.of(Outcome::fail))) +
         attribute("skipped", std::to_string(totals.of(Outcome::skip))) + time_attribute(totals.seconds());
}

void print_test(const TestResult& result, std::ostream& out) {
  out << "    <testcase" << attribute("classname", result.id.suite)
      << attribute("name", label_in_suite(result.id)) << time_attribute(result.seconds) << '>';
  if (result.outcome == Outcome::skip) out << "<skipped" << attribute("message", result.reason) << "/>";
  if (is_failure(result.outcome)) {
    out << (result.outcome == Outcome::fail ? "<failure" : "<error")
        << attribute("type", name_of(result.outcome)) << attribute("message", result.reason) << "/>";
  }
  out << "</testcase>\n";
}

}  // namespace

std::string junit_report(const Report& report) {
  std::ostringstream out;
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      << "<testsuites" << attribute("name", report.conditions.device_name) << attributes_of(report.totals)
      << ">\n";
  for (const auto& [suite, totals] : report.suites) {
    out << "  <testsuite" << attribute("name", suite) << attributes_of(totals) << ">\n";
    for (const TestResult& result : report.results) {
      if (result.id.suite == suite) print_test(result, out);
    }
    out << "  </testsuite>\n";
  }
  out << "</testsuites>\n";
  return out.str();
}

}  // namespace weft::tool
