#include "core/resampling/tables.h"

#include <limits>
#include <numeric>
#include <utility>

#include "core/data/parallel.h"

namespace silenced {

BootstrapTables::BootstrapTables(const Problem& problem, const Design& design, std::size_t open,
                                 Run& run)
    : problem_(problem), design_(design), run_(run) {
  // In halves: the real values; each table's values, its floats and what they are made from; and
  // each thread's floats.
  run.Reserve((2 + 5 * open + ThreadCount()) * Expression::Bytes(problem) / 2,
              "shuffling the experiments");
  real_ = std::make_shared<Expression>(problem);
}

std::shared_ptr<const BootstrapTables::Table> BootstrapTables::Get(std::size_t number) {
  std::unique_lock lock(mutex_);
  std::shared_ptr<Table> table = tables_[number].lock();
  if (!table) {
    tables_[number] = table = std::make_shared<Table>();
    newest_[0] = std::exchange(newest_[1], table);
  }
  lock.unlock();
  std::call_once(table->made, [&] { Make(number, *table); });
  return table;
}

void BootstrapTables::Make(std::size_t number, Table& table) const {
  table.values = real_;
  if (number > 0) {
    auto shuffled = std::make_shared<Expression>(*real_);
    shuffled->Shuffle(design_, {run_.seed(), DrawnFor::kShuffle, number - 1});
    table.values = std::move(shuffled);
  }
  ExperimentRows all(problem_.experiments());
  std::iota(all.begin(), all.end(), 0);
  MemoryBudget reserved_already(std::numeric_limits<std::size_t>::max());
  const RunOptions none;
  Run scratch({}, none, reserved_already, run_.edges());
  table.correlations = std::make_unique<Correlations>(
      Standardised(table.values->Select(all), scratch), problem_.genes());
}

}  // namespace silenced
