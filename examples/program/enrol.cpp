// The command `enrol`.
#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/face/audit.hpp>
#include <lineament/io/read_faces.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "finder.hpp"
#include "json.hpp"
#include "messages.hpp"
#include "model.hpp"

namespace program {
namespace {

/// The vector of the dominant face in one line of `embed`.
std::optional<lm::FaceVector> dominant_vector(const Json& faces) {
  std::vector<lm::Box> boxes;
  for (const Json& face : faces) {
    const auto box = face.value("box", std::array<lm::Index, 4>{0, 0, 1, 1});
    boxes.push_back(
        {0, 0, std::clamp<lm::Index>(box[2], 0, 1 << 15), std::clamp<lm::Index>(box[3], 0, 1 << 15)});
  }
  const std::optional<std::size_t> face = lm::dominant_box(boxes);
  return face && faces.at(*face).contains("embedding") ? std::optional(vector_from(faces.at(*face)))
                                                       : std::nullopt;
}

/// From the lines that `embed --json` or `info MODEL PERSON --json` printed.
lm::Labelled<std::vector<lm::FaceVector>> read_vectors(const Arguments& arguments) {
  std::ifstream file(arguments.vectors, std::ios::binary);
  require<lm::FileError>(
      arguments.vectors == "-" || (file.is_open() && !std::filesystem::is_directory(arguments.vectors)),
      "cannot open the file ", arguments.vectors);
  std::istream& in = arguments.vectors == "-" ? std::cin : file;
  require<lm::FileError>(in.peek() < 0xFE, arguments.vectors, " is in UTF-16: save it as UTF-8");
  lm::Labelled<std::vector<lm::FaceVector>> all;
  for (lm::Index number = 1; (in >> std::ws).peek() != EOF; ++number) {
    try {
      Json line;
      in >> line;
      const std::string image = line.at("image");
      if (std::optional<lm::FaceVector> vector = dominant_vector(line.at("faces"))) {
        all.samples.push_back(*std::move(vector));
        all.people.push_back(arguments.person);
        all.sources.push_back(image);
      } else {
        say("left out ", image, ": it has no dominant face with a vector");
      }
    } catch (const Json::exception&) {
      throw lm::FileError(text(arguments.vectors, ": expected what embed --json prints, but entry ", number,
                               " is cut short or is something else"));
    }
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
    const std::filesystem::path& path = arguments.images.front();
    std::vector<lm::Image> faces = read_every_face(arguments, path, framing, policy);
    require(*arguments.face <= std::ssize(faces), path, " shows ",
            count_of(std::ssize(faces), "face", "faces"), ", so it has no face ", *arguments.face);
    return {{std::move(faces[static_cast<std::size_t>(*arguments.face - 1)])},
            {arguments.person},
            {text(path)},
            framing};
  }
  std::vector<lm::FaceFile> files;
  for (const std::filesystem::path& image : arguments.images) files.push_back({image, arguments.person});
  return read_samples(arguments, files, framing, {.least_side = gallery.quality().least_side}, policy);
}

/// Encodes the faces, and leaves out those that seem to show somebody else.
template <class Samples>
lm::Labelled<lm::FaceBatch> checked(const lm::Labelled<Samples>& given, const lm::AnyRecogniser& gallery,
                                    const Arguments& arguments, const lm::Execution& policy) {
  const lm::FaceBatch all = gallery.encode(given.samples, policy);
  const auto strays =
      arguments.keep_all ? std::vector<lm::Index>() : lm::strays(gallery, arguments.person, all, policy);
  lm::Labelled<lm::FaceBatch> rest;
  std::vector<lm::Index> kept;
  for (lm::Index i = 0; i < all.count(); ++i) {
    const std::string& source = given.sources[static_cast<std::size_t>(i)];
    if (std::ranges::binary_search(strays, i)) {
      say("left out ", source, ": it is unlike the other photos of ", arguments.person,
          ". If it does show them, enrol it alone");
    } else {
      kept.push_back(i);
      rest.people.push_back(arguments.person);
      rest.sources.push_back(source);
    }
  }
  rest.samples = all.select(kept);
  return rest;
}

/// Gives what to say once the model is saved.
std::vector<std::string> enrol_in(lm::AnyRecogniser& gallery, const lm::Labelled<lm::FaceBatch>& given,
                                  const lm::Execution& policy) {
  const std::string& person = given.people.front();
  const bool unlike = gallery.knows(person) && gallery.calibration().can_name() &&
                      std::ranges::none_of(gallery.verify(person, given.samples, policy),
                                           [](lm::Verification result) { return static_cast<bool>(result); });
  const lm::Enrolment report = gallery.enrol(given, policy);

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

}  // namespace

Status enrol(const Arguments& typed, const lm::Execution& policy) {
  require_person(typed);
  require(!typed.images.empty() || !typed.vectors.empty(), "expected photos of ", typed.person,
          " after the name");
  const lm::FileLock lock = lock_model(typed.model);
  const bool exists = std::filesystem::exists(typed.model);
  auto gallery = exists ? load_model(typed.model)
                        : lm::AnyRecogniser(lm::empty_gallery(alignment_for(typed, lm::Standard::name)));
  const Arguments arguments = with_name_in(gallery, typed);
  const auto enrol_all = [&](const auto& given) {
    return enrol_in(gallery, checked(given, gallery, arguments, policy), policy);
  };
  const std::vector<std::string> notes = arguments.vectors.empty()
                                             ? enrol_all(read_photos(arguments, gallery, policy))
                                             : enrol_all(read_vectors(arguments));
  gallery.save(arguments.model);
  if (!exists) say("created the model ", arguments.model);
  for (const std::string& note : notes) say(note);
  return done;
}

}  // namespace program
