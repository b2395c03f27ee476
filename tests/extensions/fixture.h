#pragma once

#include "../api/fixture.h"

namespace weft::test {

/// One of an extension's functions, with the type that its specification gives.
template <class Signature>
struct Offered;

template <class Result, class... Parameters>
struct Offered<Result(Parameters...)> {
  const char* name;

  Result operator()(Parameters... arguments) const {
    void* address = clGetExtensionFunctionAddressForPlatform(weft_platform(), name);
    if (address == nullptr) throw std::runtime_error(std::string("the platform has no ") + name);
    return reinterpret_cast<Result(CL_API_CALL*)(Parameters...)>(address)(arguments...);
  }
};

inline constexpr const char* version_3 = "-cl-std=CL3.0";

}  // namespace weft::test
