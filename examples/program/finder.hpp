// How the program gets from images to faces, as the command line and the model ask.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lineament/face/photos.hpp>
#include <lineament/io/face_file.hpp>
#include <lineament/recipes/standard.hpp>

#include "commands.hpp"
#include "messages.hpp"

namespace program {

/// A `Detector` of whichever kind the options choose.
struct Finder {
  std::function<std::vector<lm::Detection>(const lm::ImageView&, const lm::Execution&)> detect;
};

/// `guess` says whether a crop that shows no clear face is still taken for one.
Finder finder_in_crops(bool guess = true);
Finder finder_for(const Arguments& arguments, bool guess = true);

/// The framing to align to, or nothing if the images are crops for a model of crops.
template <class Model>
std::optional<lm::Framing> alignment_for(const Arguments& arguments, const lm::Gallery<Model>& gallery) {
  require(
      arguments.crops || gallery.quality().framing, arguments.model,
      " was trained on crops, whose framing is unknown, so it cannot take photos: pass --crops with images "
      "framed as in training, or train it without --crops");
  return gallery.quality().framing;
}

/// The framing to align to for a new model of the method. Any takes the loose one, but cutting the close one
/// from the photo itself keeps more detail.
inline std::optional<lm::Framing> alignment_for(const Arguments& arguments, std::string_view method) {
  if (arguments.crops) return std::nullopt;
  return method == lm::Standard::name ? lm::Framing::loose() : lm::Framing{};
}

/// What `read_samples` asks of its images.
struct Needed {
  bool everybody = true;
  lm::Index least_side = 0;
  bool group_photos = true;
  /// If set, it hears of each file that cannot be read, and the rest go on.
  lm::OnNote unreadable{};
};

/// The crops, or the dominant face of each. It says which it leaves out.
lm::Faces read_samples(const Arguments& arguments, const std::vector<lm::FaceFile>& files,
                       const std::optional<lm::Framing>& framing, const Needed& needed,
                       const lm::Execution& policy);

/// For what `read_samples` gave from this source.
void require_some_face(const std::filesystem::path& source, const lm::Faces& samples);

/// The crop, or every face of the photo, in the order in which `detect` numbers them.
std::vector<lm::Image> read_every_face(const Arguments& arguments, const std::filesystem::path& path,
                                       const std::optional<lm::Framing>& framing,
                                       const lm::Execution& policy);

/// As `read_samples`, for one image, which must show a face.
lm::Image read_sample(const std::filesystem::path& path, const std::optional<lm::Framing>& framing,
                      const Finder& finder, const lm::Execution& policy);

}  // namespace program
