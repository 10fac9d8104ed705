// A Matcher of your own: each person is the mean of their samples, and a probe goes to the nearest mean.
#include <lineament/features/lbp.hpp>
#include <lineament/testing/laws.hpp>

#include "tutorial.hpp"

namespace {

/// A person's score depends on their own samples alone, and is at most 0. Calibration uses both facts.
class Means : public lm::Declares<lm::MatcherTraits{.pairwise = true, .bounded = true}> {
 public:
  static double perfect_score() { return 0; }

  explicit Means(lm::Index length) : length_(length) {}

  [[nodiscard]] lm::Index people() const { return std::ssize(people_); }

  /// The checks come first, so that a call that throws changes nothing.
  void enrol(const lm::Matrix<float>& samples, lm::Labels labels, const lm::Execution& /*policy*/) {
    check(samples);
    people_.resize(static_cast<std::size_t>(lm::count_classes(labels, samples.cols(), people())),
                   {lm::Vector<float>::Zero(length_), 0});
    for (std::size_t i = 0; i < labels.size(); ++i) {
      auto& [sum, count] = people_[static_cast<std::size_t>(labels[i])];
      sum += samples.col(static_cast<lm::Index>(i));
      ++count;
    }
  }

  void forget(lm::Index person) { people_.erase(people_.begin() + person); }

  [[nodiscard]] lm::Matrix<float> score(const lm::Matrix<float>& probes,
                                        const lm::Execution& /*policy*/) const {
    check(probes);
    lm::Matrix<float> scores(people(), probes.cols());
    lm::Index row = 0;
    for (const auto& [sum, count] : people_) {
      const lm::Vector<float> mean = sum / count;
      scores.row(row++) = -(probes.colwise() - mean).colwise().norm();
    }
    return scores;
  }

 private:
  void check(const lm::Matrix<float>& samples) const {
    if (samples.rows() != length_ || !samples.allFinite())
      throw lm::InputError("expected finite samples, as long as in training");
  }

  lm::Index length_;
  std::vector<std::pair<lm::Vector<float>, float>> people_;
};

struct NearestMean {
  static Means fit(const lm::Matrix<float>& samples, lm::Labels /*labels*/, const lm::Execution& /*policy*/) {
    return Means(samples.rows());
  }
};

static_assert(lm::Matcher<NearestMean>);

void lesson(const tutorial::Data& data) {
  if (const auto broken = lm::testing::check_matcher(NearestMean{}); !broken.empty()) throw lm::Error(broken);
  std::cout << "NearestMean keeps the laws of a Matcher.\n";

  // It gets the gallery and the rejection of strangers for nothing.
  const auto recipe = lm::pipeline(lm::Resize{}, lm::LbpHistograms{}, NearestMean{});
  data.report("LBP histograms and the nearest mean", recipe);
  const lm::Identification result = lm::train(recipe, data.training).identify(data.probes.samples.at(0));
  std::cout << "The first probe is " << result.person.value_or("unknown") << ".\n";
}

}  // namespace

int main(int count, char** words) { return tutorial::run(count, words, lesson); }
