#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "daemon/net/quota.h"

namespace silenced {

// Back-pressure: it bounds what each client and project, and all together, may have waiting for an
// answer. Each function returns what to hold until then, or throws a retryable refusal.
class Throttle {
 public:
  using Ticket = std::vector<Quota::Hold>;

  // `bytes` is the memory that the request takes.
  Ticket ForChange(const std::string& client, const std::string& project, std::size_t bytes);
  // A query takes a thread's time; a wait takes only a little memory.
  Ticket ForQuery(const std::string& client);
  Ticket ForWait(const std::string& client);

 private:
  static constexpr std::size_t kMebibyte = 1 << 20;

  Quota clients_bytes_{32 * kMebibyte, 128 * kMebibyte};
  Quota projects_bytes_{64 * kMebibyte, 128 * kMebibyte};
  Quota queries_{16, 128};
  Quota waits_{1024, 32'768};
};

}  // namespace silenced
