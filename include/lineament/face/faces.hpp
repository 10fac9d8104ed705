// Images of faces, with names.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/face/batch.hpp>
#include <lineament/gallery/labelled.hpp>

namespace lineament {

/// Images of faces, and whose each is.
template <ImageRange Samples>
struct Labelled<Samples> {
  Samples samples{};                   ///< A range of images or views.
  std::vector<std::string> people{};   ///< A name for each image.
  std::vector<std::string> sources{};  ///< Where each came from, for messages. May be left empty.
  /// Set if the faces were aligned by it. A gallery trained on them can then take photos.
  std::optional<Framing> framing{};
};

/// Face vectors or encoded faces, and whose each is.
template <class Samples>
requires std::same_as<Samples, std::vector<FaceVector>> || std::same_as<Samples, FaceBatch>
struct Labelled<Samples> {
  Samples samples{};                   ///< From `embed`, or from a gallery's `encode`.
  std::vector<std::string> people{};   ///< A name for each face.
  std::vector<std::string> sources{};  ///< Where each came from. May be left empty.
};

/// Labelled images that own their pixels.
using Faces = Labelled<std::vector<Image>>;

/// `Faces` that are known to be aligned. Training the default on them compiles none of its code for crops.
struct Portraits : Faces {
  /// From faces that have a framing, such as a `subset` of these.
  Portraits& operator=(Faces faces) {
    detail::require(faces.framing.has_value(), "expected portraits, got crops");
    Faces::operator=(std::move(faces));
    return *this;
  }
};

}  // namespace lineament
