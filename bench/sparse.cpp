// Prints the GFLOPS of ViennaCL's sparse matrix-vector product in four formats, on the first OpenCL device.
#define VIENNACL_WITH_OPENCL
#define CL_TARGET_OPENCL_VERSION 120
#include <viennacl/compressed_matrix.hpp>
#include <viennacl/coordinate_matrix.hpp>
#include <viennacl/ell_matrix.hpp>
#include <viennacl/hyb_matrix.hpp>
#include <viennacl/linalg/prod.hpp>

#include <cstdio>
#include <map>
#include <random>

#include "best_time.h"

namespace {

using Rows = std::vector<std::map<unsigned, double>>;

constexpr unsigned size = 200'000;

/// Returns a banded matrix with 3 to 12 entries in each row.
Rows random_rows() {
  std::mt19937 random(1);
  Rows rows(size);
  for (unsigned row = 0; row < size; ++row) {
    rows[row][row] = 4;
    for (unsigned count = 2 + random() % 10; count > 0; --count)
      rows[row][(row + random() % 800) % size] = -0.25;
  }
  return rows;
}

template <class Matrix>
void measure(const char* name, const Rows& rows) {
  Matrix matrix;
  viennacl::copy(viennacl::tools::const_sparse_matrix_adapter<double>(rows, size, size), matrix);
  const viennacl::vector<double> x = viennacl::scalar_vector<double>(size, 1);
  viennacl::vector<double> y(size);
  const double seconds = best_time([&] {
    y = viennacl::linalg::prod(matrix, x);
    viennacl::backend::finish();
  });

  std::vector<double> got(size);
  viennacl::copy(y, got);
  double entries = 0;
  for (unsigned row = 0; row < size; ++row) {
    double sum = 0;  // Exact in any order, since every entry is a multiple of 0.25.
    for (const auto& [column, value] : rows[row]) sum += value;
    if (got[row] != sum) throw std::runtime_error(std::string(name) + " gave a wrong product");
    entries += static_cast<double>(rows[row].size());
  }
  std::printf("%s %g\n", name, 2 * entries / seconds / 1e9);
}

}  // namespace

int main() try {
  const Rows rows = random_rows();
  measure<viennacl::compressed_matrix<double>>("csr", rows);
  measure<viennacl::coordinate_matrix<double>>("coo", rows);
  measure<viennacl::ell_matrix<double>>("ell", rows);
  measure<viennacl::hyb_matrix<double>>("hyb", rows);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
