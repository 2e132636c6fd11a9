#include "clients/dashboard/gate.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

namespace silenced::dashboard {
namespace {

// Takes as long wherever the two differ.
bool SameSecret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  volatile int difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference = difference | (given[i] ^ secret[i]);
  return difference == 0;
}

// With any port, since a tunnel may change it.
bool IsLoopback(std::string_view host) {
  const std::size_t end = host.find_last_not_of("0123456789");
  if (end != std::string_view::npos && host[end] == ':') host = host.substr(0, end);
  return host == "127.0.0.1" || host == "localhost" || host == "[::1]";
}

}  // namespace

std::string RandomSecret() {
  std::array<std::uint64_t, 3> words{};
  if (getentropy(words.data(), sizeof words) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot draw a token");
  }
  return fmt::format("{:016x}{:016x}{:016x}", words[0], words[1], words[2]);
}

Gate::Gate(std::string token, std::uint16_t port)
    : token_(std::move(token)), cookie_name_(fmt::format("silence-{}", port)) {}

Pass Gate::Check(const HttpRequest& request) const {
  if (!IsLoopback(request.host)) return Pass::kForeign;
  if (!request.origin.empty() && request.origin != "http://" + request.host) return Pass::kForeign;
  if (SameSecret(request.Parameter("token"), token_) ||
      SameSecret(request.authorization, "Bearer " + token_)) {
    return Pass::kToken;
  }
  return SameSecret(request.Cookie(cookie_name_), cookie_) ? Pass::kCookie : Pass::kNone;
}

std::string Gate::Cookie() const {
  return fmt::format("{}={}; Path=/; HttpOnly; SameSite=Strict", cookie_name_, cookie_);
}

}  // namespace silenced::dashboard
