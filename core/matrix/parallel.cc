#include "core/matrix/parallel.h"

#include <cblas.h>
#include <fmt/core.h>
#include <omp.h>

#include <exception>

#include "core/matrix/kernels.h"

namespace silenced {

void ParallelFor(std::size_t count, std::size_t work,
                 const std::function<void(std::size_t)>& body) {
  constexpr std::size_t kWorthThreads = 200'000;
  if (work < kWorthThreads || count < 2) {
    for (std::size_t i = 0; i < count; ++i) body(i);
    return;
  }
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic)
  for (std::size_t i = 0; i < count; ++i) {
    try {
      body(i);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void SetThreads(int threads) {
  if (threads <= 0) return;
  omp_set_num_threads(threads);
  openblas_set_num_threads(threads);
}

std::string DescribeNumerics() {
  const std::string_view kernels = openblas_get_corename();
  return fmt::format("{} threads, {} vectors, {}{}", omp_get_max_threads(), KernelTarget(),
                     openblas_get_config(),
                     kernels == "Prescott" ? "; if this processor has AVX2, setting "
                                             "OPENBLAS_CORETYPE=Haswell speeds up cold solves"
                                           : "");
}

}  // namespace silenced
