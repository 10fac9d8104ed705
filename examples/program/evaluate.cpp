// The command `evaluate`.
#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <set>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <lineament/io/html_report.hpp>
#include <lineament/io/read_faces.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "finder.hpp"
#include "messages.hpp"

namespace program {
namespace {

struct Protocol {
  lm::Faces faces;
  std::vector<lm::Split> splits;
  std::string description;
};

std::string count_photos(const lm::Faces& faces) {
  return count_of(std::ssize(faces.people), "photo", "photos") + " of " +
         count_of(std::ssize(std::set(faces.people.begin(), faces.people.end())), "person", "people");
}

bool tests_somebody_known(const lm::Faces& faces, const lm::Split& split) {
  std::set<std::string> known;
  for (const lm::Index i : split.train)
    known.insert(lm::canonical_name(faces.people[static_cast<std::size_t>(i)]));
  return std::ranges::any_of(split.test, [&](lm::Index i) {
    return known.contains(lm::canonical_name(faces.people[static_cast<std::size_t>(i)]));
  });
}

Protocol protocol_of(const Arguments& arguments, const lm::Execution& policy) {
  lm::Index faceless = 0;
  const auto read = [&](const std::string& source, lm::Unnamed unnamed) {
    const std::vector<lm::FaceFile> files = lm::list_faces(source, unnamed);
    lm::Faces samples = read_samples(arguments, files, alignment_for(arguments, lm::Standard::name),
                                     {.everybody = false}, policy);
    require_some_face(source, samples);
    faceless += std::ssize(files) - std::ssize(samples.people);
    return samples;
  };
  Protocol result{read(arguments.source, lm::Unnamed::error), {}, {}};
  auto& [faces, splits, description] = result;
  if (arguments.test.empty()) {
    splits = lm::open_set_folds(lm::number_people(faces.people), arguments.folds, arguments.seed);
    description = text(count_photos(faces), ", in ", arguments.folds, " folds.");
  } else {
    const lm::Faces probes = read(arguments.test, lm::Unnamed::separate_person);
    description = text("Trained on ", count_photos(faces), ", and tested on ", count_photos(probes), '.');
    splits = {lm::join_for_testing(faces, probes)};
  }
  lm::Index copies = 0;
  for (lm::Split& split : splits) copies += lm::drop_copies(faces, split);
  require(std::ranges::any_of(
              splits, [&](const lm::Split& split) { return tests_somebody_known(result.faces, split); }),
          arguments.test.empty()
              ? "there is nothing to test with: give a second, different photo of some people"
              : "no probe is a new photo of somebody in the source: name the people in --test "
                "as they are named there");
  if (faceless > 0)
    description += " Left out " + count_of(faceless, "photo", "photos") + " with no dominant face.";
  if (copies > 0)
    description += " Left out " + count_of(copies, "probe that is a copy", "probes that are copies") +
                   " of a training photo.";
  return result;
}

void print_row(const std::string& method, const std::vector<std::string>& cells) {
  std::cout << std::left << std::setw(12) << method << std::right << std::setw(20) << cells.front();
  for (std::size_t i = 1; i < cells.size(); ++i) std::cout << std::setw(10) << cells[i];
  std::cout << std::endl;
}

void print_heading() {
  std::vector<std::string> titles;
  for (const lm::Figure& figure : lm::summarise({})) titles.emplace_back(figure.title);
  titles.front() += " (95%)";
  titles.insert(titles.end(), {"Train, s", "Probe, ms"});
  print_row("Method", titles);
}

void print_text(const lm::Evaluation& result) {
  std::vector<std::string> cells;
  for (const lm::Figure& figure : lm::summarise(result)) cells.push_back(lm::percent(figure.estimate));
  cells.front() += " (" + lm::percent_interval(result.trials.rank(1)) + ')';
  cells.insert(cells.end(), {text(std::fixed, std::setprecision(2), result.training_seconds),
                             text(std::fixed, std::setprecision(3), 1000 * result.probe_seconds)});
  print_row(result.method, cells);
}

void print_json(const lm::Evaluation& result) {
  using Json = nlohmann::ordered_json;
  Json line{{"method", result.method}};
  for (const lm::Figure& figure : lm::summarise(result)) {
    const auto [value, low, high, trials] = figure.estimate;
    line[std::string(figure.key)] =
        trials == 0 ? Json() : Json{{"value", value}, {"low", low}, {"high", high}, {"trials", trials}};
  }
  line["training_seconds"] = result.training_seconds;
  line["probe_seconds"] = result.probe_seconds;
  std::cout << line << std::endl;
}

}  // namespace

Status evaluate(const Arguments& arguments, const lm::Execution& policy) {
  if (!arguments.output.empty()) lm::require_report_path(arguments.output);
  const Protocol protocol = protocol_of(arguments, policy);
  say(protocol.description);
  if (!arguments.json) print_heading();

  std::vector<lm::Evaluation> results;
  std::set<std::string> notes;  // each is said once, not for each method and fold
  const lm::TrainOptions options{.seed = arguments.seed, .notify = [&](const std::string& note) {
                                   if (notes.insert(note).second) say(note);
                                 }};
  const std::vector<std::string> methods = arguments.methods.empty() ? method_names() : arguments.methods;
  for (const std::string& method : methods) {
    const auto train = [&](const lm::Faces& some) {
      return lm::train_method(method, some, {}, options, policy);
    };
    try {
      results.push_back(lm::evaluate(method, train, protocol.faces, protocol.splits, policy));
      arguments.json ? print_json(results.back()) : print_text(results.back());
    } catch (const lm::InputError& error) {
      say(method, ": ", error.what());
    }
  }
  if (!arguments.output.empty() && !results.empty())
    lm::save_html_report(arguments.output, results, protocol.faces, protocol.description);
  return results.size() == methods.size() ? done : failed;
}

}  // namespace program
