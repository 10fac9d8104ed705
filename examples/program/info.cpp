// The command `info`.
#include <cmath>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lineament/face/embed.hpp>
#include <lineament/gallery/summary.hpp>
#include <lineament/io/names.hpp>

#include "json.hpp"
#include "messages.hpp"
#include "model.hpp"

namespace program {
namespace {

/// What the file says of itself, and its gallery if this program can run it.
struct Described {
  lm::ModelSummary summary;
  std::optional<lm::AnyRecogniser> runnable{};
  std::string obstacle{};

  explicit Described(const std::filesystem::path& path) {
    // A pipe can be read only once.
    if (!std::filesystem::is_fifo(path)) summary = lm::describe_model(path);
    try {
      runnable = load_model(path);
      summary = {summary.format, runnable->model().kind(), static_cast<const lm::GalleryBase&>(*runnable),
                 runnable->model().dimension()};
    } catch (const lm::FileError& error) {
      if (std::filesystem::is_fifo(path)) throw;
      obstacle = error.what();
    }
  }

  [[nodiscard]] Json thresholds(const lm::GalleryBase& gallery) const {
    const lm::Thresholds limits =
        runnable ? runnable->thresholds() : gallery.calibration().thresholds(gallery.template_counts());
    Json values;
    for (const lm::Condition condition : lm::conditions) {
      if (runnable || condition == lm::Condition::clear || limits.values().size() > 1)
        values[std::string(lm::condition_names[condition])] = limits[condition];
    }
    return values;
  }
};

void print_json(const Described& model) {
  const auto& [format, kind, gallery, dimension] = model.summary;
  Json line{{"format", format}};
  if (kind) line.update({{"method", kind->method}, {"stages", kind->stages}});
  line["runs_here"] = model.runnable.has_value();
  if (gallery) {
    const lm::Calibration& calibration = gallery->calibration();
    line["dimension"] = dimension;
    if (model.runnable) line["takes_photos"] = model.runnable->quality().framing.has_value();
    line.update({{"calibrated", calibration.can_name()},
                 {"false_accept", calibration.stated_threshold() ? Json() : Json(calibration.false_accept())},
                 {"thresholds", model.thresholds(*gallery)},
                 {"people", Json::array()}});
    for (const lm::Person& person : gallery->people())
      line["people"].push_back({{"person", person.name}, {"templates", person.templates()}});
  }
  std::cout << line_of(line);
}

template <class Value>
void print_line(std::string_view title, const Value& value) {
  std::cout << std::left << std::setw(14) << text(title, ':') << value << '\n';
}

void print_text(const Described& model) {
  const auto& [format, kind, gallery, dimension] = model.summary;
  print_line("format", format);
  if (!kind) return print_line("holds", "a single fitted part, and no gallery");
  print_line("method", kind->method);
  print_line("stages", kind->stages);
  if (gallery) print_line("dimension", dimension);
  if (model.runnable) {
    print_line("trained on", model.runnable->quality().framing ? "photos" : "crops");
  } else {
    print_line("runs in", "a program that is built with these stages, and not in this one");
  }
  if (!gallery) return;
  const lm::Calibration& calibration = gallery->calibration();
  if (const std::optional<double> threshold = calibration.stated_threshold()) {
    print_line("threshold", text(*threshold, ", as its maker stated"));
  } else if (calibration.can_name()) {
    print_line("false accept", calibration.false_accept());
    std::cout << "thresholds:\n";
    const Json thresholds = model.thresholds(*gallery);
    for (const auto& [condition, limit] : thresholds.items()) {
      if (std::isfinite(limit.get<double>()))
        std::cout << "  " << limit.get<double>() << " (" << condition << ")\n";
    }
  } else {
    print_line("uncalibrated", calibration.advice());
  }
  print_line("people", gallery->size());
  for (const lm::Person& person : gallery->people())
    std::cout << "  " << lm::printable(person.name) << " ("
              << count_of(person.templates(), "template", "templates") << ")\n";
}

/// As JSON, it is what `embed` would print, so `enrol --vectors` takes it.
void print_photos(const Described& model, const Arguments& arguments) {
  if (!model.summary.gallery) throw lm::FileError(model.obstacle);
  const std::string person = lm::name_in(*model.summary.gallery, arguments.person);
  const std::vector<std::string> sources = model.summary.gallery->sources(person);
  std::vector<lm::FaceVector> vectors;
  if (model.runnable && model.runnable->model().embeddings() != nullptr)
    vectors = lm::vectors_of(*model.runnable, person);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    Json line{{"photo", i + 1}, {"image", sources[i]}};
    if (i < vectors.size()) line["faces"].push_back(as_json(vectors[i]));
    std::cout << (arguments.json
                      ? line_of(line)
                      : text(i + 1, '\t', sources[i].empty() ? "(no file name)" : lm::printable(sources[i]),
                             '\n'));
  }
}

}  // namespace

Status info(const Arguments& arguments, const lm::Execution& /*policy*/) {
  const Described model(arguments.model);
  if (!arguments.person.empty()) {
    print_photos(model, arguments);
  } else if (arguments.json) {
    print_json(model);
  } else {
    print_text(model);
  }
  return done;
}

}  // namespace program
