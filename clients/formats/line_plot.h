// Curves on the unit square, as SVG.
#pragma once

#include <string>
#include <vector>

namespace silenced {

struct PlotPoint {
  double x = 0;
  double y = 0;
};

struct PlotLine {
  std::string label;
  std::vector<PlotPoint> points;
  // Grey and dashed: what the others are held against.
  bool guide = false;
};

struct LinePlot {
  std::string title;
  std::string subtitle;
  std::string x_label;
  std::string y_label;
  std::vector<PlotLine> lines;
};

// Points too close to tell apart are left out, so the size is bounded.
std::string PlotSvg(const LinePlot& plot);

}  // namespace silenced
