#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>

#include "core/resampling/correlations.h"
#include "core/resampling/expression.h"

namespace silenced {

// The tables that a bootstrap draws from: number 0 is the real one, and each other a shuffle of it.
// Each is made once for all its resamples, and kept only while they run. Thread-safe.
class BootstrapTables {
 public:
  struct Table {
    std::once_flag made;
    std::shared_ptr<const Expression> values;
    std::unique_ptr<const Correlations> correlations;
  };

  // Reserves from the run the memory for `open` tables in use at once.
  BootstrapTables(const Problem& problem, const Design& design, std::size_t open, Run& run);

  std::shared_ptr<const Table> Get(std::size_t number);

 private:
  void Make(std::size_t number, Table& table) const;

  const Problem& problem_;
  const Design& design_;
  Run& run_;
  std::shared_ptr<const Expression> real_;
  std::mutex mutex_;
  std::map<std::size_t, std::weak_ptr<Table>> tables_;
  std::array<std::shared_ptr<Table>, 2> newest_;
};

}  // namespace silenced
