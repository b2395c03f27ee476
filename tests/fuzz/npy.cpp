// Fuzzes the tool's reader of .npy files.
#include <stdexcept>

#include "fuzzer.h"
#include "run/array.h"

namespace weft::fuzz {

void try_input(ByteView input) {
  tool::Array array;
  try {
    array = tool::read_npy(text_of(input));
    array.converted_to({'f', 4}).converted_to({'i', 2});
  } catch (const std::invalid_argument&) {
    if (array.shape.empty()) return;
  }
  const tool::Array again = tool::read_npy(tool::write_npy(array));
  insist(again.type == array.type && again.shape == array.shape && again.bytes == array.bytes,
         "an array can be saved");
}

}  // namespace weft::fuzz
