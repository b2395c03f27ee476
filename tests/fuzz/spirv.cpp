// Fuzzes SPIR-V modules, up to a linked program.
#include <cstring>
#include <random>

#include "compiler/server/server.h"
#include "fuzzer.h"
#include "target/capabilities.h"

namespace weft::fuzz {

void try_input(ByteView input) {
  const Reply reply = answer(SpirvRequest{.language = capabilities_of({}).language(),
                                          .module = {input.begin(), input.end()},
                                          .result = ModuleKind::executable});
  insist(reply.module || !reply.log.empty(), "a refusal has a reason");
  insist(!reply.log.ends_with("Please report it.\n"), reply.log.c_str());
}

}  // namespace weft::fuzz

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

/// Almost no random change of bytes passes the validator, but copying one word over another often does.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  const size_t words = size / sizeof(uint32_t);
  if (words == 0 || random() % 4 == 0) return LLVMFuzzerMutate(data, size, most);
  const auto any_word = [&] { return data + random() % words * sizeof(uint32_t); };
  // Sometimes copy only half a word, which is an opcode or a small number.
  std::memmove(any_word(), any_word(), random() % 2 == 0 ? sizeof(uint32_t) : sizeof(uint16_t));
  return size;
}
// NOLINTEND(readability-identifier-naming)
