// Evaluations as one page, with no script and nothing to fetch. It shows people's names and faces.
#pragma once

#include <algorithm>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lineament/io/faceless_photos.hpp>
#include <lineament/io/html_naming.hpp>
#include <lineament/io/html_run.hpp>
#include <lineament/io/html_scores.hpp>
#include <lineament/serial/files.hpp>
#include <lineament/serial/paths.hpp>

namespace lineament {
namespace detail {

/// A row for each method, and a legend. `timings` adds those columns.
inline std::string figure_table(std::span<const Evaluation> results,
                                FunctionRef<std::vector<Figure>(const Evaluation&)> figures, bool timings) {
  std::string head = "<th>Method";
  std::string legend;
  for (const Figure& figure : figures({})) {
    head += text("<th>", figure.title);
    legend += definition(figure.title, figure.meaning);
  }
  if (timings) head += "<th>Training, s<th>Probe, ms";
  std::string rows;
  for (const Evaluation& result : results) {
    rows += "<tr><th>" + escaped(result.method);
    for (const Figure& figure : figures(result)) rows += share_cell(figure.estimate);
    if (timings)
      rows += "<td>" + fixed(result.training_seconds, 2) + "<td>" + fixed(1000 * result.probe_seconds, 3);
    rows += '\n';
  }
  return table(head, rows) +
         "<p>Percentages, over their 95% confidence intervals. A dash marks too few trials.<dl>" + legend +
         "</dl>\n";
}

inline std::string who_is_named(std::span<const Evaluation> results) {
  const bool faceless =
      std::ranges::any_of(results, [](const Evaluation& one) { return !one.faceless.empty(); });
  const auto figures = [&](const Evaluation& result) {
    std::vector<Figure> all = naming_figures(result);
    if (faceless) all.insert(all.begin(), all_photos_figure(result));
    return all;
  };
  return figure_table(results, figures, /*timings=*/false);
}

inline std::string scores_alone(std::span<const Evaluation> results) {
  const auto figures = [](const Evaluation& result) { return score_figures(result); };
  return "<p>A probe whose own person ranks first may still get no name, so these figures can look better "
         "than "
         "the answers.\n" +
         figure_table(results, figures, /*timings=*/true) + "<section>" + comparison_charts(results) +
         "</section>\n";
}

inline std::string about_method(const Evaluation& result, const Faces& faces, bool open) {
  return "<h2>" + escaped(result.method) + "</h2>\n" + people_list(result, open) + miss_list(result, faces) +
         faceless_list("Known photos with no usable face, which get no name either", result.faceless) +
         folding(
             "Errors against the threshold, and the worst confusions",
             "<section>" + threshold_chart(result.trials) + worst_confusions(result, faces) + "</section>\n");
}

}  // namespace detail

/// The CMC and ROC curves alone.
inline std::string html_curves(std::span<const Evaluation> results) {
  return detail::page_start() + ("<section>" + detail::comparison_charts(results)) + "</section></html>\n";
}

/// `faces` is what was evaluated. Long lists are cut short, and say how many they leave out.
inline std::string html_report(std::span<const Evaluation> results, const Faces& faces,
                               const RunDetails& run) {
  std::string page = detail::page_start();
  page += "<p>" + detail::escaped(run.protocol) + "\n<h2>Who is named</h2>\n" + detail::who_is_named(results);
  page += "<h2>Naming against the rate</h2>\n" + detail::naming_against_rate(results);
  page += "<h2>Scores and speed</h2>\n" + detail::scores_alone(results);
  for (const Evaluation& result : results) page += detail::about_method(result, faces, results.size() == 1);
  page += "<h2>What was run</h2>\n" + detail::what_was_run(results, run) +
          detail::faceless_list("Training photos with no usable face", run.untrained);
  return page + "</html>\n";
}

/// The same, where `protocol` is all that is said of the run.
inline std::string html_report(std::span<const Evaluation> results, const Faces& faces,
                               std::string_view protocol) {
  return html_report(results, faces, RunDetails{.protocol = std::string(protocol)});
}

/// Throws `InputError` unless the name ends in .html or .htm, in a folder that exists. A slip then costs no
/// other file, and can be caught before a long evaluation.
inline void require_report_path(const std::filesystem::path& path) {
  const std::filesystem::path whole = std::filesystem::absolute(path);
  detail::require(detail::is_one_of(detail::lower_case(utf8_of(whole.extension())), {".html", ".htm"}) &&
                      std::filesystem::is_directory(whole.parent_path()) &&
                      !std::filesystem::is_directory(whole),
                  "expected a report whose name ends in .html, in a folder that exists, got ", utf8_of(path));
  detail::require(!std::filesystem::exists(whole) || std::filesystem::is_empty(whole) ||
                      detail::has_at(whole, 0, detail::page_mark),
                  utf8_of(path),
                  " exists and is not an earlier report: choose another name, or remove it first");
}

/// Replaces the file with an `html_report`, or throws `FileError`. It shows names and faces, so only its
/// owner can read it.
inline void save_html_report(const std::filesystem::path& path, std::span<const Evaluation> results,
                             const Faces& faces, const RunDetails& run) {
  require_report_path(path);
  detail::write_file(path, html_report(results, faces, run), detail::Content::secret);
}

/// The same, where `protocol` is all that is said of the run.
inline void save_html_report(const std::filesystem::path& path, std::span<const Evaluation> results,
                             const Faces& faces, std::string_view protocol) {
  save_html_report(path, results, faces, RunDetails{.protocol = std::string(protocol)});
}

}  // namespace lineament
