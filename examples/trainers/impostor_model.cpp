// Fits the model of strangers' scores:  train_impostor_model NEWS CAMERA CAMERA CAMERA >
// weights/impostor_model.hpp Each is a folder or list of photos of people whom the embedding was not fitted
// to: NEWS from many sources, and each CAMERA from one. It also reports each set under a model that was
// fitted without it.
#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/algebra/solve.hpp>
#include <lineament/detect/photos.hpp>
#include <lineament/face/built_in.hpp>
#include <lineament/face/degradations.hpp>
#include <lineament/face/templates.hpp>
#include <lineament/gallery/batches.hpp>

#include "weights_header.hpp"

namespace {

using lm::ImpostorModel;
using lm::Index;
using lm::detail::at;
using Albums = std::vector<std::vector<lm::FaceTemplate>>;  // the photos of each person

/// Of the largest face in each photo, which is first changed if `change` is given.
Albums embed(const lm::Faces& photos, lm::degrade::Change change, const lm::Execution& policy) {
  const auto largest_in = [](const lm::ImageView& photo) -> std::optional<lm::Detection> {
    const std::vector<lm::Detection> faces = lm::face_detector().detect(photo);
    if (faces.empty()) return std::nullopt;
    return std::ranges::max(faces, {}, [](const lm::Detection& face) { return face.box.area(); });
  };
  const std::vector<Index> labels = lm::number_people(photos.people);
  const auto templates = policy.collect(std::ssize(labels), [&](Index i) -> std::vector<lm::FaceTemplate> {
    lm::Image photo = at(photos.samples, i);
    std::optional<lm::Detection> face = largest_in(photo);
    if (face && change != nullptr) {
      lm::MarkedPhoto marked{lm::to_grey(photo), lm::dense_landmarks().locate(photo, face->box), {}};
      lm::Random random = lm::Random::numbered(0, i);
      change(marked, random);
      face = largest_in(photo = lm::to_image(marked.grey));
    }
    if (!face) return {};
    const lm::Image portrait = lm::align(photo, *face, lm::Framing::loose());
    return lm::FaceTemplate::of(lm::face_embedding().embed(std::array{portrait.view()}));
  });
  Albums albums(lm::members_of(labels).size());
  for (std::size_t i = 0; i < labels.size(); ++i)
    at(albums, labels[i]).insert(at(albums, labels[i]).end(), templates[i].begin(), templates[i].end());
  std::erase_if(albums, [](const auto& own) { return own.size() < 6; });
  return albums;
}

/// Strangers and some enrolled people who share a camera or a degradation.
struct Scene {
  std::size_t set;
  Albums people;

  /// Other people, enrolled beside them in every second gallery.
  const Albums* crowd;
  Index galleries;

  /// How many times rarer than asked a false accept is made, against one photo and against several. It is
  /// more where a person's own scores lie so far above that this costs little.
  std::array<double, 2> caution;
};

/// A probe's score against one person.
struct Trial {
  double score;  // the mean cosine
  lm::ImpostorEvidence gallery;
  lm::Encounter pair;
  double caution;
};

struct Gallery {
  lm::FaceTemplates store;
  Index shared = 0;  // the first people are the scene's own
  std::vector<lm::FaceTemplate> strangers;
  std::vector<std::pair<Index, lm::FaceTemplate>> known;

  Gallery(const Scene& scene, bool crowded, lm::Random& random) {
    const auto one_of = [&](std::initializer_list<Index> counts) {
      return counts.begin()[random.below(std::ssize(counts))];
    };
    const std::vector<Index> order = random.permutation(std::ssize(scene.people));
    shared = std::min(crowded ? one_of({1, 2, 3}) : one_of({1, 2, 4, 8, 12, 30}), std::ssize(order) * 2 / 3);
    const Index each = one_of({1, 1, 2, 3, 5});
    for (Index i = 0; i < std::ssize(order); ++i) {
      std::vector<lm::FaceTemplate> photos = at(scene.people, at(order, i));
      random.shuffle(photos);
      if (i >= shared) {
        strangers.insert(strangers.end(), photos.begin(), photos.end());
        continue;
      }
      enrol(photos, each);
      for (Index k = each; k < std::ssize(photos); ++k) known.emplace_back(i, at(photos, k));
    }
    random.shuffle(strangers);
    strangers.resize(std::min(strangers.size(), lm::detail::to_size(std::max<Index>(300 / shared, 20))));
    if (!crowded) return;
    const Index crowd_each = one_of({1, 3, 5});
    for (Index left = one_of({3, 12, 20}), i = random.below(40); left > 0; --left)
      enrol(at(*scene.crowd, i++ % std::ssize(*scene.crowd)), crowd_each);
  }

  void enrol(const std::vector<lm::FaceTemplate>& photos, Index count) {
    store.enrol(std::span(photos).first(lm::detail::to_size(count)),
                std::vector(lm::detail::to_size(count), store.people()));
  }

  /// Who is named, or -1.
  [[nodiscard]] Index name(const ImpostorModel& model, const lm::FaceTemplate& probe, double rate) const {
    const auto [person, score] = store.leaders(std::array{probe}, 1).front().front();
    const double chance = rate / static_cast<double>(store.people());
    return score > store.threshold(model, store.encounter(person, probe), chance) ? person : -1;
  }
};

std::vector<Trial> impostor_trials(const Scene& scene) {
  std::vector<Trial> trials;
  lm::Random random(scene.set);
  for (Index round = 0; round < scene.galleries; ++round) {
    const Gallery gallery(scene, scene.crowd != nullptr && round % 2 == 1, random);
    for (const lm::FaceTemplate& probe : gallery.strangers) {
      for (Index person = 0; person < gallery.shared; ++person) {
        const lm::Encounter pair = gallery.store.encounter(person, probe);
        trials.push_back({gallery.store.score(person, probe) * pair.coherence, gallery.store.evidence(), pair,
                          scene.caution[pair.templates > 1 ? 1 : 0]});
      }
    }
  }
  return trials;
}

/// Quantile regression at several chances at once, by subgradient descent on whitened terms.
ImpostorModel fit(const std::vector<Trial>& trials, const lm::Execution& policy) {
  constexpr std::array chances{1e-2, 1e-3, 3e-4};
  constexpr Index steps = 1000;
  ImpostorModel model;
  const Index centres = std::ssize(model.centre);
  const Index count = std::ssize(trials) * std::ssize(chances);
  lm::Matrix<double> terms(centres + std::ssize(model.spread), count);
  for (Index j = 0; j < count; ++j) {
    const Trial& trial = at(trials, j / std::ssize(chances));
    const double quantile = ImpostorModel::quantile(at(chances, j % std::ssize(chances)));
    double* const rest =
        std::ranges::copy(ImpostorModel::centre_terms(trial.gallery, trial.pair), &terms(0, j)).out;
    std::ranges::transform(ImpostorModel::spread_terms(trial.gallery, trial.pair), rest,
                           [&](double term) { return quantile * term; });
  }
  const lm::Cholesky<double> moments(lm::kernels::scatter<double>(terms, policy) / static_cast<double>(count),
                                     1e-7);

  lm::Vector<double> weights = lm::Vector<double>::Zero(terms.rows());
  weights[centres] = 0.1;
  lm::Vector<double> momentum = lm::Vector<double>::Zero(terms.rows());
  for (Index step = 0; step < steps; ++step) {
    lm::Vector<double> slope = lm::Vector<double>::Zero(terms.rows());
    for (Index j = 0; j < count; ++j) {
      const Trial& trial = at(trials, j / std::ssize(chances));
      const bool passes = trial.score > terms.col(j).dot(weights);
      slope += (1 / trial.caution - (passes ? 1 / at(chances, j % std::ssize(chances)) : 0)) * terms.col(j);
    }
    momentum = 0.8 * momentum + 0.2 / static_cast<double>(count) * slope;
    const lm::Vector<double> downhill = moments.solve(momentum);
    weights -= 0.01 * static_cast<double>(steps - step) / steps /
               std::max(std::sqrt(momentum.dot(downhill)), 0.3) * downhill;
  }
  std::copy_n(weights.data(), centres, model.centre.begin());
  std::copy_n(weights.data() + centres, model.spread.size(), model.spread.begin());
  return model;
}

/// Over other random galleries than those of the fit.
void report(const ImpostorModel& model, const Scene& scene) {
  for (const double rate : {0.01, ImpostorModel::least_rate}) {
    lm::Random random(~scene.set);
    Eigen::Array2d known = Eigen::Array2d::Zero();
    Eigen::Array2d strangers = Eigen::Array2d::Zero();
    for (int round = 0; round < 400; ++round) {
      const Gallery gallery(scene, false, random);
      for (const auto& [person, probe] : gallery.known)
        known += Eigen::Array2d(gallery.name(model, probe, rate) == person, 1);
      for (const lm::FaceTemplate& probe : gallery.strangers)
        strangers += Eigen::Array2d(gallery.name(model, probe, rate) >= 0, 1);
    }
    std::cerr << std::fixed << std::setprecision(2) << " | " << 100 * known[0] / known[1] << " / "
              << 100 * strangers[0] / strangers[1];
  }
}

void train(trainer::Arguments words, const lm::Execution& policy) {
  const lm::Faces news_photos = lm::read_faces(words[0], policy);
  const Albums news = embed(news_photos, nullptr, policy);
  std::vector<Scene> scenes{{0, news, nullptr, 600, {2, 2.5}}};
  for (std::size_t set = 1; set < words.size(); ++set)
    scenes.push_back({set, embed(lm::read_faces(words[set], policy), nullptr, policy), &news, 600, {8, 8}});
  namespace degrade = lm::degrade;
  for (const degrade::Change change : {degrade::blur, degrade::shrink, degrade::shade, degrade::overexpose,
                                       degrade::add_frames, degrade::add_sunglasses, degrade::add_mask})
    scenes.push_back({0, embed(news_photos, change, policy), &news, 160, {2, 2}});

  const auto trials =
      policy.collect(std::ssize(scenes), [&](Index i) { return impostor_trials(at(scenes, i)); });
  const auto models = policy.collect(std::ssize(words) + 1, [&](Index left_out) {
    std::vector<Trial> kept;
    for (std::size_t i = 0; i < scenes.size(); ++i) {
      if (scenes[i].set != lm::detail::to_size(left_out))
        kept.insert(kept.end(), trials[i].begin(), trials[i].end());
    }
    return fit(kept, {});
  });
  std::cerr << "Known / strangers named, %, at rates of 1% and 0.1%; then the same with the set left out\n";
  for (std::size_t set = 0; set < words.size(); ++set) {
    std::cerr << words[set];
    for (const ImpostorModel& model : {models.back(), models[set]}) report(model, scenes[set]);
    std::cerr << '\n';
  }

  const auto listed = [](const auto& values) {
    std::string text;
    for (const double value : values) text += lm::detail::text(text.empty() ? "{" : ", ", value);
    return text + '}';
  };
  trainer::print_header(
      "// Made by examples/trainers/impostor_model.cpp from Labeled Faces in the Wild (Huang, Ramesh, Berg "
      "and\n"
      "// Learned-Miller 2007), Caltech Faces (Weber 1999), ORL (Samaria and Harter 1994) and Yale "
      "(Belhumeur,\n"
      "// Hespanha and Kriegman 1997).\n",
      "\n#include <lineament/calibration/impostor_model.hpp>\n",
      "inline constexpr ImpostorModel impostor_model{\n    .centre = " + listed(models.back().centre) +
          ",\n    .spread = " + listed(models.back().spread) + "};\n");
}

}  // namespace

int main(int count, char** words) {
  return trainer::run({words, words + count}, 4, "NEWS CAMERA CAMERA CAMERA", train);
}
