#include "core/matrix/threads.h"

#include <cblas.h>
#include <fmt/core.h>
#include <omp.h>
#include <tbb/global_control.h>

#include <optional>

#include "core/data/parallel.h"
#include "core/matrix/kernels.h"

namespace silenced {

void SetThreads(int threads) {
  if (threads <= 0) return;
  static std::optional<tbb::global_control> limit;
  limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
}

void KeepBlasSerial() { omp_set_num_threads(1); }

std::string DescribeNumerics() {
  return fmt::format("{} threads, {} vectors, {}", ThreadCount(), KernelTarget(),
                     openblas_get_config());
}

}  // namespace silenced
