#include "core/matrix/threads.h"

#include <cblas.h>
#include <fmt/core.h>
#include <omp.h>
#include <tbb/global_control.h>

#include <optional>

#include "core/matrix/kernels.h"

namespace silenced {

void SetThreads(int threads) {
  if (threads <= 0) return;
  static std::optional<tbb::global_control> limit;
  limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
  omp_set_num_threads(threads);
}

SerialBlas::SerialBlas() : threads_(omp_get_max_threads()) { omp_set_num_threads(1); }

SerialBlas::~SerialBlas() { omp_set_num_threads(threads_); }

std::string DescribeNumerics() {
  const std::string_view kernels = openblas_get_corename();
  return fmt::format("{} threads, {} vectors, {}{}", omp_get_max_threads(), KernelTarget(),
                     openblas_get_config(),
                     kernels == "Prescott" ? "; if this processor has AVX2, setting "
                                             "OPENBLAS_CORETYPE=Haswell speeds up cold solves"
                                           : "");
}

}  // namespace silenced
