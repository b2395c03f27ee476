#pragma once

#include <nlohmann/json.hpp>

namespace weft::tool {

using Json = nlohmann::ordered_json;

/// A whole document. Bytes that are not UTF-8, as a path may have, become replacement characters.
inline std::string json_text(const Json& document, int indent = 2) {
  return document.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace weft::tool
