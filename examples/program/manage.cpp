// The commands that correct a model: `forget`, `rename` and `merge`.
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <lineament/recipes/any_recogniser.hpp>

#include "finder.hpp"
#include "messages.hpp"
#include "model.hpp"

namespace program {
namespace {

template <class Change>
auto edit(const std::string& model, const Change& change) {
  const lm::FileLock lock = lock_model(model);
  auto gallery = load_model(model);
  auto report = change(gallery);
  gallery.save(model);
  return report;
}

/// A path is known by its content, so that a namesake is never erased for it. A bare file name need not
/// exist.
lm::Index place_of(const std::string& image, const lm::AnyRecogniser& gallery, const Arguments& arguments,
                   const lm::Execution& policy) {
  std::vector<lm::Index> places;
  if (std::filesystem::exists(image) || std::filesystem::path(image).has_parent_path()) {
    for (const lm::Image& face : read_every_face(arguments, image, gallery.quality().framing, policy)) {
      if (const std::optional<lm::Index> place = gallery.find(arguments.person, face))
        places.push_back(*place);
    }
  } else {
    const std::vector<std::string> sources = gallery.sources(arguments.person);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (!image.empty() && sources[i] == lm::printable(image)) places.push_back(static_cast<lm::Index>(i));
    }
  }
  require(places.size() == 1, image,
          places.empty() ? " is not among the photos of " : " stands for several photos of ",
          arguments.person, ": list them with info, and choose one with --photo");
  return places.front();
}

std::vector<lm::Index> places_to_forget(const lm::AnyRecogniser& gallery, const Arguments& arguments,
                                        const lm::Execution& policy) {
  const lm::Index photos = std::ssize(gallery.sources(arguments.person));
  std::vector<lm::Index> places;
  for (const lm::Index number : arguments.photo_numbers) {
    require(number <= photos, arguments.person, " has ", count_of(photos, "photo", "photos"),
            ", and so no photo ", number);
    places.push_back(number - 1);
  }
  for (const std::string& image : arguments.images)
    places.push_back(place_of(image, gallery, arguments, policy));
  return places;
}

}  // namespace

Status forget(const Arguments& arguments, const lm::Execution& policy) {
  std::string names;
  const lm::Erasure report = edit(arguments.model, [&](lm::AnyRecogniser& gallery) {
    if (arguments.images.empty() && arguments.photo_numbers.empty()) return gallery.forget(arguments.person);
    const std::vector<lm::Index> places = places_to_forget(gallery, arguments, policy);
    const std::vector<std::string> sources = gallery.sources(arguments.person);
    for (const lm::Index place : places)
      names +=
          text(names.empty() ? ": " : ", ", '#', place + 1, ' ', sources[static_cast<std::size_t>(place)]);
    return gallery.forget(arguments.person, places);
  });
  say(report.person_gone ? "erased the name and " : "erased ",
      count_of(report.templates, "template", "templates"), " of ", arguments.person, names);
  if (report.shaped_the_fit)
    say("the fitted stages still derive from their photos: train again without them to remove that");
  return done;
}

Status rename(const Arguments& arguments, const lm::Execution& /*policy*/) {
  say(edit(arguments.model, [&](lm::AnyRecogniser& gallery) {
    gallery.rename(arguments.person, arguments.other_person);
    return text("renamed ", arguments.person, " to ", arguments.other_person);
  }));
  return done;
}

Status merge(const Arguments& arguments, const lm::Execution& /*policy*/) {
  say(edit(arguments.model, [&](lm::AnyRecogniser& gallery) {
    gallery.merge(arguments.person, arguments.other_person);
    return text("merged ", arguments.person, " into ", arguments.other_person, ", who now has ",
                count_of(std::ssize(gallery.sources(arguments.other_person)), "photo", "photos"));
  }));
  return done;
}

}  // namespace program
