// Fits the built-in locator of 77 points:  train_dense_landmarks TABLE FACES > weights/dense_landmarks.hpp
// marked_photos.hpp describes the input. Every eighth person is held out, to measure the error.
#include <algorithm>
#include <iostream>
#include <vector>

#include <lineament/landmarks/dense.hpp>
#include <lineament/serial/embedded.hpp>

#include "marked_photos.hpp"

namespace {

/// Each photo as it is and mirrored, three times over, and then as often degraded.
std::vector<lm::MarkedFace> views_of(const trainer::MarkedPhotos& all, const lm::Execution& policy) {
  constexpr lm::Index views = 12;
  return policy.collect(views * all.count(), [&](lm::Index i) {
    lm::Random random = lm::Random::numbered(1, i);
    const lm::MarkedPhoto& original = lm::detail::at(all.photos, i / views);
    lm::MarkedPhoto photo = i % 2 == 0 ? original : original.mirrored();
    const auto apply_one_of = [&](const auto& changes) {
      lm::detail::at(changes, random.below(std::ssize(changes)))(photo, random);
    };
    if (i % views >= 10) apply_one_of(lm::degrade::worn);
    if (i % views >= 6 && i % views != 10) apply_one_of(lm::degrade::all);
    lm::MarkedFace face = trainer::portrait_of(photo, random);
    face.image = lm::VisiblePart(face.image).filled();
    return face;
  });
}

/// A face's error is the mean distance of its points from their labels, over its eye distance.
void report(const lm::DenseLandmarks& locator, const trainer::MarkedPhotos& held_out) {
  std::vector<double> errors;
  lm::Random random(0);
  for (const lm::MarkedPhoto& photo : held_out.photos) {
    const lm::MarkedFace face = trainer::portrait_of(photo, random);
    const lm::Shape found = locator.locate(lm::VisiblePart(face.image).filled(), face.box);
    double sum = 0;
    for (std::size_t i = 0; i < found.size(); ++i) sum += (found[i] - face.points[i]).length();
    errors.push_back(100 * sum / static_cast<double>(found.size()) /
                     lm::Anatomy::of(face.points).eyes().scale());
  }
  std::sort(errors.begin(), errors.end());
  std::cerr << "Error in " << errors.size() << " photos of held-out people, % of the eye distance: median "
            << errors[errors.size() / 2] << ", 95th percentile " << errors[errors.size() * 19 / 20] << '\n';
}

void train(trainer::Arguments words, const lm::Execution& policy) {
  const trainer::MarkedPhotos all = trainer::read_marked_photos(words[0], words[1]);
  trainer::MarkedPhotos fitted = all.part(/*held_out=*/false);
  fitted.add_drawn(200, 1);
  const lm::LandmarkCascade<lm::LowRank<lm::Quantised<lm::Ridge>>, lm::GradientsAtPoints> cascade{
      .regressor = {{lm::Ridge{0.15}}, 32},
      .stages = std::ssize(lm::GradientsAtPoints::resolutions),
      .starts = 1};
  const lm::DenseLandmarks locator = cascade.fit(views_of(fitted, policy), policy);
  report(locator, all.part(/*held_out=*/true));
  trainer::print_header(
      "// Made by examples/trainers/dense_landmarks.cpp from Labeled Faces in the Wild (Huang, Ramesh, Berg "
      "and\n"
      "// Learned-Miller 2007), with points model-labelled by MediaPipe Face Mesh.\n",
      "#include <string_view>\n", lm::embedded_source(locator, "dense_landmarks"));
}

}  // namespace

int main(int count, char** words) { return trainer::run({words, words + count}, 2, "TABLE FACES", train); }
