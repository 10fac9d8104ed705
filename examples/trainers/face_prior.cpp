// Fits the weights that the default recogniser ships:  train_face_prior LIST > weights/face_prior.hpp
// LIST names 110x110 grey faces, centred and with their eyes about 25 pixels apart, and whose each is.
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <lineament/detect/portraits.hpp>
#include <lineament/eval/splits.hpp>
#include <lineament/features/texture.hpp>
#include <lineament/gallery/reference.hpp>
#include <lineament/gallery/train.hpp>
#include <lineament/image/jitter.hpp>
#include <lineament/match/nearest_neighbour.hpp>
#include <lineament/subspace/lda.hpp>
#include <lineament/subspace/pretrained.hpp>

#include "weights_header.hpp"

namespace {

constexpr lm::Box close_frame{22, 19, 67, 77};
constexpr lm::Box tall_frame{22, 10, 66, 80};

lm::Faces framed(lm::Faces faces, lm::Box frame) {
  for (lm::Image& face : faces.samples) face = lm::Image(face.view().crop(frame));
  return faces;
}

/// The mean and the discriminant directions, over several views of each photo.
/// Without the spoiled ones, strangers who shared a shadow or a noisy camera would look alike.
lm::Matrix<float> fit_prior(const lm::Faces& faces, const lm::Execution& policy) {
  const std::vector<std::pair<lm::Box, lm::Jitter>> ways{{close_frame, {}},
                                                         {tall_frame, {.mirror = true}},
                                                         {close_frame, {.mirror = true, .turn = 0.04}},
                                                         {close_frame, {.spoil = true}},
                                                         {tall_frame, {.turn = 0.04, .spoil = true}}};
  lm::Faces views;
  for (std::size_t i = 0; i < faces.samples.size(); ++i) {
    for (const auto& [frame, jitter] : ways)
      views.samples.push_back(lm::to_image(jitter.filter(lm::to_grey(faces.samples[i].view().crop(frame)))));
    views.people.resize(views.samples.size(), faces.people[i]);
  }
  const lm::Planes<float> textures = lm::detail::training_features<float>(
      std::tuple{lm::Resize{}, lm::face_texture()}, lm::detail::ImageBatch(views.samples), policy);
  const auto lda = lm::Lda{.shrinkage = 0.2, .components = 104, .evenness = 0.5}.fit(
      textures.pixels, lm::number_people(views.people), policy);
  const lm::Vector<float> norms = lda.project(textures.pixels, policy).colwise().norm();
  const float usual_norm = norms.reshaped(std::ssize(ways), std::ssize(faces.people)).row(0).mean();
  return lm::joined_columns<float>(lda.mean(), lda.basis() / usual_norm);
}

/// What people who had no part in the fit score under it.
std::string reference_source(const lm::Packed& prior, const lm::Faces& singles, const lm::Faces& albums,
                             const lm::Execution& policy) {
  const std::vector<lm::PackedColumn> columns = prior.columns();
  const auto witness = lm::pipeline(lm::Resize{}, lm::face_texture(), lm::Pretrained{columns},
                                    lm::NearestNeighbour<lm::WaryCosine>{});
  const auto strangers = lm::train(witness, singles, {}, policy);
  std::ostringstream out;
  out << "{{{{\n";
  for (const lm::detail::TailFor& kind : strangers.calibration().tails().all) {
    if (kind.templates != lm::detail::Against::all) continue;
    out << '{';
    for (const double score : kind.tail.ladder()) out << score << ", ";
    out << "},\n";
  }
  const auto cohort = lm::detail::CohortBuilder<lm::detail::ImageBatch>(albums, policy)
                          .build(lm::TrainOptions{}.most_fitted, {});
  const auto likeness =
      likeness_of(lm::detail::Trainer<std::remove_const_t<decltype(witness)>, float>(witness, cohort, policy),
                  cohort, policy);
  out << "}}}, " << likeness.median_between() << ", " << likeness.upper_quartile_within() << "},\n";
  return out.str();
}

void train(trainer::Arguments words, const lm::Execution& policy) {
  const lm::Faces faces = lm::read_faces(words[0], policy);
  // People with one photo cannot help the fit, so they are the strangers. A few albums are held out too.
  std::vector<lm::Index> fitted;
  std::vector<lm::Index> singles;
  std::vector<lm::Index> albums;
  const std::vector<lm::Index> labels = lm::number_people(faces.people);
  for (const std::vector<lm::Index>& photos : lm::members_of(labels)) {
    auto& part = photos.size() == 1 ? singles : photos.size() >= 5 && albums.size() < 150 ? albums : fitted;
    part.insert(part.end(), photos.begin(), photos.end());
  }
  const lm::Packed prior(fit_prior(lm::subset(faces, fitted), policy));
  const auto reference = [&](const auto& frame) {
    return reference_source(prior, frame(lm::subset(faces, singles)), frame(lm::subset(faces, albums)),
                            policy);
  };
  const std::string of_crops = reference([](const lm::Faces& photos) { return framed(photos, close_frame); });
  const std::string of_portraits = reference([&](const lm::Faces& photos) {
    return lm::portraits(photos, {.everybody = false}, lm::face_detector(), policy);
  });
  trainer::print_header(
      "// Made by examples/trainers/face_prior.cpp from Labeled Faces in the Wild (Huang, Ramesh, Berg and\n"
      "// Learned-Miller 2007): the directions of face_texture() that best tell its people apart.\n",
      "\n#include <lineament/core/packed.hpp>\n#include <lineament/gallery/reference.hpp>\n",
      "inline constexpr References face_prior_references{\n" + of_crops + of_portraits + "};\n" +
          prior.source("face_prior"));
}

}  // namespace

int main(int count, char** words) { return trainer::run({words, words + count}, 1, "LIST", train); }
