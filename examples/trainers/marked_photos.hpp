// The photos that the dense landmarks and the embedding are fitted to. TABLE has a heading and is sorted by
// person: a file in the folder FACES, the person, and the x, y and depth of 77 points, in pixels.
#pragma once

#include <string>
#include <vector>

#include <lineament/detect/built_in.hpp>
#include <lineament/face/align.hpp>
#include <lineament/face/degradations.hpp>
#include <lineament/landmarks/training.hpp>
#include <lineament/regress/ridge.hpp>
#include <lineament/testing/drawn_scenes.hpp>

#include "weights_header.hpp"

namespace trainer {

struct MarkedPhotos {
  std::vector<lm::MarkedPhoto> photos;
  std::vector<lm::Index> people;

  [[nodiscard]] lm::Index count() const { return std::ssize(photos); }

  /// Every eighth person, or all the others.
  [[nodiscard]] MarkedPhotos part(bool held_out) const {
    const lm::Selection chosen(people, [&](lm::Index person) { return (person % 8 == 0) == held_out; });
    MarkedPhotos some{{}, chosen.labels};
    for (const lm::Index i : chosen.samples) some.photos.push_back(lm::detail::at(photos, i));
    return some;
  }

  /// So that the weights work on the synthetic scenes of the demo, tests and benchmarks, which show other
  /// people. The last nine points and the depths are those of the first photo, moved onto each drawing.
  void add_drawn(lm::Index count, lm::Index each) {
    const lm::MarkedPhoto model = photos.front();
    const lm::Shape model_points(model.points.begin(), model.points.begin() + 68);
    for (lm::Index i = 0, first = people.back() + 1; i < count * each; ++i) {
      const lm::testing::Figure figure{
          .person = 1'000'000 + i / each, .centre = {88, 92}, .width = 128, .photo = i % each};
      const lm::testing::DrawnScene scene{{176, 184}, {figure}, lm::detail::to_size(i)};
      lm::MarkedPhoto drawn{lm::to_grey(scene.draw()), figure.points(), model.depths};
      const lm::Similarity move = lm::Similarity::between(model_points, drawn.points);
      for (std::size_t k = 68; k < model.points.size(); ++k) drawn.points.push_back(move(model.points[k]));
      photos.push_back(std::move(drawn));
      people.push_back(first + i / each);
    }
  }
};

inline MarkedPhotos read_marked_photos(const std::filesystem::path& table,
                                       const std::filesystem::path& folder) {
  MarkedPhotos all;
  std::vector<std::string> names;
  for (const auto& [line, fields] : read_table(table)) {
    lm::MarkedPhoto& photo = all.photos.emplace_back();
    photo.grey = lm::to_grey(lm::read_image(folder / fields.at(0)));
    for (std::size_t i = 0; i < lm::Anatomy::dense_points; ++i) {
      photo.points.push_back({std::stod(fields.at(3 * i + 2)), std::stod(fields.at(3 * i + 3))});
      photo.depths.push_back(std::stod(fields.at(3 * i + 4)));
    }
    names.push_back(fields[1]);
  }
  all.people = lm::number_people(names);
  return all;
}

/// As `portrait` would cut it out: by the built-in five points, from a box that is a little off. The points
/// are moved with it.
inline lm::MarkedFace portrait_of(const lm::MarkedPhoto& photo, lm::Random& random) {
  const lm::Image image = lm::to_image(photo.grey);
  const lm::Similarity error =
      lm::Similarity::of({0.03 * random.normal(), 0.03 * random.normal()}, std::exp(0.06 * random.normal()));
  const lm::Box box = box_of(lm::Anatomy::pose_at(photo.eyes()) * error);
  lm::Similarity found = lm::Anatomy::of(lm::five_point_landmarks().locate(image, box)).eyes();
  if (overlap(box_of(lm::Anatomy::pose_at(found)), box) < 0.5)
    found = photo.eyes();  // it would not be detected

  constexpr lm::Framing loose = lm::Framing::loose();
  lm::Image face = lm::framed(image, found, loose);
  const lm::Similarity eyes = loose.eyes_in(face.size());
  return {std::move(face), box_of(lm::Anatomy::pose_at(eyes)), (eyes * found.inverse())(photo.points)};
}

}  // namespace trainer
