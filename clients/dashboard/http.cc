#include "clients/dashboard/http.h"

#include <algorithm>

namespace silenced::dashboard {
namespace {

// The value of `name` in a list such as "a=1&b=2".
std::string_view ValueIn(std::string_view list, char separator, std::string_view name) {
  while (!list.empty()) {
    std::string_view item = list.substr(0, list.find(separator));
    list.remove_prefix(std::min(list.size(), item.size() + 1));
    if (item.starts_with(' ')) item.remove_prefix(1);
    if (item.find('=') == name.size() && item.starts_with(name)) {
      return item.substr(name.size() + 1);
    }
  }
  return {};
}

}  // namespace

std::string_view HttpRequest::Parameter(std::string_view name) const {
  return ValueIn(std::string_view(target).substr(std::min(target.size(), path().size() + 1)), '&',
                 name);
}

std::string_view HttpRequest::Cookie(std::string_view name) const {
  return ValueIn(cookies, ';', name);
}

}  // namespace silenced::dashboard
