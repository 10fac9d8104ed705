// Fits the model of strangers' scores:
//   train_impostor_model NEWS CAMERA CAMERA CAMERA > weights/impostor_model.hpp
// Each is a folder or list of photos of people whom the embedding was not fitted to: NEWS from many sources,
// and each CAMERA from one. It also reports each set under a model that was fitted without it.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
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

/// Of the face in the middle of each photo, which is first changed if `change` is given. A larger one at the
/// side may be somebody else in the set.
Albums embed(const lm::Faces& photos, lm::degrade::Change change, const lm::Execution& policy) {
  const auto subject_of = [](const lm::ImageView& photo) -> std::optional<lm::Detection> {
    const std::vector<lm::Detection> faces = lm::face_detector().detect(photo);
    if (faces.empty()) return std::nullopt;
    return std::ranges::min(faces, {}, [&](const lm::Detection& face) {
      return (pose_of(face.box).origin - centre_of(photo.size())).length() / pose_of(face.box).scale();
    });
  };
  const std::vector<Index> labels = lm::number_people(photos.people);
  const auto templates = policy.collect(std::ssize(labels), [&](Index i) -> std::vector<lm::FaceTemplate> {
    lm::Image photo = at(photos.samples, i);
    std::optional<lm::Detection> face = subject_of(photo);
    if (face && change != nullptr) {
      lm::MarkedPhoto marked{lm::to_grey(photo), lm::dense_landmarks().locate(photo, face->box), {}};
      lm::Random random = lm::Random::numbered(0, i);
      change(marked, random);
      const double zoom = static_cast<double>(marked.grey.cols()) / static_cast<double>(photo.size().width);
      const lm::Box before = box_of(lm::Similarity::of({}, zoom) * pose_of(face->box));
      face = subject_of(photo = lm::to_image(marked.grey));
      if (!face || !lm::same_face(face->box, before)) face = lm::Detection{before};
    }
    if (!face) return {};
    const lm::Image portrait = lm::align(photo, *face, lm::Framing::loose());
    return lm::FaceTemplate::of(lm::face_embedding().embed(std::array{portrait.view()}));
  });
  Albums albums(lm::members_of(labels).size());
  for (std::size_t i = 0; i < labels.size(); ++i)
    at(albums, labels[i]).insert(at(albums, labels[i]).end(), templates[i].begin(), templates[i].end());
  for (auto& own : albums) std::erase_if(own, std::mem_fn(&lm::FaceTemplate::faceless));
  std::erase_if(albums, [](const auto& own) { return own.size() < 6; });
  lm::detail::require(albums.size() >= 3,
                      "expected at least 3 people with 6 usable photos each in every set");
  return albums;
}

/// Two faults of a camera that the embedding has never seen.
void add_bands(lm::MarkedPhoto& photo, lm::Random& /*random*/) {
  for (Index y = 0; y < photo.grey.rows(); ++y) photo.grey.row(y) *= y / 2 % 2 == 0 ? 0.8F : 1;
}

void invert(lm::MarkedPhoto& photo, lm::Random& /*random*/) { photo.grey = 1 - photo.grey.array(); }

/// As from a camera that makes everybody more alike, by `level`, in a way that `appearance` does not show.
Albums with_shared_offset(Albums people, float level) {
  constexpr lm::kernels::UnitCodes codes = lm::FaceTemplate::identities;
  const lm::Vector<float> offset = std::sqrt(level) * lm::Random(0).normal(codes.length, 1).normalized();
  for (auto& photos : people) {
    for (lm::FaceTemplate& photo : photos) {
      const lm::Vector<float> own =
          Eigen::Map<const lm::Vector<std::int8_t>>(photo.identity.data(), codes.length)
              .cast<float>()
              .normalized();
      codes.round(lm::Vector<float>((std::sqrt(1 - level) * own + offset).normalized()).data(),
                  photo.identity.data());
    }
  }
  return people;
}

/// Strangers and some enrolled people who share a camera or a degradation.
struct Scene {
  std::size_t set;
  Albums people;
  Index galleries;

  /// Of a gallery, to choose from.
  std::vector<Index> sizes{1, 2, 4, 8, 12, 30};

  /// Other people, who are enrolled beside them.
  const Albums* crowd = nullptr;

  /// Whether naming its known people counts in the fit.
  bool rewarded = true;
};

/// Drawn at random from a scene.
struct Gallery {
  lm::FaceTemplates store;
  Index shared = 0;  // the first people are the scene's own
  std::vector<lm::FaceTemplate> strangers;
  std::vector<std::pair<Index, lm::FaceTemplate>> known;

  Gallery(const Scene& scene, lm::Random& random) {
    const auto one_of = [&](const std::vector<Index>& counts) {
      return at(counts, random.below(std::ssize(counts)));
    };
    const std::vector<Index> order = random.permutation(std::ssize(scene.people));
    shared = std::min(one_of(scene.sizes), std::ssize(order) * 2 / 3);
    const Index each = one_of({1, 1, 2, 3, 5});
    for (Index i = 0; i < std::ssize(order); ++i) {
      std::vector<lm::FaceTemplate> photos = at(scene.people, at(order, i));
      random.shuffle(photos);
      if (i >= shared) {
        strangers.insert(strangers.end(), photos.begin(), photos.end());
        continue;
      }
      enrol(photos, each);
      for (Index k = each; k < std::min(std::ssize(photos), each + lm::detail::ceil_div(12, shared)); ++k)
        known.emplace_back(i, at(photos, k));
    }
    random.shuffle(strangers);
    strangers.resize(std::min(strangers.size(), lm::detail::to_size(std::max<Index>(400 / shared, 20))));
    if (scene.crowd == nullptr) return;
    const Index crowd_each = one_of({1, 3, 5});
    for (Index left = one_of({3, 12, 20}), i = random.below(std::ssize(*scene.crowd)); left > 0; --left)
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

using Terms = Eigen::Matrix<double, std::tuple_size_v<ImpostorModel::Terms>, 1, Eigen::DontAlign>;

/// A probe against one person, at one chance.
struct Trial {
  double score;  // the mean cosine
  Terms terms;

  /// For a stranger: what passing adds to the false-accept rate, as a multiple of the rate asked for.
  double cost = 0;
};

/// Those of one scene. The rate has to hold within each group of strangers' trials.
struct Trials {
  std::size_t set = 0;
  std::vector<Trial> known{};
  std::array<std::vector<Trial>, 12> strangers{};

  explicit Trials(const Scene& scene) : set(scene.set) {
    lm::Random random(scene.set);
    std::array<double, 12> counts{};
    for (Index round = 0; round < scene.galleries; ++round) {
      const Gallery gallery(scene, random);
      add(gallery, scene.rewarded, counts);
    }
    for (std::size_t group = 0; group < counts.size(); ++group) {
      for (Trial& trial : strangers[group]) trial.cost /= counts[group];
    }
  }

 private:
  /// For `verify` at 1%, and for `identify` at 1% and at the least rate.
  void add(const Gallery& gallery, bool rewarded, std::array<double, 12>& counts) {
    const lm::FaceTemplates& store = gallery.store;
    for (const std::size_t use : {0U, 1U, 2U}) {
      const double rate = use == 2 ? ImpostorModel::least_rate : 0.01;
      const auto trial = [&](Index person, const lm::FaceTemplate& probe) -> Trial {
        const lm::Encounter pair = store.encounter(person, probe);
        const double chance = rate / static_cast<double>(use == 0 ? 1 : store.people());
        return {store.score(person, probe) * pair.coherence,
                Terms(ImpostorModel::terms(store.evidence(), pair, chance).data()),
                static_cast<double>(use == 0 ? 1 : gallery.shared) / rate};
      };
      for (const auto& [person, probe] : gallery.known) {
        if (rewarded) known.push_back(trial(person, probe));
      }
      const std::size_t group =
          4 * use + (store.usual_encounter(0).templates > 1 ? 2 : 0) + (store.people() > 4 ? 1 : 0);
      for (Index i = 0; i < gallery.shared * std::ssize(gallery.strangers); ++i) {
        const Trial met = trial(i % gallery.shared, at(gallery.strangers, i / gallery.shared));
        counts[group] += 1;
        if (met.score > 0.13) strangers[group].push_back(met);  // no threshold is near the rest
      }
    }
  }
};

/// Passing a threshold, softened over this width: the share that passes, and its slope by the weights.
std::pair<double, Terms> passing(const std::vector<Trial>& trials, const Terms& weights, double width,
                                 std::optional<double> each = {}) {
  double share = 0;
  Terms slope = Terms::Zero();
  for (const Trial& trial : trials) {
    const double passes = 1 / (1 + std::exp((trial.terms.dot(weights) - trial.score) / width));
    share += each.value_or(trial.cost) * passes;
    slope -= each.value_or(trial.cost) * passes * (1 - passes) / width * trial.terms;
  }
  return {share, slope};
}

/// Neyman and Pearson's rule: names the most known people, under a penalty in the fourth power of each
/// group's false-accept rate over the rate asked for. By gradient ascent on whitened terms.
ImpostorModel fit(const std::vector<const Trials*>& scenes) {
  constexpr Index steps = 400;
  constexpr double penalty = 0.006;
  lm::Matrix<double> moments = lm::Matrix<double>::Zero(Terms::SizeAtCompileTime, Terms::SizeAtCompileTime);
  double known = 0;
  for (const Trials* scene : scenes) {
    for (const Trial& trial : scene->known) moments += trial.terms * trial.terms.transpose();
    known += static_cast<double>(scene->known.size());
  }
  const lm::Cholesky<double> whitening(moments / known, 1e-6);

  Terms weights = Terms::Zero();
  weights[weights.size() - 1] = 0.1;
  Terms momentum = Terms::Zero();
  for (Index step = 0; step < steps; ++step) {
    Terms uphill = Terms::Zero();
    for (const Trials* scene : scenes) {
      uphill += passing(scene->known, weights, 0.03, 1 / known).second;
      for (const std::vector<Trial>& group : scene->strangers) {
        const auto [ratio, slope] = passing(group, weights, 0.012);
        uphill -= penalty * std::pow(std::min(ratio, 3.0), 3) * slope;
      }
    }
    const Terms direction = whitening.solve(uphill);
    momentum = 0.8 * momentum + 0.2 / std::sqrt(uphill.dot(direction)) * direction;
    weights += 0.008 * static_cast<double>(steps - step) / steps * momentum;
  }
  ImpostorModel model;
  std::copy_n(weights.data(), weights.size(), model.weights.begin());
  return model;
}

/// Over other random galleries than those of the fit.
void report(const ImpostorModel& model, const Scene& scene) {
  for (const double rate : {0.01, ImpostorModel::least_rate}) {
    lm::Random random(~scene.set);
    Eigen::Array2d known = Eigen::Array2d::Zero();
    Eigen::Array2d strangers = Eigen::Array2d::Zero();
    for (int round = 0; round < 400; ++round) {
      const Gallery gallery(scene, random);
      for (const auto& [person, probe] : gallery.known)
        known += Eigen::Array2d(gallery.name(model, probe, rate) == person, 1);
      for (const lm::FaceTemplate& probe : gallery.strangers)
        strangers += Eigen::Array2d(gallery.name(model, probe, rate) >= 0, 1);
    }
    std::cerr << std::fixed << " | " << std::setprecision(1) << 100 * known[0] / known[1] << " / "
              << std::setprecision(2) << 100 * strangers[0] / strangers[1];
  }
}

void train(trainer::Arguments words, const lm::Execution& policy) {
  std::vector<Scene> scenes;
  for (std::size_t set = 0; set < words.size(); ++set)
    scenes.push_back(
        {set, embed(lm::read_faces(words[set], policy), nullptr, policy), set == 0 ? 3000 : 1500});
  const Albums news = scenes.front().people;
  for (std::size_t set = 1; set < words.size(); ++set)
    scenes.push_back({set, scenes[set].people, 1000, {1, 2, 3}, &news});
  for (const float level : {0.15F, 0.35F})
    scenes.push_back({2, with_shared_offset(scenes[2].people, level), 500, {8, 12, 30}, nullptr, false});
  namespace degrade = lm::degrade;
  const lm::Faces one_camera = lm::read_faces(words[2], policy);
  for (const degrade::Change change : {degrade::defocus, degrade::smear, add_bands, invert})
    scenes.push_back({2, embed(one_camera, change, policy), 300, {1, 2, 4}});
  const lm::Faces news_photos = lm::read_faces(words[0], policy);
  for (const degrade::Change change : {degrade::blur, degrade::shrink, degrade::shade, degrade::overexpose,
                                       degrade::add_frames, degrade::add_sunglasses, degrade::add_mask})
    scenes.push_back({0, embed(news_photos, change, policy), 500});

  const auto trials = policy.collect(std::ssize(scenes), [&](Index i) { return Trials(at(scenes, i)); });
  const auto models = policy.collect(std::ssize(words) + 1, [&](Index left_out) {
    std::vector<const Trials*> kept;
    for (const Trials& scene : trials) {
      if (scene.set != lm::detail::to_size(left_out)) kept.push_back(&scene);
    }
    return fit(kept);
  });
  std::cerr << "Known / strangers named, %, at rates of 1% and 0.1%; then the same with the set left out\n";
  for (std::size_t set = 0; set < words.size(); ++set) {
    std::cerr << words[set];
    for (const ImpostorModel& model : {models.back(), models[set]}) report(model, scenes[set]);
    std::cerr << '\n';
  }

  std::string listed;
  for (const double weight : models.back().weights)
    listed += lm::detail::text(listed.empty() ? "" : ", ", weight);
  trainer::print_header(
      "// Made by examples/trainers/impostor_model.cpp from Labeled Faces in the Wild (Huang, Ramesh, Berg "
      "and\n"
      "// Learned-Miller 2007), Caltech Faces (Weber 1999), ORL (Samaria and Harter 1994) and Yale "
      "(Belhumeur,\n"
      "// Hespanha and Kriegman 1997).\n",
      "\n#include <lineament/calibration/impostor_model.hpp>\n",
      "inline constexpr ImpostorModel impostor_model{{" + listed + "}};\n");
}

}  // namespace

int main(int count, char** words) {
  return trainer::run({words, words + count}, 4, "NEWS CAMERA CAMERA CAMERA", train);
}
