// Who may see what.
#pragma once

#include <cstdint>
#include <string>

#include "clients/dashboard/http.h"

namespace silenced::dashboard {

// 48 hexadecimal digits.
std::string RandomSecret();

// Browsers send a host's cookies to all of its ports, and so to other users' servers. The cookie
// is therefore a secret of its own, and opens no network: for that the page shows the token,
// which it keeps in storage that belongs to this port alone.
enum class Pass { kForeign, kNone, kCookie, kToken };

class Gate {
 public:
  Gate(std::string token, std::uint16_t port);

  // kForeign for another site's Host or Origin, whatever else the request holds.
  Pass Check(const HttpRequest& request) const;

  // The value of a Set-Cookie header.
  std::string Cookie() const;

 private:
  std::string token_;
  std::string cookie_name_;
  std::string cookie_ = RandomSecret();
};

}  // namespace silenced::dashboard
