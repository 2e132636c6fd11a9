// The page's files, which are built into the program.
#pragma once

#include <optional>
#include <string_view>

#include "clients/dashboard/http.h"

namespace silenced::dashboard {

std::optional<HttpResponse> FindAsset(std::string_view path);

}  // namespace silenced::dashboard
