#pragma once

#include <tuple>

/// Lists a struct's members once, in order, so that protocol/wire.h can serialise it.
#define WEFT_FIELDS(...)                          \
  auto fields() { return std::tie(__VA_ARGS__); } \
  auto fields() const { return std::tie(__VA_ARGS__); }
