#include "answers.hpp"

#include <filesystem>
#include <iostream>
#include <string>
#include <utility>

#include <nlohmann/json.hpp>

#include <lineament/io/annotate.hpp>

#include "accelerator.hpp"
#include "messages.hpp"
#include "outputs.hpp"

namespace program {
namespace {

using Json = nlohmann::ordered_json;

struct Outcome {
  std::string path;
  std::filesystem::path drawing{};
  std::vector<Face> faces{};
  std::optional<std::string> error{};
  std::optional<std::int64_t> device_cycles{};
};

void draw(const Outcome& outcome, const lm::Image& image) {
  std::vector<lm::Annotation> annotations;
  for (const auto& [place, identity] : outcome.faces)
    annotations.push_back(
        {place.box, identity ? identity->person.value_or("unknown") : "", !identity || identity->person});
  write_result(outcome.drawing, lm::annotate(image, annotations));
}

template <class Work>
void attempt(Outcome& outcome, const Work& work) {
  try {
    work();
  } catch (const lm::FileError& error) {
    outcome.error = error.what();
  }
}

void examine_together(std::span<Outcome> outcomes, const Examine& examine, Accelerator& accelerator,
                      const lm::Execution& host) {
  std::vector<lm::Image> images;
  std::vector<Outcome*> readable;
  for (Outcome& outcome : outcomes) {
    attempt(outcome, [&] { images.push_back(lm::read_image(outcome.path)); });
    if (!outcome.error) readable.push_back(&outcome);
  }
  std::vector<std::vector<Face>> faces;
  try {
    outcomes.front().device_cycles =
        accelerator.run([&](const lm::Execution& policy) { faces = examine(images, policy); }, host);
  } catch (const lm::InputError& error) {
    for (Outcome* const outcome : readable) outcome->error = outcome->path + ": " + error.what();
  }
  for (std::size_t i = 0; i < faces.size(); ++i) {
    readable[i]->faces = std::move(faces[i]);
    if (!readable[i]->drawing.empty()) attempt(*readable[i], [&] { draw(*readable[i], images[i]); });
  }
}

Json as_json(const Face& face) {
  const auto [x, y, width, height] = face.place.box;
  Json json{{"box", {x, y, width, height}}};
  if (!face.identity) {
    json["score"] = face.place.score;
    for (const lm::Point point : face.place.points)
      json["points"].push_back({std::round(10 * point.x) / 10, std::round(10 * point.y) / 10});
    return json;
  }
  const lm::Identification& result = *face.identity;
  json["person"] = result.person ? Json(*result.person) : Json();
  if (!result.person) json["reason"] = describe(result.verdict);
  json["candidates"] = Json::array();
  for (const auto& [person, score] : result.candidates)
    json["candidates"].push_back({{"person", person}, {"score", score}});
  return json;
}

std::string as_json(const Outcome& outcome) {
  Json line{{"image", outcome.path}, {"faces", Json::array()}};
  if (outcome.error) line["error"] = *outcome.error;
  if (outcome.device_cycles) line["device_cycles"] = *outcome.device_cycles;
  for (const Face& face : outcome.faces) line["faces"].push_back(as_json(face));
  return line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';  // a path need not be UTF-8
}

std::string as_text(const Outcome& outcome, bool crops) {
  const std::string path = lm::printable(outcome.path);
  std::string lines = outcome.faces.empty() && !outcome.error ? path + ": no face\n" : "";
  lm::Index number = 0;
  for (const auto& [place, identity] : outcome.faces) {
    lines += crops ? path + ": "
                   : text(path, " #", ++number, ", ", place.box.size(), " at ", place.box.x, ',', place.box.y,
                          ": ");
    if (!identity) {
      lines += text("score ", place.score, '\n');
      continue;
    }
    lines += identity->person.value_or(text("unknown (", describe(identity->verdict), ')')) + '\n';
    for (const auto& [person, score] : identity->candidates) lines += text("  ", score, '\t', person, '\n');
  }
  return lines;
}

}  // namespace

Status answer_each(const Arguments& arguments, lm::Index together, const Examine& examine,
                   const lm::Execution& policy) {
  const auto drawings = arguments.output.empty() ? std::vector<std::filesystem::path>()
                                                 : prepare_outputs(arguments, ".faces.png");
  const auto accelerator = Accelerator::chosen_by(arguments);
  if (arguments.device != "cpu") together = 1;  // so that each image has its own count of cycles
  Status status = done;
  ProgressMeter meter;
  // Answers are printed a stretch at a time, so memory does not grow with the number of images.
  lm::Execution().run_blocks(
      std::ssize(arguments.images), 64 * together, [&](lm::Index first, lm::Index count) {
        meter({"images", first, std::ssize(arguments.images)});
        std::vector<Outcome> outcomes;
        for (auto i = static_cast<std::size_t>(first); std::ssize(outcomes) < count; ++i)
          outcomes.push_back({arguments.images[i], drawings.empty() ? "" : drawings[i]});
        policy.run_blocks(count, together, [&](lm::Index from, lm::Index length) {
          examine_together({outcomes.begin() + from, outcomes.begin() + from + length}, examine, *accelerator,
                           policy);
        });
        for (const Outcome& outcome : outcomes) {
          if (outcome.error) {
            say(*outcome.error);
            status = failed;
          }
          std::cout << (arguments.json ? as_json(outcome) : as_text(outcome, arguments.crops));
        }
      });
  accelerator->summarise();
  return status;
}

}  // namespace program
