#include "daemon/net/throttle.h"

#include "core/data/error.h"

namespace silenced {
namespace {

Quota::Hold TakeOrRefuse(Quota& quota, const std::string& owner, std::size_t amount,
                         const char* activity) {
  if (quota.Allows(owner, amount)) return quota.Take(owner, amount);
  throw Error(ErrorCode::kUnavailable, std::string("the daemon is busy ") + activity);
}

}  // namespace

Throttle::Ticket Throttle::ForChange(const std::string& client, const std::string& project,
                                     std::size_t bytes) {
  const char* activity = "storing other requests";
  // A small request is not turned away for what its project's other clients have sent.
  if (bytes <= kMebibyte / 4) return {TakeOrRefuse(clients_bytes_, client, bytes, activity)};
  const Quota::Hold of_project = TakeOrRefuse(projects_bytes_, project, bytes, activity);
  return {of_project, TakeOrRefuse(clients_bytes_, client, bytes, activity)};
}

Throttle::Ticket Throttle::ForQuery(const std::string& client) {
  return {TakeOrRefuse(queries_, client, 1, "with other queries")};
}

Throttle::Ticket Throttle::ForWait(const std::string& client) {
  return {TakeOrRefuse(waits_, client, 1, "with others who wait")};
}

}  // namespace silenced
