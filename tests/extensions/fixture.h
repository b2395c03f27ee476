#pragma once

#include "../api/fixture.h"

namespace weft::test {

/// An extension function, which is looked up by name at each call. `Signature` is its type in the extension's
/// specification.
template <class Signature>
struct Offered;

template <class Result, class... Parameters>
struct Offered<Result(Parameters...)> {
  const char* name;

  Result operator()(Parameters... arguments) const {
    void* address = clGetExtensionFunctionAddressForPlatform(weft_platform(), name);
    if (address == nullptr)
      throw std::runtime_error(std::string("the platform has no extension function ") + name);
    return reinterpret_cast<Result(CL_API_CALL*)(Parameters...)>(address)(arguments...);
  }
};

inline constexpr const char* version_3 = "-cl-std=CL3.0";

}  // namespace weft::test
