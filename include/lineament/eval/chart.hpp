// Line charts as inline SVG.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/core/text.hpp>
#include <lineament/eval/summary.hpp>

namespace lineament::detail {

/// Text that stays text in HTML or SVG, inside an attribute too.
inline std::string escaped(std::string_view words) {
  std::string result;
  for (const char c : printable(words))
    result += std::string_view("<>&\"'").find(c) == std::string_view::npos ? std::string(1, c)
                                                                           : text("&#", int{c}, ';');
  return result;
}

struct Axis {
  std::string title;
  std::vector<double> ticks;  // rising, from one end to the other
  bool logarithmic = false;

  /// About five round steps that cover the range.
  static Axis covering(std::string title, double low, double high) {
    const double range = std::max(high - low, 1e-6 * (1 + std::abs(high)));
    const double decade = std::pow(10, std::floor(std::log10(range / 4)));
    const double step = decade * (range / decade > 20 ? 5 : range / decade > 8 ? 2 : 1);
    Axis axis{std::move(title), {}};
    for (double k = std::floor(low / step); axis.ticks.size() < 2 || axis.ticks.back() < high - step / 1000;
         k += 1)
      axis.ticks.push_back(k * step + 0.0);
    return axis;
  }

  /// The powers of ten that cover a range above 0.
  static Axis decades(std::string title, double low, double high) {
    Axis axis{std::move(title), {}, true};
    for (double k = std::floor(std::log10(low) + 1e-9);
         axis.ticks.size() < 2 || axis.ticks.back() < high * 0.999; k += 1)
      axis.ticks.push_back(std::pow(10, k));
    return axis;
  }

  /// From 0 to 1. What lies outside is drawn at the end.
  [[nodiscard]] double place(double value) const {
    const auto scaled = [&](double v) { return logarithmic ? std::log(v) : v; };
    return (scaled(std::clamp(value, ticks.front(), ticks.back())) - scaled(ticks.front())) /
           (scaled(ticks.back()) - scaled(ticks.front()));
  }
};

struct Line {
  std::string name;
  std::vector<std::pair<double, double>> points;
};

/// Okabe and Ito's colours, and then the same with dashes.
inline std::string stroke_of(std::size_t line) {
  constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000"};
  return text("fill=\"none\" stroke-width=\"2\" stroke=\"", colours[line % colours.size()],
              line / colours.size() % 2 == 1 ? R"(" stroke-dasharray="5 3")" : "\"");
}

inline std::string chart(std::string_view title, const Axis& across, const Axis& up,
                         const std::vector<Line>& lines) {
  constexpr double left = 56;
  constexpr double top = 10;
  constexpr double width = 400;
  constexpr double height = 240;
  const auto x = [&](double value) { return fixed(left + width * across.place(value), 0); };
  const auto y = [&](double value) { return fixed(top + height * (1 - up.place(value)), 0); };
  const auto label = [](const auto& at_x, const auto& at_y, const std::string& words, const char* more) {
    return text("<text x=\"", at_x, "\" y=\"", at_y, "\" ", more, '>', escaped(words), "</text>");
  };

  std::string svg = text(
      "<figure><figcaption>", escaped(title),
      R"(</figcaption><svg viewBox="0 0 480 296" role="img" font-size="12" text-anchor="middle" aria-label=")",
      escaped(title), "\">");
  for (const double tick : across.ticks)
    svg += text(R"(<path stroke="#ddd" d="M)", x(tick), ' ', top, 'v', height, "\"/>",
                label(x(tick), top + height + 16, text(tick), ""));
  for (const double tick : up.ticks)
    svg += text(R"(<path stroke="#ddd" d="M)", left, ' ', y(tick), 'h', width, "\"/>",
                label(left - 6, y(tick), text(tick), R"(text-anchor="end" dy="4")"));
  svg += label(left + width / 2, top + height + 38, across.title, "") +
         label(-top - height / 2, 14, up.title, R"svg(transform="rotate(-90)")svg");

  std::string legend;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    svg += "<polyline " + stroke_of(i) + " points=\"";
    std::string last;
    for (const auto& [a, b] : lines[i].points) {
      const std::string point = x(a) + ',' + y(b) + ' ';
      if (point != std::exchange(last, point)) svg += point;
    }
    svg += "\"><title>" + escaped(lines[i].name) + "</title></polyline>";
    legend += R"(<span><svg viewBox="0 0 20 8" width="20"><path d="M0 4h20" )" + stroke_of(i) + "/></svg> " +
              escaped(lines[i].name) + "</span> ";
  }
  return svg + "</svg><p class=\"legend\">" + legend + "</p></figure>\n";
}

}  // namespace lineament::detail
