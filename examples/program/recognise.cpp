// The commands that question images: `detect`, `identify` and `verify`.
#include <iostream>
#include <span>
#include <utility>
#include <vector>

#include <lineament/recipes/any_recogniser.hpp>

#include "answers.hpp"
#include "finder.hpp"
#include "messages.hpp"
#include "model.hpp"

namespace program {
namespace {

using Answers = std::vector<std::vector<Face>>;

lm::AnyRecogniser load_for_probing(const Arguments& arguments) {
  auto gallery = load_model(arguments.model);
  if (!gallery.calibration().can_name()) say(gallery.calibration().advice());
  return gallery;
}

/// Photos go one at a time. in_photo(photo, policy) gives the faces of one.
template <class InPhoto>
Status answer_photos(const Arguments& arguments, const InPhoto& in_photo, const lm::Execution& policy) {
  const auto examine = [&](std::span<const lm::Image> photos, const lm::Execution& chosen) {
    Answers answers;
    for (const lm::Image& photo : photos) answers.push_back(in_photo(photo, chosen));
    return answers;
  };
  return answer_each(arguments, 1, examine, policy);
}

}  // namespace

Status detect(const Arguments& arguments, const lm::Execution& policy) {
  const Finder finder = finder_for(arguments);
  const auto in_photo = [&](const lm::Image& photo, const lm::Execution& chosen) {
    std::vector<Face> faces;
    for (lm::Detection& place : finder.detect(photo, chosen)) faces.push_back({std::move(place)});
    return faces;
  };
  return answer_photos(arguments, in_photo, policy);
}

Status identify(const Arguments& arguments, const lm::Execution& policy) {
  const lm::AnyRecogniser gallery = load_for_probing(arguments);
  const lm::Top top{arguments.top};
  if (alignment_for(arguments, gallery)) {
    const Finder finder = finder_for(arguments);
    const auto in_photo = [&](const lm::Image& photo, const lm::Execution& chosen) {
      std::vector<Face> faces;
      for (lm::SeenFace& seen : lm::identify_faces(gallery, photo, finder, top, chosen))
        faces.push_back(
            {arguments.crops ? lm::Detection{bounds_of(photo)} : seen.place, std::move(seen.identity)});
      return faces;
    };
    return answer_photos(arguments, in_photo, policy);
  }
  const auto in_crops = [&](std::span<const lm::Image> crops, const lm::Execution& chosen) {
    Answers answers;
    for (lm::Identification& identity : gallery.identify(crops, top, chosen))
      answers.push_back({{{bounds_of(crops[answers.size()])}, std::move(identity)}});
    return answers;
  };
  return answer_each(arguments, 8, in_crops, policy);
}

Status verify(const Arguments& arguments, const lm::Execution& policy) {
  require_person(arguments);
  const lm::AnyRecogniser gallery = load_for_probing(arguments);
  const lm::Image face =
      read_sample(arguments.images.front(), alignment_for(arguments, gallery), finder_for(arguments), policy);
  const lm::Verification result = gallery.verify(arguments.person, face, policy);
  if (result) {
    std::cout << "match (score " << result.score << ")\n";
    return done;
  }
  std::cout << "no match (score " << result.score << "; " << describe(result.verdict) << ")\n";
  return no_match;
}

}  // namespace program
