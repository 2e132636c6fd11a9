#pragma once

#include <string>

namespace silenced {

// Sets how many threads loops use. Zero keeps the default.
void SetThreads(int threads);

// Call it on each thread before BLAS or LAPACK. Their own threads round differently at each count,
// and spin while they wait: on a busy machine they made a small solve ten times as slow.
void KeepBlasSerial();

// The threads, vector instructions and BLAS kernels in use, for the log.
std::string DescribeNumerics();

}  // namespace silenced
