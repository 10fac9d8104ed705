#include "answers.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <string>
#include <utility>

#include <lineament/io/annotate.hpp>

#include "accelerator.hpp"
#include "messages.hpp"
#include "outputs.hpp"

namespace program {
namespace {

void draw(const Outcome& outcome, const lm::Image& image) {
  std::vector<lm::Annotation> annotations;
  for (const Face& face : outcome.faces) annotations.push_back({face.box, face.label, face.known});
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
    for (Outcome* const outcome : readable) outcome->error = text(outcome->path, ": ", error.what());
  }
  for (std::size_t i = 0; i < faces.size(); ++i) {
    readable[i]->faces = std::move(faces[i]);
    if (!readable[i]->drawing.empty()) attempt(*readable[i], [&] { draw(*readable[i], images[i]); });
  }
}

std::string json_of(const Outcome& outcome) {
  Json line{{"image", text(outcome.path)}, {"faces", Json::array()}};
  if (outcome.error) line["error"] = *outcome.error;
  if (outcome.device_cycles) line["device_cycles"] = *outcome.device_cycles;
  for (const Face& face : outcome.faces)
    line["faces"].emplace_back(Json{{"box", as_json(face.box)}}).update(face.json());
  return line_of(line);
}

std::string text_of(const Outcome& outcome, bool crops) {
  const std::string path = lm::printable(text(outcome.path));
  std::string lines = outcome.faces.empty() && !outcome.error ? path + ": no face\n" : "";
  lm::Index number = 0;
  for (const Face& face : outcome.faces) {
    lines +=
        crops ? path : text(path, " #", ++number, ", ", face.box.size(), " at ", face.box.x, ',', face.box.y);
    lines += ": " + face.text() + '\n';
  }
  return lines;
}

}  // namespace

Status print(const Outcome& outcome, const Arguments& arguments) {
  if (outcome.error) say(*outcome.error);
  std::cout << (arguments.json ? json_of(outcome) : text_of(outcome, arguments.crops));
  return outcome.error ? failed : done;
}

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
        for (const Outcome& outcome : outcomes) status = std::max(status, print(outcome, arguments));
      });
  accelerator->summarise();
  return status;
}

Status answer_each(const Arguments& arguments,
                   const std::function<std::vector<Face>(const lm::Image&, const lm::Execution&)>& examine,
                   const lm::Execution& policy) {
  const auto each = [&](std::span<const lm::Image> images, const lm::Execution& chosen) {
    std::vector<std::vector<Face>> answers;
    for (const lm::Image& image : images) answers.push_back(examine(image, chosen));
    return answers;
  };
  return answer_each(arguments, 1, each, policy);
}

}  // namespace program
