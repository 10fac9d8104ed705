// The parts know nothing about faces. Here they work on points in the plane, on two rings round one centre.
#include <cmath>
#include <exception>
#include <iostream>
#include <numbers>
#include <vector>

#include <lineament/cluster/som.hpp>
#include <lineament/match/svm.hpp>
#include <lineament/subspace/kernelised.hpp>

namespace lm = lineament;

namespace {

struct Rings {
  lm::Matrix<float> points{2, 200};  // one to a column
  std::vector<lm::Index> ring;

  explicit Rings(std::uint64_t seed) {
    lm::Random random(seed);
    for (lm::Index i = 0; i < points.cols(); ++i) {
      const double angle = random.uniform(0, 2 * std::numbers::pi);
      const double radius = (i % 2 == 0 ? 1 : 2) + 0.1 * random.normal();
      points.col(i) << static_cast<float>(radius * std::cos(angle)),
          static_cast<float>(radius * std::sin(angle));
      ring.push_back(i % 2);
    }
  }
};

/// How many probes an SVM puts on their own ring. Training samples and probes share their labels.
int classified(const lm::Matrix<float>& samples, const lm::Matrix<float>& probes,
               const std::vector<lm::Index>& ring) {
  auto svm = lm::LinearSvm{}.fit(samples, ring);
  svm.enrol(samples, ring);
  const lm::Matrix<float> scores = svm.score(probes);
  int right = 0;
  for (lm::Index i = 0; i < scores.cols(); ++i) right += scores(i % 2, i) > scores(1 - i % 2, i) ? 1 : 0;
  return right;
}

}  // namespace

int main() try {
  const Rings seen(0);
  const Rings unseen(1);
  std::cout << "A linear SVM gets " << classified(seen.points, unseen.points, seen.ring)
            << " of 200 right.\n";

  const auto lda = lm::KernelLda<>{.kernel = {.width = 0.5}}.fit(seen.points, seen.ring);
  std::cout << "After kernel LDA it gets "
            << classified(lda.project(seen.points), lda.project(unseen.points), seen.ring) << ".\n";

  const auto map = lm::Som{.grid = {6, 6}}.fit(seen.points);
  std::cout << "A 6x6 map lies " << map.quantisation_error(unseen.points) << " from a point on average.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
