// Counts how many kernels exercised each of the compiler's optional transformations, by parsing the driver's
// log.
#pragma once

#include <map>
#include <string>

namespace weft::generator {

class Coverage {
 public:
  /// Records the log output of one kernel that passed.
  void add(const std::string& output, bool should_be_vectorized);
  void print() const;
  /// True if the run exercised every transformation expected for its number of kernels. Prints the missing
  /// ones.
  bool is_enough() const;

 private:
  int kernels_ = 0;
  int candidates_ = 0;  ///< The number of kernels that should be vectorised.
  int vectorized_ = 0;  ///< The number of candidates whose variants were all vectorised.
  std::map<std::string, int> kernels_with_;
};

}  // namespace weft::generator
