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

/// The change is given the arguments with the name as the gallery spells it.
template <class Change>
auto edit(const Arguments& typed, const Change& change) {
  const lm::FileLock lock = lock_model(typed.model);
  auto gallery = load_model(typed.model);
  auto report = change(gallery, with_name_in(gallery, typed));
  gallery.save(typed.model);
  return report;
}

/// A path is known by its content, so that a namesake is never erased for it. A bare file name need not
/// exist.
lm::Index place_of(const std::filesystem::path& image, const lm::AnyRecogniser& gallery,
                   const Arguments& arguments, const lm::Execution& policy) {
  std::vector<lm::Index> places;
  if (std::filesystem::exists(image) || image.has_parent_path()) {
    for (const lm::Image& face : read_every_face(arguments, image, gallery.quality().framing, policy)) {
      if (const std::optional<lm::Index> place = gallery.find(arguments.person, face))
        places.push_back(*place);
    }
  } else {
    const std::vector<std::string> sources = gallery.sources(arguments.person);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (!image.empty() && sources[i] == lm::printable(text(image)))
        places.push_back(static_cast<lm::Index>(i));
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
  for (const std::filesystem::path& image : arguments.images)
    places.push_back(place_of(image, gallery, arguments, policy));
  return places;
}

/// It is compared with everybody else's, so that a rename can correct the case or the encoding of a name.
std::string new_name(lm::AnyRecogniser others, const std::string& person, const std::string& typed) {
  others.forget(person);
  return lm::name_in(others, lm::normal_name(typed));
}

}  // namespace

Status forget(const Arguments& typed, const lm::Execution& policy) {
  std::string names;
  const lm::Erasure report = edit(typed, [&](lm::AnyRecogniser& gallery, const Arguments& arguments) {
    if (arguments.images.empty() && arguments.photo_numbers.empty()) return gallery.forget(arguments.person);
    const std::vector<lm::Index> places = places_to_forget(gallery, arguments, policy);
    const std::vector<std::string> sources = gallery.sources(arguments.person);
    for (const lm::Index place : places)
      names +=
          text(names.empty() ? ": " : ", ", '#', place + 1, ' ', sources[static_cast<std::size_t>(place)]);
    return gallery.forget(arguments.person, places);
  });
  say(report.person_gone ? "erased the name and " : "erased ",
      count_of(report.templates, "template", "templates"), " of ", typed.person, names);
  if (report.shaped_the_fit)
    say("the fitted stages still derive from their photos: train again without them to remove that");
  return done;
}

Status rename(const Arguments& typed, const lm::Execution& /*policy*/) {
  say(edit(typed, [&](lm::AnyRecogniser& gallery, const Arguments& arguments) {
    gallery.rename(arguments.person, new_name(gallery, arguments.person, typed.other_person));
    return text("renamed ", arguments.person, " to ", typed.other_person);
  }));
  return done;
}

Status merge(const Arguments& typed, const lm::Execution& /*policy*/) {
  say(edit(typed, [&](lm::AnyRecogniser& gallery, const Arguments& arguments) {
    const std::string into = lm::name_in(gallery, typed.other_person);
    gallery.merge(arguments.person, into);
    return text("merged ", arguments.person, " into ", into, ", who now has ",
                count_of(std::ssize(gallery.sources(into)), "photo", "photos"));
  }));
  return done;
}

}  // namespace program
