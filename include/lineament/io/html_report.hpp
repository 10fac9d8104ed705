// Evaluations as one page, with no script and nothing to fetch. It shows people's names and faces.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lineament/eval/chart.hpp>
#include <lineament/eval/summary.hpp>
#include <lineament/io/write_image.hpp>
#include <lineament/serial/files.hpp>

namespace lineament {
namespace detail {

inline constexpr const char* page_head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>lineament evaluation</title>
<style>
body { font: 15px/1.4 system-ui, sans-serif; color: #222; background: #fff; max-width: 66rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
.wide { overflow-x: auto } table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: .3rem .6rem; text-align: right; vertical-align: top; border-bottom: 1px solid #ddd } th:first-child { text-align: left }
small { display: block; color: #666 } dl { display: grid; grid-template-columns: max-content auto; font-size: 13px } dt { font-weight: 600 }
section { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: 1rem 2rem }
figure { margin: 0 } figcaption { font-weight: 600; margin-bottom: .4rem } .legend { margin: 0; font-size: 13px } .legend span { display: inline-block; margin-right: .6rem }
.pair { display: inline-grid; grid-template-columns: 6.8rem 6.8rem; column-gap: .5rem; margin: 0 .8rem .6rem 0; font-size: 13px; vertical-align: top } .pair p { grid-column: span 2; margin: 0 }
img { display: block; width: 6rem; height: 6.5rem; object-fit: contain; object-position: left; image-rendering: pixelated }
</style>
<h1>Evaluation</h1>
)";

inline std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string result;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = bits << 8 | (i < group.size() ? static_cast<std::uint8_t>(group[i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i) result += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return result;
}

inline std::string face_card(const Faces& faces, Index sample) {
  const Image& face = at(faces.samples, sample);
  const Index longer = std::max(face.size().width, face.size().height);
  const auto shown = [&](Index side) {
    return std::max<Index>(side * std::min<Index>(longer, 112) / longer, 1);
  };
  const Image small =
      to_image(resampled(to_grey(face), {shown(face.size().width), shown(face.size().height)}));
  const std::string name = escaped(at(faces.people, sample));
  return text("<div><img alt=\"", name, "\" title=\"",
              faces.sources.empty() ? "" : escaped(at(faces.sources, sample)),
              R"(" src="data:image/png;base64,)", base64(encode_png(small)), "\"><bdi>", name,
              "</bdi></div>");
}

inline std::string summary_table(std::span<const Evaluation> results) {
  std::string head = "<th>Method";
  std::string notes;
  for (const Figure& figure : summarise({})) {
    head += text("<th>", figure.title);
    notes += text("<dt>", figure.title, "<dd>", figure.meaning);
  }
  std::string rows;
  for (const Evaluation& result : results) {
    rows += "<tr><th>" + escaped(result.method);
    for (const Figure& figure : summarise(result))
      rows += "<td>" + percent(figure.estimate) + "<small>" + percent_interval(figure.estimate) + "</small>";
    rows +=
        "<td>" + fixed(result.training_seconds, 2) + "<td>" + fixed(1000 * result.probe_seconds, 3) + '\n';
  }
  return "<div class=\"wide\"><table><tr>" + head + "<th>Training, s<th>Probe, ms\n" + rows +
         "</table></div><p>Percentages, over their 95% confidence intervals. A dash marks too few "
         "trials.<dl>" +
         notes + "</dl>\n";
}

inline std::string comparison_charts(std::span<const Evaluation> results) {
  constexpr Index ranks = 10;
  std::vector<Line> cmc;
  std::vector<Line> roc;
  double worst = 95;
  for (const Evaluation& result : results) {
    auto& by_rank = cmc.emplace_back(Line{result.method, {}}).points;
    for (const Estimate& share : result.trials.cmc(ranks))
      by_rank.emplace_back(by_rank.size() + 1, 100 * share.value);
    worst = std::min(worst, by_rank.front().second);
    auto& by_rate = roc.emplace_back(Line{result.method, {}}).points;
    for (const OperatingPoint& point : result.trials.roc()) {
      if (point.false_accept >= 1e-4 || by_rate.back().first > 0.01)
        by_rate.emplace_back(100 * point.false_accept, 100 - 100 * point.false_reject);
    }
  }
  double lowest = 95;
  for (const Line& line : roc)
    lowest = std::min(lowest, line.points.empty() ? lowest : line.points.back().second);
  return chart("Identification (CMC)", {"Rank", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}},
               Axis::covering("Own person within the rank, %", worst, 100), cmc) +
         chart("Verification (ROC)", {"False accepts, %", {0.01, 0.1, 1, 10, 100}, true},
               Axis::covering("Genuine claims accepted, %", lowest, 100), roc);
}

inline std::string threshold_chart(const Trials& trials) {
  const std::vector<OperatingPoint> curve = trials.roc();
  if (curve.empty()) return {};
  const Axis thresholds = Axis::covering("Threshold", std::min(trials.threshold_for(0.9), curve[1].threshold),
                                         curve.back().threshold);
  std::vector<Line> errors{{"False accepts (FAR)", {}}, {"False rejects (FRR)", {}}};
  for (int step = 0; step <= 200; ++step) {
    const double threshold = std::lerp(thresholds.ticks.front(), thresholds.ticks.back(), step / 200.0);
    errors[0].points.emplace_back(threshold, 100 * trials.false_accept(threshold).value);
    errors[1].points.emplace_back(threshold, 100 * trials.false_reject(threshold).value);
  }
  return chart("Errors against the threshold", thresholds, Axis::covering("%", 0, 100), errors);
}

inline std::string worst_confusions(const Evaluation& result, const Faces& faces) {
  constexpr std::size_t most = 4;
  std::string cards = result.confusions.empty() ? "<p>None." : "";
  for (const Confusion& confusion :
       std::span(result.confusions).first(std::min(most, result.confusions.size()))) {
    cards += text("<div class=\"pair\">", face_card(faces, confusion.probe),
                  face_card(faces, confusion.mistaken_for), "<p>",
                  confusion.named ? "<strong>Named wrongly</strong>" : "Ranked first, not named", ", score ",
                  fixed(confusion.score, 2), "</div>\n");
  }
  return "<figure><figcaption>Worst confusions: the probe, and who it was taken for</figcaption>" + cards +
         "</figure>\n";
}

}  // namespace detail

/// The CMC and ROC curves alone.
inline std::string html_curves(std::span<const Evaluation> results) {
  return detail::page_head + ("<section>" + detail::comparison_charts(results)) + "</section></html>\n";
}

/// `faces` is what was evaluated, and `protocol` says in words how it was split.
inline std::string html_report(std::span<const Evaluation> results, const Faces& faces,
                               std::string_view protocol) {
  std::string page = detail::page_head;
  page += "<p>" + detail::escaped(protocol) + '\n' + detail::summary_table(results) + "<section>" +
          detail::comparison_charts(results) + "</section>\n";
  for (const Evaluation& result : results) {
    page += "<h2>" + detail::escaped(result.method) + "</h2><section>" +
            detail::threshold_chart(result.trials) + detail::worst_confusions(result, faces) + "</section>\n";
  }
  return page + "</html>\n";
}

/// Throws `InputError` unless the name ends in .html or .htm, in a folder that exists. A slip then costs no
/// other file, and can be caught before a long evaluation.
inline void require_report_path(const std::filesystem::path& path) {
  const std::filesystem::path whole = std::filesystem::absolute(path);
  detail::require(detail::is_one_of(detail::lower_case(whole.extension().string()), {".html", ".htm"}) &&
                      std::filesystem::is_directory(whole.parent_path()) &&
                      !std::filesystem::is_directory(whole),
                  "expected a report whose name ends in .html, in a folder that exists, got ", path.string());
}

/// Replaces the file with an `html_report`, or throws `FileError`. It shows names and faces, so only its
/// owner can read it.
inline void save_html_report(const std::filesystem::path& path, std::span<const Evaluation> results,
                             const Faces& faces, std::string_view protocol) {
  require_report_path(path);
  const std::string page = html_report(results, faces, protocol);
  detail::blaming(path.string(), [&] {
    detail::replace_file(path, [&](const ByteSink& sink) { sink(std::as_bytes(std::span(page))); });
  });
}

}  // namespace lineament
