// What the tutorials share. Each runs as  NAME [TRAINING PROBES],  given two folders or lists of face crops,
// or else on synthetic faces, and writes its pictures into the current folder.
#pragma once

#include <algorithm>
#include <exception>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include <lineament/eval/trials.hpp>
#include <lineament/face/train.hpp>
#include <lineament/io/read_faces.hpp>
#include <lineament/io/write_image.hpp>
#include <lineament/testing/drawn_faces.hpp>

namespace lm = lineament;

namespace tutorial {

using Picture = lm::Plane<float>;

template <class Gallery>
lm::Trials trials_of(const Gallery& gallery, const lm::Faces& probes) {
  lm::Trials trials;
  trials.add(gallery.score(probes.samples), gallery.people(), probes.people);
  return trials;
}

/// The percentage of the probes whose own person comes first.
template <class Gallery>
double rank_one(const Gallery& gallery, const lm::Faces& probes) {
  return 100 * trials_of(gallery, probes).rank(1).value;
}

struct Data {
  lm::Faces training;
  lm::Faces probes;

  template <class Recipe>
  void report(const std::string& title, const Recipe& recipe) const {
    std::cout << std::fixed << std::setprecision(1) << std::setw(6)
              << rank_one(lm::train(recipe, training, {.calibrate = false}), probes) << "%  " << title
              << '\n';
  }
};

inline lm::Planes<float> planes(const lm::Faces& faces) { return lm::to_planes(faces.samples, {64, 64}); }

/// From black at its least value to white at its greatest.
inline Picture stretched(const Picture& values) {
  return (values.array() - values.minCoeff()) / std::max(values.maxCoeff() - values.minCoeff(), 1e-20F);
}

/// Writes pictures of one size as one, `across` to a row.
inline void write_sheet(const std::string& name, const std::vector<Picture>& pictures, lm::Index across) {
  const lm::Index height = pictures.at(0).rows() + 2;
  const lm::Index width = pictures.at(0).cols() + 2;
  Picture sheet = Picture::Ones((std::ssize(pictures) + across - 1) / across * height, across * width);
  lm::Index place = 0;
  for (const Picture& picture : pictures) {
    sheet.block(place / across * height + 1, place % across * width + 1, height - 2, width - 2) = picture;
    ++place;
  }
  lm::write_image(name, lm::to_image(sheet));
  std::cout << "Wrote " << name << '\n';
}

inline int run(int count, char** words, void (*lesson)(const Data&)) try {
  if (count == 3) {
    lesson({lm::read_faces(words[1]), lm::read_faces(words[2])});
  } else if (count == 1) {
    std::cout << "These faces are SYNTHETIC drawings. Name a training source and a probe source to use real "
                 "ones.\n";
    lesson({lm::testing::DrawnFaces{}.draw(), lm::testing::DrawnFaces{.first_photo = 5}.draw()});
  } else {
    throw lm::InputError("expected no argument, or a training source and a probe source");
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

}  // namespace tutorial
