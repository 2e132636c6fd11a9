#include "core/matrix/cholesky.h"

#include <complex>

#include "core/data/error.h"
#include "core/matrix/threads.h"

// In C++'s terms, since it would otherwise bring in <complex.h> and its macro I.
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapack.h>

namespace silenced {

void InvertLower(double* matrix, std::size_t order) {
  if (order == 1 && *matrix > 0) {
    *matrix = 1 / *matrix;
    return;
  }
  KeepBlasSerial();
  const auto size = static_cast<lapack_int>(order);
  lapack_int status = 0;
  LAPACK_dpotrf("L", &size, matrix, &size, &status);
  if (status == 0) LAPACK_dpotri("L", &size, matrix, &size, &status);
  if (status != 0) throw Error(ErrorCode::kInternal, "a matrix is not positive definite");
}

bool InvertCholeskyFactor(double* matrix, std::size_t order) {
  KeepBlasSerial();
  const auto size = static_cast<lapack_int>(order);
  lapack_int status = 0;
  LAPACK_dpotrf("L", &size, matrix, &size, &status);
  if (status == 0) LAPACK_dtrtri("L", "N", &size, matrix, &size, &status);
  return status == 0;
}

}  // namespace silenced
