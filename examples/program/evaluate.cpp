// The command `evaluate`.
#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <lineament/io/html_report.hpp>
#include <lineament/io/read_portraits.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "finder.hpp"
#include "messages.hpp"

namespace program {
namespace {

using Json = nlohmann::ordered_json;

struct Protocol {
  lm::Faces faces;
  std::vector<lm::Split> splits;
  std::string description;
  std::vector<lm::FacelessPhoto> faceless_probes;
  std::vector<lm::FacelessPhoto> faceless_training;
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
  Protocol result;
  const auto read = [&](const std::filesystem::path& source, lm::Unnamed unnamed,
                        std::vector<lm::FacelessPhoto>& left_out) {
    const std::vector<lm::FaceFile> files = lm::list_faces(source, unnamed);
    lm::Faces samples = read_samples(arguments, files, alignment_for(arguments, lm::Standard::name),
                                     {.everybody = false, .group_photos = false}, policy);
    require_some_face(source, samples);
    left_out = lm::faceless_photos(files, samples);
    return samples;
  };
  auto& [faces, splits, description, faceless_probes, faceless_training] = result;
  faces = read(arguments.source, lm::Unnamed::error,
               arguments.test.empty() ? faceless_probes : faceless_training);
  if (arguments.test.empty()) {
    splits = lm::open_set_folds(lm::number_people(faces.people), arguments.folds, arguments.seed);
    description = text(count_photos(faces), ", in ", arguments.folds, " folds.");
  } else {
    const lm::Faces probes = read(arguments.test, lm::Unnamed::separate_person, faceless_probes);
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
  if (const lm::Index faceless = std::ssize(faceless_probes) + std::ssize(faceless_training); faceless > 0)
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

Json json_of(const lm::Estimate& share) {
  const auto [value, low, high, trials] = share;
  return trials == 0 ? Json() : Json{{"value", value}, {"low", low}, {"high", high}, {"trials", trials}};
}

Json json_of(const lm::PersonResult& own) {
  return {{"person", own.person},
          {"probes", own.probes()},
          {"named", own.named},
          {"not_named", own.not_named},
          {"misnamed", own.misnamed},
          {"mistaken_for", own.misnamed == 0 ? Json() : Json(own.mistaken_for)},
          {"mistaken_times", own.mistaken_times},
          {"faceless", own.faceless},
          {"strangers_named", own.strangers_named}};
}

Json json_of(const lm::NamingAtRate& point) {
  return {{"false_accept", point.false_accept},
          {"named", json_of(point.named)},
          {"misnamed", json_of(point.misnamed)},
          {"strangers_named", json_of(point.strangers_named)}};
}

template <class Item>
Json json_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

void print_json(const lm::Evaluation& result) {
  Json line{{"method", result.method}};
  std::vector<lm::Figure> figures = lm::summarise(result);
  figures.push_back(lm::all_photos_figure(result));
  for (const lm::Figure& figure : figures) line[std::string(figure.key)] = json_of(figure.estimate);
  line["training_seconds"] = result.training_seconds;
  line["probe_seconds"] = result.probe_seconds;
  line["false_accept"] = result.false_accept.value();
  line["naming_by_rate"] = json_of(result.naming_by_rate);
  line["people"] = json_of(result.people);
  std::cout << line.dump(-1, ' ', false, Json::error_handler_t::replace) << std::endl;
}

/// The table on the terminal shows no other rates, so they are tried only for the report and for JSON.
lm::EvaluationOptions evaluation_options(const Arguments& arguments, const Protocol& protocol) {
  lm::EvaluationOptions options{.faceless = protocol.faceless_probes};
  options.rates.push_back(arguments.false_accept);
  if (!arguments.json && arguments.output.empty()) options.rates.clear();
  return options;
}

/// Refuses a rate that no number of people could vouch for, before the long work.
void require_possible(double rate) {
  lm::Evidence{.people = std::numeric_limits<lm::Index>::max()}.require_for(rate);
}

}  // namespace

Status evaluate(const Arguments& arguments, const lm::Execution& policy) {
  if (!arguments.output.empty()) lm::require_report_path(arguments.output);
  require_possible(arguments.false_accept);
  const Protocol protocol = protocol_of(arguments, policy);
  say(protocol.description);
  if (!arguments.json) print_heading();

  std::vector<lm::Evaluation> results;
  std::set<std::string> notes;  // each is said once, not for each method and fold
  const lm::TrainOptions options{
      .false_accept = arguments.false_accept, .seed = arguments.seed, .notify = [&](const std::string& note) {
        if (notes.insert(note).second) say(note);
      }};
  const std::vector<std::string> methods = arguments.methods.empty() ? method_names() : arguments.methods;
  for (const std::string& method : methods) {
    const auto train = [&](const lm::Faces& some) {
      return lm::train_method(method, some, {}, options, policy);
    };
    try {
      results.push_back(lm::evaluate(method, train, protocol.faces, protocol.splits,
                                     evaluation_options(arguments, protocol), policy));
      arguments.json ? print_json(results.back()) : print_text(results.back());
    } catch (const lm::InputError& error) {
      say(method, ": ", error.what());
    }
  }
  if (!arguments.output.empty() && !results.empty()) {
    const lm::RunDetails run{.protocol = protocol.description,
                             .command_line = arguments.command_line,
                             .version = LINEAMENT_VERSION,
                             .seed = arguments.seed,
                             .threads = arguments.threads,
                             .untrained = protocol.faceless_training};
    lm::save_html_report(arguments.output, results, protocol.faces, run);
  }
  return results.size() == methods.size() ? done : failed;
}

}  // namespace program
