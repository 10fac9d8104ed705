// ALSR: restoring 8x8 faces, beside the published baselines, and recognising people from the result.
#include <array>
#include <fstream>
#include <functional>

#include <lineament/io/html_report.hpp>
#include <lineament/lineament.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "tutorial.hpp"

namespace {

using tutorial::Picture;

constexpr lm::Size high{48, 64};

struct Method {
  std::string name;
  std::function<Picture(const Picture&)> restore;
};

std::vector<Method> fit_methods(const lm::Faces& training) {
  const lm::Planes<float> faces = lm::to_planes(training.samples, high);
  const std::vector<lm::Index> labels = lm::number_people(training.people);
  std::vector<Method> methods{{"bicubic", [](const Picture& small) { return lm::resampled(small, high); }}};
  const auto add = [&](const char* name, const auto& recipe) {
    methods.push_back(
        {name, [model = recipe.fit(faces, labels)](const Picture& small) { return model.restore(small); }});
  };
  add("hlf", lm::baselines::hlf());
  add("etf", lm::baselines::etf());
  add("kpf", lm::baselines::kpf());
  add("pfh", lm::baselines::pfh());
  add("rlsr", lm::baselines::rlsr());
  add("dsr", lm::baselines::dsr());
  add("paper", lm::paper::Alsr{}.restorer());
  add("alsr", lm::Alsr{}.restorer());
  return methods;
}

/// What the method makes of each face at side x side, in 8 bits at both ends.
lm::Faces restored(lm::Faces faces, const Method& method, lm::Index side) {
  for (lm::Image& face : faces.samples) {
    const lm::Image small = lm::to_image(lm::resampled(lm::to_grey(face), {side, side}));
    face = lm::to_image(method.restore(lm::to_grey(small)));
  }
  return faces;
}

void compare_pictures(const std::vector<Method>& methods, const lm::Faces& probes) {
  const lm::Planes<float> truth = lm::to_planes(probes.samples, high);
  std::vector<lm::Planes<float>> columns;
  std::cout << "From 8x8      RMSE    PSNR    SSIM\n";
  for (const Method& method : methods) {
    const auto& estimates = columns.emplace_back(lm::to_planes(restored(probes, method, 8).samples, high));
    std::array<double, 3> sums{};
    for (lm::Index i = 0; i < truth.count(); ++i) {
      sums[0] += 255 * lm::rmse(estimates[i], truth[i]);
      sums[1] += lm::psnr(estimates[i], truth[i]);
      sums[2] += lm::ssim(estimates[i], truth[i]);
    }
    std::cout << std::setw(10) << method.name << std::fixed << std::setprecision(3);
    for (const double sum : sums) std::cout << std::setw(8) << sum / static_cast<double>(truth.count());
    std::cout << '\n';
  }

  // A row for each of several faces: the input, each method in the order above, and the truth.
  std::vector<Picture> sheet;
  for (lm::Index i = 0; i < truth.count(); i += truth.count() / 8 + 1) {
    sheet.push_back(
        lm::Resize{high.width, high.height, lm::Resampling::area}.filter(lm::resampled(truth[i], {8, 8})));
    for (const lm::Planes<float>& column : columns) sheet.push_back(column[i]);
    sheet.push_back(truth[i]);
  }
  tutorial::write_sheet("restored.pgm", sheet, std::ssize(methods) + 2);
}

void compare_recognition(const std::vector<Method>& methods, const tutorial::Data& data) {
  for (const char* recogniser : {"eigenfaces", "kpca", "pca-svm", "klda"}) {
    const auto gallery = lm::train_method(recogniser, data.training, {}, {.calibrate = false});
    std::cout << "Rank-1 with " << recogniser << ", at 6, 8, 12 and 16 pixels a side\n"
              << std::setprecision(1);
    for (const Method& method : methods) {
      std::cout << std::setw(10) << method.name;
      for (const lm::Index side : {6, 8, 12, 16})
        std::cout << std::setw(8) << tutorial::rank_one(gallery, restored(data.probes, method, side));
      std::cout << '\n';
    }
  }
}

/// Points on the CMC and ROC curves with PCA, from 8x8, and the whole curves as a page.
void compare_curves(const std::vector<Method>& methods, const tutorial::Data& data) {
  const auto gallery = lm::train_method("eigenfaces", data.training, {}, {.calibrate = false});
  std::vector<lm::Evaluation> results;
  std::cout << "Ranks 1, 2, 5 and 10; verified at a FAR of 0.1, 1 and 10%; the EER\n";
  for (const Method& method : methods) {
    const lm::Trials& trials =
        results
            .emplace_back(
                lm::Evaluation{method.name, tutorial::trials_of(gallery, restored(data.probes, method, 8))})
            .trials;
    std::cout << std::setw(10) << method.name;
    for (const lm::Index rank : {1, 2, 5, 10}) std::cout << std::setw(8) << lm::percent(trials.rank(rank));
    for (const double rate : {0.001, 0.01, 0.1})
      std::cout << std::setw(8) << lm::percent(trials.verification(rate));
    std::cout << std::setw(8) << lm::percent(trials.equal_error()) << '\n';
  }
  std::ofstream("curves.html") << lm::html_curves(results);
  std::cout << "Wrote curves.html\n";
}

/// Five noisy exposures of each face. Each estimate is brought to the truth's brightness before it is judged.
void compare_fusion(const Method& method, const lm::Faces& probes) {
  const lm::Planes<float> truth = lm::to_planes(probes.samples, high);
  lm::Random random(0);
  double best_single = 0;
  double fused = 0;
  for (lm::Index i = 0; i < truth.count(); ++i) {
    const auto quality = [&](const Picture& frame) {
      return lm::psnr(method.restore(frame * (truth[i].mean() / frame.mean())), truth[i]);
    };
    std::vector<Picture> frames;
    double best = 0;
    for (const float exposure : {0.5F, 0.65F, 0.8F, 0.9F, 1.0F}) {
      frames.push_back(lm::Camera{.noise = 0.03}.capture<float>(exposure * truth[i], random));
      best = std::max(best, quality(frames.back()));
    }
    best_single += best / static_cast<double>(truth.count());
    fused += quality(lm::fuse(frames)) / static_cast<double>(truth.count());
  }
  std::cout << std::setprecision(2) << "PSNR from the best of five noisy frames " << best_single
            << ", and from all five " << fused << '\n';
}

void lesson(const tutorial::Data& data) {
  const std::vector<Method> methods = fit_methods(data.training);
  compare_pictures(methods, data.probes);
  compare_fusion(methods.back(), data.probes);
  compare_recognition(methods, data);
  compare_curves(methods, data);
}

}  // namespace

int main(int count, char** words) { return tutorial::run(count, words, lesson); }
