// The commands that change or describe a model: `enrol`, `forget` and `info`.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <lineament/io/read_faces.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "finder.hpp"
#include "messages.hpp"
#include "model.hpp"

namespace program {
namespace {

/// Under a lock, so that two commands at once lose neither change.
template <class Change>
auto edit(const std::string& model, const Change& change) {
  const lm::FileLock lock(model);
  auto gallery = load_model(model);
  auto report = change(gallery);
  gallery.save(model);
  return report;
}

/// As `edit`, but a model that does not exist starts empty. Its folder's lock stands in for its own.
template <class Change>
auto create_or_edit(const Arguments& arguments, const Change& change) {
  const std::filesystem::path path = std::filesystem::absolute(arguments.model);
  if (!std::filesystem::exists(path)) {
    require_folder_for(arguments.model);
    const lm::FileLock lock(path.parent_path());
    if (!std::filesystem::exists(path)) {
      lm::AnyRecogniser gallery(lm::empty_gallery(alignment_for(arguments, lm::Standard::name)));
      auto report = change(gallery);
      gallery.save(path);
      say("created the model ", arguments.model);
      return report;
    }
  }
  return edit(arguments.model, change);
}

}  // namespace

Status enrol(const Arguments& arguments, const lm::Execution& policy) {
  require_person(arguments);
  std::vector<lm::FaceFile> files;
  for (const std::string& image : arguments.images) files.push_back({image, arguments.person});

  lm::Faces faces;
  std::string advice;
  bool unlike = false;
  const lm::Enrolment report = create_or_edit(arguments, [&](lm::AnyRecogniser& gallery) {
    faces = read_samples(arguments, files, alignment_for(arguments, gallery),
                         {.least_side = gallery.quality().least_side}, policy);
    const lm::FaceBatch encoded = gallery.encode(faces.samples, policy);
    if (gallery.knows(arguments.person) && gallery.calibration().can_name()) {
      unlike = std::ranges::none_of(gallery.verify(arguments.person, encoded, policy),
                                    [](lm::Verification result) { return static_cast<bool>(result); });
    }
    advice = gallery.calibration().advice();
    return gallery.enrol(arguments.person, encoded, policy);
  });
  say("enrolled ", count_of(std::ssize(faces.samples), "photo", "photos"), " of ", arguments.person,
      report.new_person ? ", a new person" : ", who was already known");
  if (unlike)
    say("warning: none of them matches the earlier photos of ", arguments.person,
        "; if they show somebody else, forget ", arguments.person, " and enrol each again");
  for (const auto& [sample, other] : report.lookalikes) {
    say("warning: ", faces.sources[static_cast<std::size_t>(sample)], " matches ", other.person,
        ", who is already enrolled");
  }
  if (!advice.empty()) say(advice, ". Enrolling does not calibrate: train again");
  return done;
}

Status forget(const Arguments& arguments, const lm::Execution& /*policy*/) {
  const lm::Erasure report =
      edit(arguments.model, [&](lm::AnyRecogniser& gallery) { return gallery.forget(arguments.person); });
  say("erased the name and ", count_of(report.templates, "template", "templates"), " of ", arguments.person);
  if (report.shaped_the_fit)
    say("the fitted stages still derive from their photos: train again without them to remove that");
  return done;
}

Status info(const Arguments& arguments, const lm::Execution& /*policy*/) {
  const auto gallery = load_model(arguments.model);
  const std::int64_t format = std::filesystem::is_regular_file(arguments.model)
                                  ? lm::format_version_of(arguments.model)
                                  : lm::format_version;
  const lm::Calibration& calibration = gallery.calibration();
  const lm::ModelKind kind = gallery.model().kind();
  const lm::Thresholds limits = gallery.thresholds();
  if (arguments.json) {
    nlohmann::ordered_json thresholds;
    for (const lm::Condition condition : lm::conditions)
      thresholds[std::string(lm::condition_names[condition])] = limits[condition];
    auto people = nlohmann::ordered_json::array();
    for (const lm::Person& person : gallery.people())
      people.push_back({{"person", person.name}, {"templates", person.templates()}});
    std::cout << nlohmann::ordered_json{{"format", format},
                                        {"method", kind.method},
                                        {"stages", kind.stages},
                                        {"dimension", gallery.model().dimension()},
                                        {"takes_photos", gallery.quality().framing.has_value()},
                                        {"calibrated", calibration.can_name()},
                                        {"false_accept", calibration.false_accept()},
                                        {"thresholds", thresholds},
                                        {"people", people}}
              << '\n';
    return done;
  }
  std::cout << "format:       " << format << "\nmethod:       " << kind.method
            << "\nstages:       " << kind.stages << "\ndimension:    " << gallery.model().dimension()
            << "\ntrained on:   " << (gallery.quality().framing ? "photos" : "crops") << '\n';
  if (calibration.can_name()) {
    std::cout << "false accept: " << calibration.false_accept() << "\nthresholds:\n";
    for (const lm::Condition condition : lm::conditions) {
      if (std::isfinite(limits[condition]))
        std::cout << "  " << limits[condition] << " (" << lm::condition_names[condition] << ")\n";
    }
  } else {
    std::cout << "uncalibrated: " << calibration.advice() << '\n';
  }
  std::cout << "people:       " << gallery.size() << '\n';
  for (const lm::Person& person : gallery.people()) {
    std::cout << "  " << person.name << " (" << count_of(person.templates(), "template", "templates")
              << ")\n";
  }
  return done;
}

}  // namespace program
