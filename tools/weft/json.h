#pragma once

#include <nlohmann/json.hpp>

namespace weft::tool {

using Json = nlohmann::ordered_json;

/// Serialises a document, with a final newline. Invalid UTF-8, as a path may contain, becomes U+FFFD.
inline std::string json_text(const Json& document, int indent = 2) {
  return document.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace weft::tool
