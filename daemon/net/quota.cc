#include "daemon/net/quota.h"

namespace silenced {

bool Quota::Allows(const std::string& owner, std::size_t amount) const {
  const std::lock_guard lock(tally_->mutex);
  const auto found = tally_->held.find(owner);
  if (found != tally_->held.end()) return found->second + amount <= each_ && tally_->sum < total_;
  return tally_->sum < (amount <= total_ / 128 ? 2 * total_ : total_);
}

Quota::Hold Quota::Take(const std::string& owner, std::size_t amount) {
  if (amount == 0) return nullptr;
  {
    const std::lock_guard lock(tally_->mutex);
    tally_->held[owner] += amount;
    tally_->sum += amount;
  }
  return {nullptr, [tally = tally_, owner, amount](void*) {
            const std::lock_guard lock(tally->mutex);
            tally->sum -= amount;
            if ((tally->held[owner] -= amount) == 0) tally->held.erase(owner);
          }};
}

}  // namespace silenced
