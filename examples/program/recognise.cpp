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

Face found(const lm::Detection& place, std::size_t number) {
  const auto json = [=] {
    Json members{{"score", place.score}};
    for (const lm::Point point : place.points)
      members["points"].push_back({rounded(point.x, 10), rounded(point.y, 10)});
    return members;
  };
  return {place.box, json, [score = place.score] { return text("score ", score); }, std::to_string(number)};
}

Face identified(const lm::Box& box, const lm::Identification& result) {
  const auto json = [=] {
    Json members{{"person", or_null(result.person)}};
    if (!result.person) members["reason"] = describe(result.verdict);
    members["candidates"] = Json::array();
    for (const auto& [person, score] : result.candidates)
      members["candidates"].push_back({{"person", person}, {"score", score}});
    return members;
  };
  const auto words = [=] {
    std::string lines =
        lm::printable(result.person.value_or(text("unknown (", describe(result.verdict), ')')));
    for (const auto& [person, score] : result.candidates)
      lines += text("\n  ", score, '\t', lm::printable(person));
    return lines;
  };
  return {box, json, words, result.person.value_or("unknown"), result.person.has_value()};
}

}  // namespace

Status detect(const Arguments& arguments, const lm::Execution& policy) {
  const Finder finder = finder_for(arguments);
  const auto in_photo = [&](const lm::Image& photo, const lm::Execution& chosen) {
    std::vector<Face> faces;
    for (const lm::Detection& place : finder.detect(photo, chosen))
      faces.push_back(found(place, faces.size() + 1));
    return faces;
  };
  return answer_each(arguments, in_photo, policy);
}

Status identify(const Arguments& arguments, const lm::Execution& policy) {
  const lm::AnyRecogniser gallery = load_for_probing(arguments);
  const lm::Top top{arguments.top};
  if (alignment_for(arguments, gallery)) {
    const Finder finder = finder_for(arguments);
    const auto in_photo = [&](const lm::Image& photo, const lm::Execution& chosen) {
      std::vector<Face> faces;
      for (const lm::SeenFace& seen : lm::identify_faces(gallery, photo, finder, top, chosen))
        faces.push_back(identified(arguments.crops ? bounds_of(photo) : seen.place.box, seen.identity));
      return faces;
    };
    return answer_each(arguments, in_photo, policy);
  }
  const auto in_crops = [&](std::span<const lm::Image> crops, const lm::Execution& chosen) {
    Answers answers;
    for (const lm::Identification& identity : gallery.identify(crops, top, chosen))
      answers.push_back({identified(bounds_of(crops[answers.size()]), identity)});
    return answers;
  };
  return answer_each(arguments, 8, in_crops, policy);
}

Status verify(const Arguments& arguments, const lm::Execution& policy) {
  require_person(arguments);
  const lm::AnyRecogniser gallery = load_for_probing(arguments);
  const lm::Image face =
      read_sample(arguments.images.front(), alignment_for(arguments, gallery), finder_for(arguments), policy);
  const lm::Verification result = gallery.verify(lm::name_in(gallery, arguments.person), face, policy);
  if (result) {
    std::cout << "match (score " << result.score << ")\n";
    return done;
  }
  std::cout << "no match (score " << result.score << "; " << describe(result.verdict) << ")\n";
  return no_match;
}

}  // namespace program
