#include "protocol/checks.h"

#include <set>

#include "support/text.h"

namespace weft {

std::string Fault::identity() const {
  std::set<std::string> places;
  for (const Party& party : parties) places.insert(concat(party.file, ":", party.line));
  std::string text = concat(static_cast<int>(kind), " ", program, " ", kernel, " ", object);
  for (const std::string& place : places) text += " " + place;
  return text;
}

}  // namespace weft
