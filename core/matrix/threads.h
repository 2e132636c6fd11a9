#pragma once

#include <string>

namespace silenced {

// Sets how many threads loops and the calling thread's BLAS use. Zero keeps the default.
void SetThreads(int threads);

// While it lives, this thread's BLAS calls start no others. For small problems, where the spinning
// of BLAS's idle threads would cost more than they save.
class SerialBlas {
 public:
  SerialBlas();
  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;
  ~SerialBlas();

 private:
  int threads_;
};

// The threads, vector instructions and BLAS kernels in use, for the log.
std::string DescribeNumerics();

}  // namespace silenced
