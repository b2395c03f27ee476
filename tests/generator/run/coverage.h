// Counts the compiler's optional transformations that a run reaches, from the driver's log.
#pragma once

#include <map>
#include <string>

namespace weft::generator {

class Coverage {
 public:
  /// Takes the output of one kernel's check, whose results were right.
  void add(const std::string& output, bool should_be_vectorized);
  void print() const;
  /// Whether a run of so many kernels reached all that it should have. Prints what it did not reach.
  bool is_enough() const;

 private:
  int kernels_ = 0;
  int candidates_ = 0;  ///< The kernels that should be vectorised,
  int vectorized_ = 0;  ///< and those of them that were, in every variant.
  std::map<std::string, int> kernels_with_;
};

}  // namespace weft::generator
