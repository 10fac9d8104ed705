// The commands that need no model: `embed`, `compare` and `group`.
#include <algorithm>
#include <filesystem>
#include <functional>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include <lineament/face/compare.hpp>
#include <lineament/io/write_groups.hpp>

#include "answers.hpp"
#include "finder.hpp"
#include "messages.hpp"

namespace program {
namespace {

std::vector<lm::EmbeddedFace> faces_in(const lm::ImageView& image, const Arguments& arguments,
                                       const lm::Execution& policy) {
  return arguments.crops ? std::vector{lm::embed_crop(image)}
                         : lm::embed_faces(image, finder_for(arguments), policy);
}

Face embedded(const lm::EmbeddedFace& face) {
  const std::string reason(describe(face.fault.value_or(lm::Verdict::match)));
  if (!face.vector)
    return {face.place.box,
            [=] {
              return Json{{"reason", reason}};
            },
            [=] { return "no vector (" + reason + ')'; }};
  const auto numbers = [vector = *face.vector] {
    std::string line = vector.version;
    for (const float value : vector.identity) line += text(' ', value);
    return line;
  };
  return {face.place.box, [vector = *face.vector] { return as_json(vector); }, numbers};
}

Face grouped(const lm::GroupedFace& face) {
  if (const std::optional<lm::Index> group = face.group)
    return {face.place.box,
            [=] {
              return Json{{"group", *group + 1}};
            },
            [=] { return lm::group_name(*group); }};
  const std::string reason(face.fault ? describe(*face.fault) : "alone: too few other faces are like it");
  return {face.place.box,
          [=] {
            return Json{{"group", nullptr}, {"reason", reason}};
          },
          [=] { return "no group (" + reason + ')'; }};
}

lm::FaceVector read_vector(const std::filesystem::path& path, const Arguments& arguments,
                           const lm::Execution& policy) {
  const lm::Image image = lm::read_image(path);
  try {
    return arguments.crops ? vector_of(lm::embed_crop(image))
                           : lm::embed(image, finder_for(arguments), policy);
  } catch (const lm::NoPortrait& error) {
    throw lm::FileError(text(path, ": ", error.what()));
  }
}

/// Gives the number of groups.
lm::Index summarise(const std::vector<lm::GroupedPhoto>& photos) {
  lm::Index people = 0;
  lm::Index placed = 0;
  lm::Index rest = 0;
  for (const lm::GroupedPhoto& photo : photos) {
    for (const lm::GroupedFace& face : photo.faces) {
      people = std::max(people, face.group.value_or(-1) + 1);
      ++(face.group ? placed : rest);
    }
  }
  say("sorted ", count_of(placed, "face", "faces"), " into ", count_of(people, "group", "groups"),
      rest == 0 ? "" : "; " + count_of(rest, "more is", "more are") + " in none");
  return people;
}

}  // namespace

Status embed(const Arguments& arguments, const lm::Execution& policy) {
  const auto in_image = [&](const lm::Image& image, const lm::Execution& chosen) {
    std::vector<Face> faces;
    for (const lm::EmbeddedFace& face : faces_in(image, arguments, chosen)) faces.push_back(embedded(face));
    return faces;
  };
  return answer_each(arguments, in_image, policy);
}

Status compare(const Arguments& arguments, const lm::Execution& policy) {
  const lm::FaceVector first = read_vector(arguments.images.front(), arguments, policy);
  const auto [answer, score, threshold] =
      lm::compare(first, read_vector(arguments.images.back(), arguments, policy), arguments.false_accept);
  std::cout << (arguments.json ? line_of({{"images", Json::array({text(arguments.images.front()),
                                                                  text(arguments.images.back())})},
                                          {"answer", describe(answer)},
                                          {"score", score},
                                          {"threshold", threshold}})
                               : text(describe(answer), " (score ", score, ")\n"));
  return done;
}

Status group(const Arguments& arguments, const lm::Execution& policy) {
  if (!arguments.output.empty()) lm::require_place_for_groups(arguments.output);
  ProgressMeter meter;
  const std::vector<lm::GroupedPhoto> photos = lm::group_photos(
      arguments.images, [&](const lm::ImageView& image) { return faces_in(image, arguments, policy); },
      {.least_faces = arguments.least_faces, .progress = std::ref(meter)}, policy);

  Status status = done;
  for (const lm::GroupedPhoto& photo : photos) {
    Outcome outcome{.path = photo.path, .error = photo.error};
    for (const lm::GroupedFace& face : photo.faces) outcome.faces.push_back(grouped(face));
    status = std::max(status, print(outcome, arguments));
  }
  if (summarise(photos) == 0 || arguments.output.empty()) return status;
  const lm::WrittenGroups written = lm::write_groups(photos, arguments.output);
  say("wrote ", count_of(written.faces, "face", "faces"), " to ", arguments.output,
      ". Check the groups and give them names, and then train on it");
  if (written.left_out > 0)
    say("left out ", count_of(written.left_out, "face", "faces"),
        ": a list can hold only a photo's largest face, and only a path in UTF-8. Write a folder to keep "
        "them all");
  return status;
}

}  // namespace program
