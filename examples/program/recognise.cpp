// The commands that question a model: `identify` and `verify`.
#include <iostream>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <lineament/io/read_image.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "commands.hpp"
#include "messages.hpp"

namespace program {
namespace {

using Json = nlohmann::ordered_json;

struct Outcome {
  std::string path;
  lm::Size size{};
  lm::Identification result{};
  std::optional<std::string> error{};
};

/// An image that cannot be read gets an error of its own, and the rest go on.
void identify_together(const lm::AnyRecogniser& gallery, std::span<Outcome> outcomes, lm::Top top,
                       const lm::Execution& policy) {
  std::vector<lm::Image> images;
  for (Outcome& outcome : outcomes) {
    try {
      outcome.size = images.emplace_back(lm::read_image(outcome.path)).size();
    } catch (const lm::FileError& error) {
      outcome.error = error.what();
    }
  }
  std::vector<lm::Identification> results = gallery.identify(images, top, policy);
  auto next = results.begin();
  for (Outcome& outcome : outcomes) {
    if (!outcome.error) outcome.result = std::move(*next++);
  }
}

std::string as_json(const Outcome& outcome) {
  Json line{{"image", outcome.path}, {"faces", Json::array()}};
  if (outcome.error) {
    line["error"] = *outcome.error;
  } else {
    const lm::Identification& result = outcome.result;
    Json face{{"box", {0, 0, outcome.size.width, outcome.size.height}},
              {"person", result.person ? Json(*result.person) : Json()}};
    if (!result.person) face["reason"] = describe(result.verdict);
    face["candidates"] = Json::array();
    for (const auto& [person, score] : result.candidates)
      face["candidates"].push_back({{"person", person}, {"score", score}});
    line["faces"].push_back(face);
  }
  return line.dump(-1, ' ', false, Json::error_handler_t::replace);  // a path need not be UTF-8
}

std::string as_text(const Outcome& outcome) {
  using lm::detail::text;
  const lm::Identification& result = outcome.result;
  std::string lines = lm::detail::printable(outcome.path) + ": " +
                      (result.person ? *result.person : text("unknown (", describe(result.verdict), ')'));
  for (const auto& [person, score] : result.candidates) lines += text("\n  ", score, '\t', person);
  return lines;
}

lm::AnyRecogniser load_for_probing(const Arguments& arguments) {
  require_crops(arguments);
  auto gallery = lm::AnyRecogniser::load(arguments.model);
  if (!gallery.calibration().can_name()) say(gallery.calibration().advice());
  return gallery;
}

}  // namespace

Status identify(const Arguments& arguments, const lm::Execution& policy) {
  const lm::AnyRecogniser gallery = load_for_probing(arguments);
  Status status = done;
  ProgressMeter meter;
  // Answers are printed a stretch at a time, so memory does not grow with the number of images.
  lm::Execution().run_blocks(std::ssize(arguments.images), 512, [&](lm::Index first, lm::Index count) {
    meter({"identifying", first, std::ssize(arguments.images)});
    std::vector<Outcome> outcomes;
    for (lm::Index i = first; i < first + count; ++i)
      outcomes.push_back({lm::detail::at(arguments.images, i)});
    policy.run_blocks(count, 8, [&](lm::Index from, lm::Index length) {
      identify_together(gallery, {&lm::detail::at(outcomes, from), lm::detail::to_size(length)},
                        {arguments.top}, policy);
    });
    for (const Outcome& outcome : outcomes) {
      if (outcome.error) {
        say(*outcome.error);
        status = failed;
      }
      if (arguments.json || !outcome.error)
        std::cout << (arguments.json ? as_json(outcome) : as_text(outcome)) << '\n';
    }
  });
  return status;
}

Status verify(const Arguments& arguments, const lm::Execution& policy) {
  const lm::Verification result =
      load_for_probing(arguments).verify(arguments.person, lm::read_image(arguments.images.front()), policy);
  if (result) {
    std::cout << "match (score " << result.score << ")\n";
    return done;
  }
  std::cout << "no match (score " << result.score << "; " << describe(result.verdict) << ")\n";
  return no_match;
}

}  // namespace program
