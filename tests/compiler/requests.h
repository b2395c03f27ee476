// Runs the compiler inside the test's process.
#pragma once

#include "compiler/server/server.h"
#include "target/capabilities.h"

namespace weft {

/// Throws with the log if the request fails.
inline Reply succeed(const Request& request) {
  Reply reply = answer(request);
  if (reply.outcome != Outcome::success) throw std::runtime_error(reply.log);
  return reply;
}

inline PortableModule executable_of(const std::string& source, const Target& target,
                                    const std::string& options = "") {
  return succeed(CompileRequest{.language = capabilities_of(target).language(),
                                .source = {source},
                                .options = parse_compile_options(options),
                                .link = true})
      .module.value();
}

/// Returns a request to compile the source's first kernel.
inline GenerateRequest request_for(const std::string& source, const Target& target,
                                   const std::string& options = "") {
  const PortableModule module = executable_of(source, target, options);
  return {module.bitcode, module.signature.kernels.front().name, target};
}

}  // namespace weft
