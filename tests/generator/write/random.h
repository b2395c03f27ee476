#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace weft::generator {

/// Random choices that are the same for a seed with every C++ library, unlike the standard distributions.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  int between(int low, int high) { return low + static_cast<int>(bits() % (high - low + 1)); }
  bool percent(int chance) { return between(0, 99) < chance; }

  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[bits() % items.size()];
  }
  template <class T>
  const T& pick(const std::vector<T>& items) {
    return items[bits() % items.size()];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace weft::generator
