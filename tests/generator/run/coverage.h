// Counts how many kernels exercised each of the compiler's optional transformations, by parsing the driver's
// log.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace weft::generator {

class Coverage {
 public:
  /// Records the log output of one kernel that passed.
  void add(uint64_t seed, const std::string& output, bool should_be_vectorized);
  void print() const;
  /// True if the run exercised every transformation expected for its number of kernels. Prints the missing
  /// ones.
  bool is_enough() const;

 private:
  int kernels_ = 0;
  int candidates_ = 0;                  ///< The number of kernels that should be vectorised.
  std::vector<uint64_t> scalar_seeds_;  ///< Those of the candidates that were not vectorised.  ///< The
                                        ///< number of candidates whose variants were all vectorised.
  std::map<std::string, int> kernels_with_;
};

}  // namespace weft::generator
