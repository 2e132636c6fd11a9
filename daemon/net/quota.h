#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace silenced {

// Shares an amount, such as queued bytes, among owners so that none can take it all. Thread-safe.
class Quota {
 public:
  // Gives its part back when the last copy goes, even if the quota is gone by then.
  using Hold = std::shared_ptr<void>;

  Quota(std::size_t each, std::size_t total) : each_(each), total_(total) {}

  // Whether the owner may take `amount` more. One who holds nothing may take any amount while the
  // total is not reached, and a small one for a good while after.
  bool Allows(const std::string& owner, std::size_t amount) const;
  Hold Take(const std::string& owner, std::size_t amount);

 private:
  struct Tally {
    std::mutex mutex;
    std::map<std::string, std::size_t> held;
    std::size_t sum = 0;
  };

  std::size_t each_;
  std::size_t total_;
  std::shared_ptr<Tally> tally_ = std::make_shared<Tally>();
};

}  // namespace silenced
