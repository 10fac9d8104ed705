// Fits the built-in detector and landmarks:
//   train_face_detector POINTS FACES SHEET BACKGROUNDS > weights/face_detector.hpp
// POINTS is a table with a heading, sorted by person: a file in the folder FACES, the person, and the x and y
// of five points. SHEET is an image tiled with 36x36 faces. BACKGROUNDS is a folder of photos with no face.
#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include <lineament/detect/training.hpp>
#include <lineament/landmarks/anatomy.hpp>
#include <lineament/serial/embedded.hpp>
#include <lineament/testing/drawn_scenes.hpp>

#include "weights_header.hpp"

namespace {

using Faces = std::vector<lm::MarkedFace>;

struct Parts {
  Faces fitted;
  Faces held_out;
};

lm::MarkedFace marked(lm::Image image, const lm::Shape& points) {
  return {std::move(image), box_of(lm::Anatomy::of(points).pose()), points};
}

lm::MarkedFace mirrored(const lm::MarkedFace& face) {
  lm::Shape points = face.points;
  std::reverse(points.begin(), points.begin() + 4);
  for (lm::Point& point : points) point.x = static_cast<double>(face.image.size().width) - point.x;
  return marked(lm::upright(face.image, 2), points);
}

/// The people of the last eighth are held out.
Parts read_marked(const std::filesystem::path& table, const std::filesystem::path& folder) {
  const auto rows = trainer::read_table(table);
  const std::string& last_fitted = rows[rows.size() * 7 / 8].fields.at(1);
  Parts parts;
  for (const auto& [line, fields] : rows) {
    lm::Shape points;
    for (std::size_t i = 2; i < 12; i += 2)
      points.push_back({std::stod(fields.at(i)), std::stod(fields.at(i + 1))});
    const bool fitted = parts.fitted.size() <= rows.size() * 7 / 8 || fields[1] == last_fitted;
    (fitted ? parts.fitted : parts.held_out).push_back(marked(lm::read_image(folder / fields[0]), points));
  }
  return parts;
}

/// So that the detector works on the synthetic scenes of the demo, tests and benchmarks, which show other
/// people.
void add_drawn_faces(Faces& faces) {
  for (lm::Index person = 0; person < 300; ++person) {
    const lm::testing::Figure figure{.person = 1'000'000 + person, .centre = {64, 64}, .width = 80};
    const lm::Anatomy face = lm::Anatomy::of(figure.points());
    faces.push_back(
        marked(lm::testing::DrawnScene{{128, 128}, {figure}, lm::detail::to_size(person)}.draw(),
               {face.left_outer, face.left_inner, face.right_inner, face.right_outer, face.nose}));
  }
}

lm::Landmarks fit_landmarks(const Faces& faces, const lm::Execution& policy) {
  const Faces augmentations = policy.collect(6 * std::ssize(faces), [&](lm::Index i) {
    const lm::MarkedFace& photo = lm::detail::at(faces, i / 6);
    lm::MarkedFace face = i % 2 == 0 ? photo : mirrored(photo);
    if (i % 6 < 2) return face;
    return lm::detail::augmented(face, lm::Anatomy::of(face.points).pose(),
                                 lm::Random(lm::Random(lm::detail::to_size(i)).bits()));
  });
  return lm::LandmarkCascade<>{.regressor = {{0.05}}, .starts = 3}.fit(augmentations, policy);
}

/// Each tile with its reflection around it, and the points that the locator finds.
Faces label_sheet(const lm::Image& sheet, const lm::Landmarks& landmarks, const lm::Execution& policy) {
  constexpr lm::Index side = 36;
  constexpr lm::Index border = 14;
  const lm::Plane<float> grey = lm::to_grey(sheet);
  const lm::Index across = grey.cols() / side;
  const auto reflected = [](lm::Index i) { return i < 0 ? -1 - i : std::min(i, 2 * side - 1 - i); };
  return policy.collect(across * (grey.rows() / side), [&](lm::Index tile) {
    const lm::Image image = lm::to_image<float>(
        lm::Plane<float>::NullaryExpr(side + 2 * border, side + 2 * border, [&](lm::Index y, lm::Index x) {
          return grey(tile / across * side + reflected(y - border),
                      tile % across * side + reflected(x - border));
        }));
    const lm::Shape rough = landmarks.locate(image, {border + 3, border + 4, 30, 30});
    return marked(image, landmarks.locate(image, box_of(landmarks.pose(rough))));
  });
}

void report_eye_error(const lm::FaceDetector& detector, const Faces& faces) {
  std::vector<double> errors;
  for (const lm::MarkedFace& face : faces) {
    const lm::Anatomy truth = lm::Anatomy::of(face.points);
    double error = 1;  // for a face that is missed
    for (const lm::Detection& detection : detector.detect(face.image)) {
      const lm::Anatomy found = lm::Anatomy::of(detection.points);
      error = std::min(error, ((found.left_eye() - truth.left_eye()).length() +
                               (found.right_eye() - truth.right_eye()).length()) /
                                  2 / truth.eyes().scale());
    }
    errors.push_back(error);
  }
  std::ranges::sort(errors);
  std::cerr << "Eye error on " << errors.size() << " held-out photos, in eye distances: median "
            << errors[errors.size() / 2] << ", 95th percentile " << errors[errors.size() * 95 / 100]
            << "; missed " << std::ranges::count(errors, 1) << '\n';
}

void train(trainer::Arguments words, const lm::Execution& policy) {
  auto [fitted, held_out] = read_marked(words[0], words[1]);
  add_drawn_faces(fitted);
  const lm::Landmarks landmarks = fit_landmarks(fitted, policy);
  const Faces tiles = label_sheet(lm::read_image(words[2]), landmarks, policy);
  // The trainer holds out the last eighth, which thus has both kinds.
  Faces faces = fitted;
  faces.insert(faces.end(), tiles.begin(), tiles.end());
  faces.insert(faces.end(), held_out.begin(), held_out.end());
  std::vector<lm::Image> backgrounds = lm::read_strangers(words[3], policy).samples;
  lm::Random(0).shuffle(backgrounds);

  const auto progress = [](const lm::Progress& now) {
    if (now.done % 16 == 0) std::cerr << now.step << ": " << now.done << " of " << now.total << '\n';
  };
  const lm::FaceDetector detector =
      lm::train_detector(landmarks, faces, backgrounds, {.progress = progress}, policy);
  report_eye_error(detector, held_out);
  trainer::print_header(
      "// Made by examples/trainers/face_detector.cpp from Labeled Faces in the Wild (Huang, Ramesh, Berg "
      "and\n"
      "// Learned-Miller 2007) with model-labelled points, Caltech 10,000 Web Faces (Fink and Fergus; "
      "cropped by Hays),\n"
      "// and backgrounds from Wu et al. 2008 and SUN (Xiao et al. 2010), chosen by Hays.\n",
      "#include <string_view>\n", lm::embedded_source(detector, "face_detector"));
}

}  // namespace

int main(int count, char** words) {
  return trainer::run({words, words + count}, 4, "POINTS FACES SHEET BACKGROUNDS", train);
}
