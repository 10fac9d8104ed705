// The commands that change a model: `enrol`, `forget`, `rename` and `merge`.
#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/io/read_faces.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "finder.hpp"
#include "json.hpp"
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

/// From the lines that `embed --json` or `info MODEL PERSON --json` printed.
lm::Labelled<std::vector<lm::FaceVector>> read_vectors(const Arguments& arguments) {
  std::ifstream in(arguments.vectors, std::ios::binary);
  require<lm::FileError>(in.is_open() && !std::filesystem::is_directory(arguments.vectors),
                         "cannot open the file ", arguments.vectors);
  lm::Labelled<std::vector<lm::FaceVector>> all;
  try {
    while ((in >> std::ws).peek() != EOF) {
      Json line;
      in >> line;
      const std::string image = line.at("image");
      const Json& faces = line.at("faces");
      if (faces.size() != 1 || !faces.at(0).contains("embedding")) {
        say("left out ", image, ": expected one face with a vector, got ",
            count_of(std::ssize(faces), "face", "faces"), faces.size() == 1 ? " without" : "");
        continue;
      }
      all.samples.push_back(vector_from(faces.at(0)));
      all.people.push_back(arguments.person);
      all.sources.push_back(image);
    }
  } catch (const Json::exception& error) {
    throw lm::FileError(
        text(arguments.vectors, ": expected what embed --json prints, in UTF-8: ", error.what()));
  }
  require(!all.samples.empty(), arguments.vectors, " holds no usable vector");
  return all;
}

lm::Faces read_photos(const Arguments& arguments, const lm::AnyRecogniser& gallery,
                      const lm::Execution& policy) {
  const std::optional<lm::Framing> framing = alignment_for(arguments, gallery);
  if (arguments.face) {
    require(arguments.images.size() == 1 && !arguments.crops,
            "expected one photo with --face, and no --crops");
    const std::string& path = arguments.images.front();
    std::vector<lm::Image> faces = read_every_face(arguments, path, framing, policy);
    require(*arguments.face <= std::ssize(faces), path, " shows ",
            count_of(std::ssize(faces), "face", "faces"), ", so it has no face ", *arguments.face);
    return {{std::move(faces[static_cast<std::size_t>(*arguments.face - 1)])},
            {arguments.person},
            {path},
            framing};
  }
  std::vector<lm::FaceFile> files;
  for (const std::string& image : arguments.images) files.push_back({image, arguments.person});
  return read_samples(arguments, files, framing, {.least_side = gallery.quality().least_side}, policy);
}

/// Gives what to say once the model is saved.
template <class Samples>
std::vector<std::string> enrol_in(lm::AnyRecogniser& gallery, const lm::Labelled<Samples>& given,
                                  const lm::Execution& policy) {
  const std::string& person = given.people.front();
  const lm::Labelled<lm::FaceBatch> encoded{gallery.encode(given.samples, policy), given.people,
                                            given.sources};
  const bool unlike = gallery.knows(person) && gallery.calibration().can_name() &&
                      std::ranges::none_of(gallery.verify(person, encoded.samples, policy),
                                           [](lm::Verification result) { return static_cast<bool>(result); });
  const lm::Enrolment report = gallery.enrol(encoded, policy);

  const auto source = [&](lm::Index sample) { return given.sources[static_cast<std::size_t>(sample)]; };
  std::vector<std::string> notes;
  for (const lm::Index sample : report.duplicates)
    notes.push_back(text("left out ", source(sample), ": ", person, " already has that photo"));
  notes.push_back(text("enrolled ",
                       count_of(std::ssize(given.people) - std::ssize(report.duplicates), "photo", "photos"),
                       " of ", person, report.new_person ? ", a new person" : ", who was already known"));
  if (unlike)
    notes.push_back(text("warning: none of them matches the earlier photos of ", person,
                         "; if they show somebody else, forget those photos"));
  for (const auto& [sample, other] : report.lookalikes)
    notes.push_back(
        text("warning: ", source(sample), " matches ", other.person, ", who is already enrolled"));
  if (!gallery.calibration().can_name())
    notes.push_back(gallery.calibration().advice() + ". Enrolling does not calibrate: train again");
  return notes;
}

/// A file that exists is known by its content, so that a namesake is never erased for it.
lm::Index place_of(const std::string& image, const lm::AnyRecogniser& gallery, const Arguments& arguments,
                   const lm::Execution& policy) {
  const std::string advice = ": list them with info, and choose one with --photo";
  if (std::filesystem::exists(image)) {
    for (const lm::Image& face : read_every_face(arguments, image, gallery.quality().framing, policy)) {
      if (const std::optional<lm::Index> place = gallery.find(arguments.person, face)) return *place;
    }
    throw lm::InputError(text(image, " is not among the photos of ", arguments.person, advice));
  }
  const std::vector<std::string> sources = gallery.sources(arguments.person);
  const std::string name = lm::printable(std::filesystem::path(image).filename().string());
  const auto count = name.empty() ? 0 : std::ranges::count(sources, name);
  require(count == 1, "there is no file ", image, ", and ", arguments.person, " has ",
          count_of(count, "photo", "photos"), " of that name", advice);
  return std::ranges::find(sources, name) - sources.begin();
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

Status enrol(const Arguments& arguments, const lm::Execution& policy) {
  require_person(arguments);
  require(!arguments.images.empty() || !arguments.vectors.empty(), "expected photos of ", arguments.person,
          " after the name");
  const auto add = [&](lm::AnyRecogniser& gallery) {
    return arguments.vectors.empty() ? enrol_in(gallery, read_photos(arguments, gallery, policy), policy)
                                     : enrol_in(gallery, read_vectors(arguments), policy);
  };
  for (const std::string& note : create_or_edit(arguments, add)) say(note);
  return done;
}

Status forget(const Arguments& arguments, const lm::Execution& policy) {
  const lm::Erasure report = edit(arguments.model, [&](lm::AnyRecogniser& gallery) {
    return arguments.images.empty() && arguments.photo_numbers.empty()
               ? gallery.forget(arguments.person)
               : gallery.forget(arguments.person, places_to_forget(gallery, arguments, policy));
  });
  say(report.person_gone ? "erased the name and " : "erased ",
      count_of(report.templates, "template", "templates"), " of ", arguments.person);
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
