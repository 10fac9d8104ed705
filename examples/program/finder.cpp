#include "finder.hpp"

#include <filesystem>
#include <functional>
#include <system_error>
#include <utility>

#include <lineament/detect/given.hpp>
#include <lineament/io/read_portraits.hpp>
#include <lineament/skin/detectors.hpp>

#include "messages.hpp"

namespace program {
namespace {

template <lm::Detector Detect>
Finder finder_of(Detect detector) {
  return {[detector = std::move(detector)](const lm::ImageView& image, const lm::Execution& policy) {
    return detector.detect(image, policy);
  }};
}

}  // namespace

Finder finder_in_crops(bool guess) { return finder_of(lm::InCrop{guess}); }

Finder finder_for(const Arguments& arguments, bool guess) {
  if (arguments.crops) return finder_in_crops(guess);
  const lm::FaceDetector detector = lm::face_detector().searching({arguments.smallest});
  return arguments.skin ? finder_of(lm::SkinFiltered{detector}) : finder_of(detector);
}

lm::Faces read_samples(const Arguments& arguments, const std::vector<lm::FaceFile>& files,
                       const std::optional<lm::Framing>& framing, const Needed& needed,
                       const lm::Execution& policy) {
  ProgressMeter meter;
  if (!framing)
    return lm::read_crops(files, {.progress = std::ref(meter), .unreadable = needed.unreadable}, policy);
  const lm::PortraitOptions options{.framing = *framing,
                                    .everybody = needed.everybody,
                                    .least_side = needed.least_side,
                                    .progress = std::ref(meter),
                                    .notify = [](const std::string& note) { say(note); },
                                    .group_photos = needed.group_photos,
                                    .unreadable = needed.unreadable};
  try {
    return lm::read_portraits(files, options, finder_for(arguments, /*guess=*/false), policy);
  } catch (const lm::NoPortrait& error) {
    throw lm::InputError(text(error.what(), arguments.crops || needed.least_side > 0
                                                ? ""
                                                : ". If the images are already cut to faces, pass --crops"));
  }
}

void require_some_face(const std::filesystem::path& source, const lm::Faces& samples) {
  require(!samples.people.empty(), source,
          ": no photo shows a usable face. If the images are already cut to faces, pass --crops");
}

std::vector<lm::Image> read_every_face(const Arguments& arguments, const std::filesystem::path& path,
                                       const std::optional<lm::Framing>& framing,
                                       const lm::Execution& policy) {
  if (!framing) return lm::read_crops({{path, {}}}).samples;
  const lm::Image photo = lm::read_image(path);
  return lm::align_each(photo, finder_for(arguments, /*guess=*/false).detect(photo, policy), *framing,
                        policy);
}

lm::Image read_sample(const std::filesystem::path& path, const std::optional<lm::Framing>& framing,
                      const Finder& finder, const lm::Execution& policy) {
  lm::Image image = lm::read_image(path);
  if (!framing) return image;
  try {
    return lm::portrait(image, *framing, finder, policy);
  } catch (const lm::InputError& error) {
    throw lm::FileError(text(path, ": ", error.what()));
  }
}

}  // namespace program
