#pragma once

#include "daemon/store/engine.h"

namespace silenced {

// The database of results and checkpoints. No trouble with it keeps the daemon from starting or
// from storing experiments, and if it is damaged it begins again, empty.
class DerivedEngine final : public Engine {
 public:
  // The indices of its families.
  static constexpr std::size_t kResults = 0;
  static constexpr std::size_t kCheckpoints = 1;

  // `data` is the data folder.
  DerivedEngine(rocksdb::Env& env, const std::filesystem::path& data, Access access);

  // Grows whenever writes may have been lost.
  std::uint64_t openings() const { return openings_; }

 private:
  void Reopen() override;
  rocksdb::Status OpenFamilies(bool writable);

  const Access access_;
  std::atomic<std::uint64_t> openings_ = 0;
};

}  // namespace silenced
