// The parts of the JSON report that the journal shares. docs/tool.md describes the format.
#pragma once

#include "conformance/report.h"
#include "json.h"

namespace weft::tool {

Json json_of(const Conditions& conditions);
Json json_of(const TestResult& result);
/// The inverse of json_of. Returns nothing if a field is missing or invalid.
std::optional<TestResult> result_from(const Json& json);

/// Serialises a document on one line, without a newline.
std::string line_of(const Json& json);

}  // namespace weft::tool
