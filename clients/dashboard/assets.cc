#include "clients/dashboard/assets.h"

// The linker names these after the files that it embeds.
extern "C" const char _binary_index_html_start[], _binary_index_html_end[];
extern "C" const char _binary_icon_svg_start[], _binary_icon_svg_end[];
extern "C" const char _binary_dist_main_js_start[], _binary_dist_main_js_end[];
extern "C" const char _binary_dist_main_css_start[], _binary_dist_main_css_end[];

namespace silenced::dashboard {

std::optional<HttpResponse> FindAsset(std::string_view path) {
  const auto asset = [](const char* start, const char* end, std::string_view type) {
    return HttpResponse{.body = std::string(start, end), .type = type};
  };
  if (path == "/") {
    return asset(_binary_index_html_start, _binary_index_html_end, "text/html; charset=utf-8");
  }
  if (path == "/main.js") {
    return asset(_binary_dist_main_js_start, _binary_dist_main_js_end, "text/javascript");
  }
  if (path == "/main.css") {
    return asset(_binary_dist_main_css_start, _binary_dist_main_css_end, "text/css");
  }
  if (path == "/icon.svg") {
    return asset(_binary_icon_svg_start, _binary_icon_svg_end, "image/svg+xml");
  }
  return std::nullopt;
}

}  // namespace silenced::dashboard
