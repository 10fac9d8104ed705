// What a concept cannot state: checks of behaviour, for the library's types and for yours. Each runs on
// small seeded data, needs no test framework, and returns the laws that the recipe breaks.
#pragma once

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <lineament/core/concepts.hpp>
#include <lineament/core/diagnostics.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/core/revision.hpp>
#include <lineament/execution/threads.hpp>
#include <lineament/match/top_k.hpp>
#include <lineament/serial/model_file.hpp>
#include <lineament/testing/blobs.hpp>

namespace lineament::testing {

/// A line that begins "FAILED: " for each broken law. Empty if all hold.
using BrokenLaws = std::string;

namespace laws {

class Report {
 public:
  /// A law that throws is broken.
  template <class Holds>
  void check(const char* law, const Holds& holds) {
    try {
      if (!holds()) broken_ += detail::text("FAILED: expected that ", law, '\n');
    } catch (const std::exception& error) {
      broken_ += detail::text("FAILED: expected that ", law, ", but the check threw: ", error.what(), '\n');
    }
  }

  [[nodiscard]] BrokenLaws broken() && { return std::move(broken_); }

 private:
  BrokenLaws broken_;
};

template <class Call>
bool refuses(const Call& call) {
  try {
    static_cast<void>(call());
  } catch (const InputError&) {
    return true;
  }
  return false;
}

template <class Scalar>
bool same(const Matrix<Scalar>& a, const Matrix<Scalar>& b) {
  return a.rows() == b.rows() && a.cols() == b.cols() && a == b;
}

template <class Scalar>
bool close(const Matrix<Scalar>& a, const Matrix<Scalar>& b) {
  const Scalar tolerance = std::sqrt(std::numeric_limits<Scalar>::epsilon());
  return a.rows() == b.rows() && a.cols() == b.cols() && (a - b).norm() <= tolerance * (1 + b.norm());
}

template <class Scalar>
Matrix<Scalar> with_value(Matrix<Scalar> samples, Scalar value = std::numeric_limits<Scalar>::quiet_NaN()) {
  samples(samples.rows() - 1, samples.cols() / 2) = value;
  return samples;
}

/// The laws of every recipe. `fit(samples, policy)` gives a model, and `apply(model, samples, policy)` a
/// matrix with a column for each sample.
template <class Scalar, class Fit, class Apply>
void check_model(Report& report, const Matrix<Scalar>& samples, const Fit& fit, const Apply& apply) {
  const Execution serial;
  const auto model = fit(samples, serial);
  const Matrix<Scalar> unseen = (samples + samples.rowwise().reverse()) / 2;
  const Matrix<Scalar> expected = apply(model, unseen, serial);

  report.check("unseen samples get a column of finite values each",
               [&] { return expected.cols() == unseen.cols() && expected.allFinite(); });
  report.check("a fit does not depend on earlier fits", [&] {
    static_cast<void>(fit(Matrix<Scalar>(3 * samples.colwise().reverse()), serial));
    return same(apply(fit(samples, serial), unseen, serial), expected);
  });
  report.check("results do not depend on the thread count", [&] {
    ThreadPool pool(3);
    const Execution threads = Threads(pool);
    return same(apply(fit(samples, threads), unseen, threads), expected);
  });
  report.check("a sample's result does not depend on its batch", [&] {
    return close<Scalar>(apply(model, Matrix<Scalar>(unseen.rightCols(1)), serial), expected.rightCols(1));
  });
  report.check("an empty batch gives an empty result",
               [&] { return apply(model, Matrix<Scalar>(samples.rows(), 0), serial).cols() == 0; });
  report.check("a sample of the wrong length is an InputError", [&] {
    return refuses(
        [&] { return apply(model, Matrix<Scalar>(Matrix<Scalar>::Ones(samples.rows() + 1, 1)), serial); });
  });
  report.check("NaN or infinity in a sample is an InputError", [&] {
    return refuses([&] { return apply(model, with_value(unseen), serial); }) && refuses([&] {
             return apply(model, with_value(unseen, std::numeric_limits<Scalar>::infinity()), serial);
           });
  });
  report.check("NaN in the training data is an InputError",
               [&] { return refuses([&] { return fit(with_value(samples), serial); }); });

  using Model = std::remove_const_t<decltype(model)>;
  if constexpr (requires(Reader reader) { Model::load(reader); }) {
    report.check("a saved model gives the same results",
                 [&] { return same(apply(load<Model>(to_bytes(model)), unseen, serial), expected); });
  }
}

/// Cluster numbers as a matrix, for `check_model`.
template <class Scalar>
Matrix<Scalar> as_row(const std::vector<Index>& values) {
  return Eigen::Map<const Matrix<Index>>(values.data(), 1, std::ssize(values)).template cast<Scalar>();
}

template <class Scalar>
std::vector<Index> best_rows(const Matrix<Scalar>& scores) {
  std::vector<Index> rows(detail::to_size(scores.cols()));
  for (Index j = 0; j < scores.cols(); ++j) scores.col(j).maxCoeff(&detail::at(rows, j));
  return rows;
}

template <class Scalar, class Recipe>
BrokenLaws of_clusterer(const Recipe& recipe, const Blobs& blobs) {
  const Matrix<Scalar> samples = blobs.draw<Scalar>().samples;
  Report report;
  check_model(
      report, samples, [&](const auto& data, const Execution& policy) { return recipe.fit(data, policy); },
      [](const auto& model, const auto& data, const Execution& policy) {
        return as_row<Scalar>(model.assign(data, policy));
      });

  const auto model = recipe.fit(samples, Execution());
  const Matrix<Scalar>& centres = model.centres();
  report.check("centres are finite, and as long as the samples",
               [&] { return centres.rows() == samples.rows() && centres.allFinite(); });
  report.check("every sample goes to one of the centres", [&] {
    return std::ranges::all_of(model.assign(samples, Execution()),
                               [&](Index i) { return i >= 0 && i < centres.cols(); });
  });
  report.check("a centre belongs to its own cluster", [&] {
    return same<Scalar>(centres(Eigen::indexing::all, model.assign(centres, Execution())), centres);
  });
  return std::move(report).broken();
}

template <class Scalar, class Recipe>
BrokenLaws of_regressor(const Recipe& recipe, const Blobs& blobs) {
  const Matrix<Scalar> inputs = blobs.draw<Scalar>().samples;
  const Matrix<Scalar> targets = Random(blobs.seed).normal<Scalar>(5, inputs.rows()).lazyProduct(inputs);
  Report report;
  check_model(
      report, inputs,
      [&](const auto& data, const Execution& policy) { return recipe.fit(data, targets, policy); },
      [](const auto& model, const auto& data, const Execution& policy) {
        return model.predict(data, policy);
      });

  report.check("a linear relation is fitted better than by its mean", [&] {
    const Matrix<Scalar> predicted = recipe.fit(inputs, targets, Execution()).predict(inputs, Execution());
    return predicted.rows() == targets.rows() &&
           (predicted - targets).norm() < (targets.colwise() - targets.rowwise().mean()).norm() / 2;
  });
  report.check("NaN in the targets is an InputError",
               [&] { return refuses([&] { return recipe.fit(inputs, with_value(targets), Execution()); }); });
  report.check("too few targets are an InputError", [&] {
    return refuses([&] { return recipe.fit(inputs, Matrix<Scalar>(targets.leftCols(1)), Execution()); });
  });
  return std::move(report).broken();
}

template <class Scalar, class Recipe>
BrokenLaws of_subspace(const Recipe& recipe, const Blobs& blobs, [[maybe_unused]] Index width) {
  const LabelledVectors<Scalar> data = blobs.draw<Scalar>();
  const auto batch = [&](const Matrix<Scalar>& samples) {
    if constexpr (SubspaceModel<Recipe, Scalar>) {
      return samples;
    } else {
      const Index across = samples.rows() % width == 0 ? width : 1;
      return Planes<Scalar>{{across, samples.rows() / across}, samples};
    }
  };
  const auto fit = [&](const auto& samples, const Execution& policy) {
    return lineament::fit(recipe, batch(samples), data.labels, policy);
  };
  const auto project = [&](const auto& model, const auto& samples, const Execution& policy) {
    return model.project(batch(samples), policy);
  };
  Report report;
  check_model(report, data.samples, fit, project);

  const auto model = fit(data.samples, Execution());
  const Matrix<Scalar> coordinates = project(model, data.samples, Execution());
  report.check("the dimension is the number of coordinates",
               [&] { return coordinates.rows() == model.dimension(); });
  report.check("fitting and projecting at once gives the same coordinates", [&] {
    return close(lineament::fit_and_project(recipe, batch(data.samples), data.labels).coordinates,
                 coordinates);
  });
  report.check("every coordinate varies over the training samples", [&] {
    return (coordinates.rowwise().maxCoeff() - coordinates.rowwise().minCoeff()).minCoeff() > 0;
  });
  return std::move(report).broken();
}

template <class Scalar, class Recipe>
BrokenLaws of_matcher(const Recipe& recipe, const Blobs& blobs) {
  const LabelledVectors<Scalar> data = blobs.draw<Scalar>();
  const Execution serial;
  const auto fit = [&](const auto& samples, const Execution& policy) {
    auto store = recipe.fit(samples, data.labels, policy);
    store.enrol(samples, data.labels, policy);
    return store;
  };
  Report report;
  check_model(report, data.samples, fit, [](const auto& store, const auto& samples, const Execution& policy) {
    return store.score(samples, policy);
  });

  const auto store = fit(data.samples, serial);
  const Matrix<Scalar> scores = store.score(data.samples, serial);
  const Matrix<Scalar> newcomer =
      Blobs{1, blobs.each, blobs.length, blobs.spread, blobs.seed + 1}.draw<Scalar>().samples;
  const std::vector<Index> next_label(detail::to_size(blobs.each), blobs.classes);

  report.check("a fitted store is empty",
               [&] { return recipe.fit(data.samples, data.labels, serial).people() == 0; });
  report.check("each sample scores best for its own person", [&] {
    return store.people() == blobs.classes && scores.rows() == blobs.classes &&
           best_rows(scores) == data.labels;
  });
  report.check("no score passes the perfect one", [&] {
    return static_cast<double>(scores.maxCoeff()) <=
           perfect_score(store).value_or(std::numeric_limits<double>::max());
  });
  report.check("a person enrolled later is recognised, and a copy is left as it was", [&] {
    auto grown = store;
    grown.enrol(newcomer, next_label, serial);
    return best_rows(grown.score(newcomer, serial)) == next_label &&
           same(store.score(data.samples, serial), scores);
  });
  report.check("forgetting a person moves the later ones down", [&] {
    auto shrunk = store;
    shrunk.forget(0);
    std::vector<Index> moved(detail::to_size(blobs.classes - 1));
    std::iota(moved.begin(), moved.end(), 0);
    const Matrix<Scalar> one_each = data.samples.middleCols(1, blobs.classes - 1);
    return shrunk.people() == blobs.classes - 1 && best_rows(shrunk.score(one_each, serial)) == moved;
  });
  if constexpr (Revisable<decltype(fit(data.samples, serial))>) {
    report.check("erasing templates or merging people gives the scores of enrolling them so", [&] {
      // The first of person 1's templates goes, and the last person's go to person 0.
      const Index last = blobs.classes - 1;
      auto revised = store;
      revised.revise({.person = 1, .erased = {0}});
      revised.revise({.person = last, .heir = 0});
      std::vector<Index> kept = detail::numbers_from(0, data.samples.cols());
      std::erase(kept, 1);
      std::vector<Index> labels;
      for (const Index i : kept) labels.push_back(detail::at(data.labels, i) % last);
      auto plain = recipe.fit(data.samples, data.labels, serial);
      plain.enrol(select_columns(data.samples, kept), labels, serial);
      const Matrix<Scalar> expected = plain.score(data.samples, serial);
      return revised.people() == last &&
             (revised.score(data.samples, serial) - expected).norm() <= expected.norm() / 50;
    });
  }
  report.check("the top k are the best of the scores",
               [&] { return top_k(store, data.samples, 2, serial) == top_k_in(scores, 2); });
  report.check("one person's scores are their row of the scores",
               [&] { return score_of(store, 1, data.samples, serial) == scores.row(1); });
  report.check("a failed enrolment changes nothing", [&] {
    auto tried = store;
    return refuses([&] { tried.enrol(with_value(newcomer), next_label, serial); }) &&
           tried.people() == blobs.classes && same(tried.score(data.samples, serial), scores);
  });
  return std::move(report).broken();
}

}  // namespace laws

/// The laws of a `Clusterer`.
template <class Scalar = float, class Recipe>
[[nodiscard]] BrokenLaws check_clusterer(const Recipe& recipe, const Blobs& blobs = {}) {
  if constexpr (detail::check_clusterer<Recipe, Scalar>()) return laws::of_clusterer<Scalar>(recipe, blobs);
  return {};
}

/// The laws of a `Regressor`.
template <class Scalar = float, class Recipe>
[[nodiscard]] BrokenLaws check_regressor(const Recipe& recipe, const Blobs& blobs = {}) {
  if constexpr (detail::check_regressor<Recipe, Scalar>()) return laws::of_regressor<Scalar>(recipe, blobs);
  return {};
}

/// The laws of a `SubspaceModel`. A recipe over images gets each sample as an image, `width` pixels wide.
template <class Scalar = float, class Recipe>
[[nodiscard]] BrokenLaws check_subspace(const Recipe& recipe, const Blobs& blobs = {}, Index width = 4) {
  if constexpr (detail::check_subspace<Recipe, Scalar>())
    return laws::of_subspace<Scalar>(recipe, blobs, width);
  return {};
}

/// The laws of a `Matcher`.
template <class Scalar = float, class Recipe>
[[nodiscard]] BrokenLaws check_matcher(const Recipe& recipe, const Blobs& blobs = {}) {
  if constexpr (detail::check_matcher<Recipe, Scalar>()) return laws::of_matcher<Scalar>(recipe, blobs);
  return {};
}

}  // namespace lineament::testing
