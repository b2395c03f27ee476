// Fuzzes build options, up to the point where Clang has accepted them.
#include "protocol/options.h"

#include "compiler/server/server.h"
#include "fuzzer.h"
#include "target/capabilities.h"

namespace weft::fuzz {

void try_input(ByteView input) {
  std::optional<BuildOptions> options;
  for (const auto parse : {parse_link_options, parse_compile_options}) {
    try {
      options = parse(text_of(input));
    } catch (const InvalidOptions& error) {
      insist(*error.what() != '\0', "a refusal has a reason");
      options.reset();
    }
  }
  if (!options) return;
  const Reply reply = answer(CompileRequest{.language = capabilities_of({}).language(),
                                            .source = {"kernel void k(global int* x) { *x = 1; }"},
                                            .options = *options,
                                            .link = true});
  insist(reply.module || !reply.log.empty(), "a refusal has a reason");
  insist(!reply.log.ends_with("Please report it.\n"), "no option is blamed on Weft");
}

}  // namespace weft::fuzz
