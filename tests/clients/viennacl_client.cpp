// Solves a Poisson problem with each of ViennaCL's solvers, preconditioners and matrix formats, and checks
// the residual on the host.
#define CL_TARGET_OPENCL_VERSION 120
#define VIENNACL_WITH_OPENCL
#include <viennacl/compressed_matrix.hpp>
#include <viennacl/coordinate_matrix.hpp>
#include <viennacl/ell_matrix.hpp>
#include <viennacl/hyb_matrix.hpp>
#include <viennacl/linalg/amg.hpp>
#include <viennacl/linalg/bicgstab.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/gmres.hpp>
#include <viennacl/linalg/ilu.hpp>
#include <viennacl/linalg/jacobi_precond.hpp>
#include <viennacl/linalg/lu.hpp>
#include <viennacl/linalg/row_scaling.hpp>
#include <viennacl/sliced_ell_matrix.hpp>

#include <iostream>
#include <map>
#include <vector>

namespace {

namespace la = viennacl::linalg;
using Rows = std::vector<std::map<unsigned, double>>;
using Vector = viennacl::vector<double>;
using Csr = viennacl::compressed_matrix<double>;

constexpr unsigned side = 23, unknowns = side * side;

Rows poisson() {
  Rows rows(unknowns);
  for (unsigned i = 0; i < unknowns; ++i) {
    rows[i][i] = 4.1;
    if (i % side > 0) rows[i][i - 1] = rows[i - 1][i] = -1;
    if (i >= side) rows[i][i - side] = rows[i - side][i] = -1;
  }
  return rows;
}

Vector ones() { return viennacl::scalar_vector<double>(unknowns, 1); }

void report(const std::string& name, const Vector& solution) {
  std::vector<double> x(unknowns);
  viennacl::copy(solution, x);
  bool is_right = true;
  for (const auto& row : poisson()) {
    double sum = 0;
    for (const auto& [column, value] : row) sum += value * x[column];
    is_right &= std::abs(sum - 1) < 1e-5;
  }
  std::cout << (is_right ? "passed " : "failed ") << name << std::endl;
}

template <class Matrix, class... Preconditioner>
void solve(const std::string& name, const Matrix& matrix, const Preconditioner&... preconditioner) {
  report("CG " + name, la::solve(matrix, ones(), la::cg_tag(1e-10), preconditioner...));
  report("BiCGStab " + name, la::solve(matrix, ones(), la::bicgstab_tag(1e-10), preconditioner...));
  report("GMRES " + name, la::solve(matrix, ones(), la::gmres_tag(1e-10), preconditioner...));
}

template <class Matrix>
void solve_as(const std::string& name) {
  Matrix matrix;
  viennacl::copy(poisson(), matrix);
  solve(name, matrix);
}

void solve_dense() {
  std::vector<std::vector<double>> full(unknowns, std::vector<double>(unknowns));
  const Rows rows = poisson();
  for (unsigned i = 0; i < unknowns; ++i)
    for (const auto& [column, value] : rows[i]) full[i][column] = value;
  viennacl::matrix<double> matrix(unknowns, unknowns);
  viennacl::copy(full, matrix);
  Vector x = ones();
  la::lu_factorize(matrix);
  la::lu_substitute(matrix, x);
  report("dense LU", x);
}

}  // namespace

int main() {
  Csr csr;
  viennacl::copy(poisson(), csr);
  solve("CSR", csr);
  solve_as<viennacl::coordinate_matrix<double>>("COO");
  solve_as<viennacl::ell_matrix<double>>("ELL");
  solve_as<viennacl::sliced_ell_matrix<double>>("sliced ELL");
  solve_as<viennacl::hyb_matrix<double>>("hybrid");
  solve("with Jacobi", csr, la::jacobi_precond<Csr>(csr, {}));
  solve("with row scaling", csr, la::row_scaling<Csr>(csr, {}));
  solve("with ILU0", csr, la::ilu0_precond<Csr>(csr, la::ilu0_tag(/*with_level_scheduling=*/true)));
  solve("with block ILU", csr, la::block_ilu_precond<Csr, la::ilu0_tag>(csr, {}));
  solve("with Chow and Patel's ICC", csr, la::chow_patel_icc_precond<Csr>(csr, {}));
  la::amg_precond<Csr> multigrid(csr, {});
  multigrid.setup();
  solve("with AMG", csr, multigrid);
  solve_dense();
}
