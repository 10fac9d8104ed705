// Fits the model of strangers' scores:
//   train_impostor_model NEWS CAMERA CAMERA CAMERA > weights/impostor_model.hpp
// Each is a folder or list of photos of people whom the embedding was not fitted to: NEWS from many sources,
// and each CAMERA from one. It also reports each set under a model that was fitted without it.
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

#include "scenes.hpp"

namespace {

using namespace trainer;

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
    const lm::EmbeddingStore& store = gallery.store;
    for (const std::size_t use : {0U, 1U, 2U}) {
      const double rate = use == 2 ? ImpostorModel::least_rate : 0.01;
      const auto trial = [&](Index person, const lm::EmbeddingTemplate& probe) -> Trial {
        const lm::ComparisonFeatures pair = store.compare(person, probe);
        const double chance = rate / static_cast<double>(use == 0 ? 1 : store.people());
        return {store.score(person, probe) * pair.coherence,
                Terms(ImpostorModel::terms(store.evidence(), pair, chance).data()),
                static_cast<double>(use == 0 ? 1 : gallery.shared) / rate};
      };
      for (const auto& [person, probe] : gallery.known) {
        if (rewarded) known.push_back(trial(person, probe));
      }
      const std::size_t group =
          4 * use + (store.usual_comparison(0).templates > 1 ? 2 : 0) + (store.people() > 4 ? 1 : 0);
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
      for (const lm::EmbeddingTemplate& probe : gallery.strangers)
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
  const TemplatesByPerson news = scenes.front().people;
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
