#include "clients/formats/line_plot.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <string_view>

#include "clients/formats/escape.h"

namespace silenced {
namespace {

constexpr double kPlotLeft = 70;
constexpr double kPlotTop = 64;
constexpr double kPlotSide = 420;
constexpr double kPlotWidth = kPlotLeft + kPlotSide + 40;
constexpr double kLegendTop = kPlotTop + kPlotSide + 68;
constexpr double kLegendStep = 20;
// Okabe and Ito's, which colour-blind readers can tell apart.
constexpr std::array<std::string_view, 3> kPlotColours = {"#0072b2", "#d55e00", "#009e73"};

PlotPoint OnPage(PlotPoint point) {
  return {kPlotLeft + kPlotSide * point.x, kPlotTop + kPlotSide * (1 - point.y)};
}

std::string SvgText(PlotPoint at, std::string_view anchor, const std::string& text,
                    std::string_view style = {}) {
  return fmt::format("<text x=\"{:g}\" y=\"{:g}\" text-anchor=\"{}\"{}>{}</text>\n", at.x, at.y,
                     anchor, style, XmlText(text));
}

std::string SvgLine(const std::vector<PlotPoint>& points, std::string_view style) {
  std::string path;
  PlotPoint last{-1, -1};
  for (const PlotPoint& point : points) {
    if (std::hypot(point.x - last.x, point.y - last.y) < 0.5 && &point != &points.back()) continue;
    path += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
    last = point;
  }
  return fmt::format("<polyline points=\"{}\" fill=\"none\" {}/>\n", path, style);
}

std::string SvgAxes(const LinePlot& plot) {
  constexpr int kSteps = 5;
  std::string svg;
  for (int step = 0; step <= kSteps; ++step) {
    const double value = static_cast<double>(step) / kSteps;
    const std::string_view style = step == 0 ? R"(stroke="#444")" : R"(stroke="#e4e4e4")";
    const PlotPoint bottom = OnPage({value, 0});
    const PlotPoint left = OnPage({0, value});
    svg += SvgLine({bottom, OnPage({value, 1})}, style);
    svg += SvgLine({left, OnPage({1, value})}, style);
    svg += SvgText({bottom.x, bottom.y + 19}, "middle", fmt::format("{:.1f}", value));
    svg += SvgText({left.x - 8, left.y + 4}, "end", fmt::format("{:.1f}", value));
  }
  const PlotPoint middle = OnPage({0.5, 0.5});
  svg += SvgText({middle.x, kPlotTop + kPlotSide + 40}, "middle", plot.x_label);
  svg += SvgText({-middle.y, 26}, "middle", plot.y_label, " transform=\"rotate(-90)\"");
  return svg;
}

}  // namespace

std::string PlotSvg(const LinePlot& plot) {
  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:g}\" height=\"{1:g}\" "
      "viewBox=\"0 0 {0:g} {1:g}\" font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n"
      "<title>{2}</title>\n<rect width=\"{0:g}\" height=\"{1:g}\" fill=\"white\"/>\n",
      kPlotWidth, kLegendTop + kLegendStep * static_cast<double>(plot.lines.size()),
      XmlText(plot.title));
  svg += SvgText({kPlotLeft, 28}, "start", plot.title, R"( font-size="17" font-weight="bold")");
  svg += SvgText({kPlotLeft, 48}, "start", plot.subtitle);
  svg += SvgAxes(plot);
  double legend = kLegendTop;
  std::size_t colours = 0;
  for (const PlotLine& line : plot.lines) {
    const std::string style =
        line.guide ? R"(stroke="#888" stroke-dasharray="5 4")"
                   : fmt::format(R"(stroke="{}" stroke-width="2" stroke-linejoin="round")",
                                 kPlotColours[colours++ % kPlotColours.size()]);
    std::vector<PlotPoint> points = line.points;
    for (PlotPoint& point : points) point = OnPage(point);
    svg += SvgLine(points, style);
    svg += SvgLine({{kPlotLeft, legend - 4}, {kPlotLeft + 24, legend - 4}}, style);
    svg += SvgText({kPlotLeft + 32, legend}, "start", line.label);
    legend += kLegendStep;
  }
  return svg + "</svg>\n";
}

}  // namespace silenced
