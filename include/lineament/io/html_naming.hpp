// The parts of the report that show who was named: at each rate, for each person, and photo by photo.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lineament/io/html_parts.hpp>

namespace lineament::detail {

inline constexpr std::size_t most_listed = 100;
inline constexpr std::size_t most_pictured = 50;

/// A line for each method that has trials of this share, or nothing if none has.
inline std::string rate_chart(std::span<const Evaluation> results, const std::string& title,
                              Estimate NamingAtRate::*share) {
  std::vector<Line> lines;
  std::vector<double> rates;
  std::vector<double> shares{0, 1};
  for (const Evaluation& result : results) {
    auto& points = lines.emplace_back(Line{result.method, {}}).points;
    for (const NamingAtRate& point : result.naming_by_rate) {
      if ((point.*share).trials == 0) continue;
      rates.push_back(100 * point.false_accept);
      shares.push_back(100 * (point.*share).value);
      points.emplace_back(rates.back(), shares.back());
    }
  }
  if (rates.empty()) return {};
  return chart(
      title,
      Axis::decades("The false-accept rate that is set, %", std::ranges::min(rates), std::ranges::max(rates)),
      Axis::covering("Named, %", 0, std::ranges::max(shares)), lines);
}

inline std::string rate_table(const Evaluation& result) {
  if (result.naming_by_rate.empty())
    return "<p>No rate was tried. The calibration may have too few people to vouch for any.\n";
  std::string rows;
  for (const NamingAtRate& point : result.naming_by_rate) {
    rows += "<tr><th>" + rate_in_words(point.false_accept) +
            (point.false_accept == result.false_accept ? "<small>this run</small>" : "") +
            share_cell(point.named) + share_cell(point.misnamed) + share_cell(point.strangers_named) + '\n';
  }
  return table("<th>Rate<th>Named, %<th>Misnamed, %<th>Strangers named, %", rows);
}

inline std::string naming_against_rate(std::span<const Evaluation> results) {
  std::string part =
      "<p>A higher rate names more known people, and more strangers. Each trained gallery was run again at "
      "each rate that its calibration can vouch for.\n<section>" +
      rate_chart(results, "Known probes that get their own name", &NamingAtRate::named) +
      rate_chart(results, "Strangers' probes that get a name", &NamingAtRate::strangers_named) +
      "</section>\n";
  for (const Evaluation& result : results)
    part += folding(isolated(result.method), rate_table(result), &result == results.data());
  return part;
}

inline std::string people_list(const Evaluation& result, bool open) {
  const auto row = [](const PersonResult& own) {
    return text(
        words_cell(isolated(own.person)), "<td>", own.probes(), "<td>", own.named, "<td>", own.not_named,
        "<td>", own.misnamed,
        words_cell(own.misnamed == 0 ? "" : text(isolated(own.mistaken_for), " (", own.mistaken_times, ')')),
        "<td>", own.faceless, "<td>", own.strangers_named);
  };
  const auto troubled =
      std::ranges::count_if(result.people, [](const PersonResult& own) { return own.mistakes() > 0; });
  return folding(
      text("Each person, worst first: ", troubled, " of ", result.people.size(), " with a mistake"),
      capped_table("<th>Person<th>Probes<th>Named rightly<th>Not named<th>Misnamed"
                   "<th class=\"words\">Most often as<th>No usable face<th>Strangers given this name",
                   result.people, most_listed, row),
      open);
}

inline std::string miss_list(const Evaluation& result, const Faces& faces) {
  const auto row = [&](const Miss& miss) {
    return "<td>" + thumbnail(faces, miss.probe, 56) + words_cell(isolated(source_of(faces, miss.probe))) +
           words_cell(isolated(at(faces.people, miss.probe))) +
           words_cell(miss.verdict == Verdict::match ? "<strong>named as somebody else</strong>"
                                                     : escaped(describe(miss.verdict))) +
           words_cell(isolated(miss.best.person)) + "<td>" + fixed(miss.best.score, 3);
  };
  return folding(
      text("Known probes that did not get their name, worst first: ", result.misses.size()),
      capped_table(R"(<th>Face<th class="words">File<th class="words">Person<th class="words">Reason)"
                   R"(<th class="words">Best candidate<th>Score)",
                   result.misses, most_pictured, row));
}

/// Nothing if there are no such photos.
inline std::string faceless_list(std::string_view title, const std::vector<FacelessPhoto>& photos) {
  if (photos.empty()) return {};
  const auto row = [](const FacelessPhoto& photo) {
    return words_cell(isolated(photo.source)) + words_cell(isolated(photo.person));
  };
  return folding(text(title, ": ", photos.size()),
                 capped_table(R"(<th class="words">File<th class="words">Person)", photos, most_listed, row));
}

}  // namespace lineament::detail
