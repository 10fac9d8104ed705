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
#include <lineament/core/labels.hpp>
#include <lineament/execution/threads.hpp>
#include <lineament/match/top_k.hpp>
#include <lineament/pipeline/projections.hpp>
#include <lineament/serial/model_file.hpp>
#include <lineament/testing/blobs.hpp>

namespace lineament::testing {

/// The broken laws, one to a line. Empty if all hold.
using BrokenLaws = std::string;

namespace laws {

class Ledger {
 public:
  /// A law that throws is broken.
  template <class Holds>
  void check(const char* law, const Holds& holds) {
    try {
      if (!holds()) broken_ += detail::text(law, '\n');
    } catch (const std::exception& error) {
      broken_ += detail::text(law, " (threw: ", error.what(), ")\n");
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
void check_model(Ledger& ledger, const Matrix<Scalar>& samples, const Fit& fit, const Apply& apply) {
  const Execution serial;
  const auto model = fit(samples, serial);
  const Matrix<Scalar> unseen = (samples + samples.rowwise().reverse()) / 2;
  const Matrix<Scalar> expected = apply(model, unseen, serial);

  ledger.check("unseen samples get a column of finite values each",
               [&] { return expected.cols() == unseen.cols() && expected.allFinite(); });
  ledger.check("a fit does not depend on earlier fits", [&] {
    static_cast<void>(fit(Matrix<Scalar>(3 * samples.colwise().reverse()), serial));
    return same(apply(fit(samples, serial), unseen, serial), expected);
  });
  ledger.check("results do not depend on the thread count", [&] {
    ThreadPool pool(3);
    const Execution threads = Threads(pool);
    return same(apply(fit(samples, threads), unseen, threads), expected);
  });
  ledger.check("a sample's result does not depend on its batch", [&] {
    return close<Scalar>(apply(model, Matrix<Scalar>(unseen.rightCols(1)), serial), expected.rightCols(1));
  });
  ledger.check("an empty batch gives an empty result",
               [&] { return apply(model, Matrix<Scalar>(samples.rows(), 0), serial).cols() == 0; });
  ledger.check("a sample of the wrong length is an InputError", [&] {
    return refuses(
        [&] { return apply(model, Matrix<Scalar>(Matrix<Scalar>::Ones(samples.rows() + 1, 1)), serial); });
  });
  ledger.check("NaN or infinity in a sample is an InputError", [&] {
    return refuses([&] { return apply(model, with_value(unseen), serial); }) && refuses([&] {
             return apply(model, with_value(unseen, std::numeric_limits<Scalar>::infinity()), serial);
           });
  });
  ledger.check("NaN in the training data is an InputError",
               [&] { return refuses([&] { return fit(with_value(samples), serial); }); });

  using Model = std::remove_const_t<decltype(model)>;
  if constexpr (requires(Reader reader) { Model::load(reader); }) {
    ledger.check("a saved model gives the same results",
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

}  // namespace laws

template <class Scalar = float, Clusterer<Scalar> Recipe>
[[nodiscard]] BrokenLaws check_clusterer(const Recipe& recipe, const Blobs& blobs = {}) {
  const Matrix<Scalar> samples = blobs.draw<Scalar>().samples;
  laws::Ledger ledger;
  laws::check_model(
      ledger, samples, [&](const auto& data, const Execution& policy) { return recipe.fit(data, policy); },
      [](const auto& model, const auto& data, const Execution& policy) {
        return laws::as_row<Scalar>(model.assign(data, policy));
      });

  const auto model = recipe.fit(samples, Execution());
  const Matrix<Scalar> centres = model.centres();
  ledger.check("centres are finite, and as long as the samples",
               [&] { return centres.rows() == samples.rows() && centres.allFinite(); });
  ledger.check("every sample goes to one of the centres", [&] {
    return std::ranges::all_of(model.assign(samples, Execution()),
                               [&](Index i) { return i >= 0 && i < centres.cols(); });
  });
  ledger.check("a centre belongs to its own cluster", [&] {
    return laws::same<Scalar>(centres(Eigen::indexing::all, model.assign(centres, Execution())), centres);
  });
  return std::move(ledger).broken();
}

template <class Scalar = float, Regressor<Scalar> Recipe>
[[nodiscard]] BrokenLaws check_regressor(const Recipe& recipe, const Blobs& blobs = {}) {
  const Matrix<Scalar> inputs = blobs.draw<Scalar>().samples;
  const Matrix<Scalar> targets = Random(blobs.seed).normal<Scalar>(5, inputs.rows()).lazyProduct(inputs);
  laws::Ledger ledger;
  laws::check_model(
      ledger, inputs,
      [&](const auto& data, const Execution& policy) { return recipe.fit(data, targets, policy); },
      [](const auto& model, const auto& data, const Execution& policy) {
        return model.predict(data, policy);
      });

  ledger.check("a linear relation is fitted better than by its mean", [&] {
    const Matrix<Scalar> predicted = recipe.fit(inputs, targets, Execution()).predict(inputs, Execution());
    return predicted.rows() == targets.rows() &&
           (predicted - targets).norm() < (targets.colwise() - targets.rowwise().mean()).norm() / 2;
  });
  ledger.check("NaN in the targets is an InputError", [&] {
    return laws::refuses([&] { return recipe.fit(inputs, laws::with_value(targets), Execution()); });
  });
  ledger.check("too few targets are an InputError", [&] {
    return laws::refuses(
        [&] { return recipe.fit(inputs, Matrix<Scalar>(targets.leftCols(1)), Execution()); });
  });
  return std::move(ledger).broken();
}

/// A recipe over images gets each sample as an image, `width` pixels wide.
template <class Scalar = float, class Recipe>
requires SubspaceModel<Recipe, Scalar> || SubspaceModel<Recipe, Scalar, Planes<Scalar>>
[[nodiscard]] BrokenLaws check_subspace(const Recipe& recipe, const Blobs& blobs = {}, Index width = 4) {
  const LabelledVectors<Scalar> data = blobs.draw<Scalar>();
  const auto batch = [width](const Matrix<Scalar>& samples) {
    const Index across = samples.rows() % width == 0 ? width : 1;
    return detail::batch_for<Recipe>(Planes<Scalar>{{across, samples.rows() / across}, samples});
  };
  const auto fit = [&](const auto& samples, const Execution& policy) {
    return lineament::fit(recipe, batch(samples), data.labels, policy);
  };
  const auto project = [&](const auto& model, const auto& samples, const Execution& policy) {
    return model.project(batch(samples), policy);
  };
  laws::Ledger ledger;
  laws::check_model(ledger, data.samples, fit, project);

  const auto model = fit(data.samples, Execution());
  const Matrix<Scalar> coordinates = project(model, data.samples, Execution());
  ledger.check("the dimension is the number of coordinates",
               [&] { return coordinates.rows() == model.dimension(); });
  ledger.check("fitting and projecting at once gives the same coordinates", [&] {
    return laws::close(lineament::fit_and_project(recipe, batch(data.samples), data.labels).coordinates,
                       coordinates);
  });
  ledger.check("every coordinate varies over the training samples", [&] {
    return (coordinates.rowwise().maxCoeff() - coordinates.rowwise().minCoeff()).minCoeff() > 0;
  });
  return std::move(ledger).broken();
}

template <class Scalar = float, Matcher<Scalar> Recipe>
[[nodiscard]] BrokenLaws check_matcher(const Recipe& recipe, const Blobs& blobs = {}) {
  const LabelledVectors<Scalar> data = blobs.draw<Scalar>();
  const Execution serial;
  const auto fit = [&](const auto& samples, const Execution& policy) {
    auto store = recipe.fit(samples, data.labels, policy);
    store.enrol(samples, data.labels, policy);
    return store;
  };
  laws::Ledger ledger;
  laws::check_model(ledger, data.samples, fit,
                    [](const auto& store, const auto& samples, const Execution& policy) {
                      return store.score(samples, policy);
                    });

  const auto store = fit(data.samples, serial);
  const Matrix<Scalar> scores = store.score(data.samples, serial);
  const Matrix<Scalar> newcomer =
      Blobs{1, blobs.each, blobs.length, blobs.spread, blobs.seed + 1}.draw<Scalar>().samples;
  const std::vector<Index> next_label(detail::to_size(blobs.each), blobs.classes);

  ledger.check("a fitted store is empty",
               [&] { return recipe.fit(data.samples, data.labels, serial).people() == 0; });
  ledger.check("each sample scores best for its own person", [&] {
    return store.people() == blobs.classes && scores.rows() == blobs.classes &&
           laws::best_rows(scores) == data.labels;
  });
  ledger.check("no score passes the perfect one", [&] {
    return static_cast<double>(scores.maxCoeff()) <=
           perfect_score(store).value_or(std::numeric_limits<double>::max());
  });
  ledger.check("a person enrolled later is recognised, and a copy is left as it was", [&] {
    auto grown = store;
    grown.enrol(newcomer, next_label, serial);
    return laws::best_rows(grown.score(newcomer, serial)) == next_label &&
           laws::same(store.score(data.samples, serial), scores);
  });
  ledger.check("forgetting a person moves the later ones down", [&] {
    auto shrunk = store;
    shrunk.forget(0);
    std::vector<Index> moved(detail::to_size(blobs.classes - 1));
    std::iota(moved.begin(), moved.end(), 0);
    const Matrix<Scalar> one_each = data.samples.middleCols(1, blobs.classes - 1);
    return shrunk.people() == blobs.classes - 1 && laws::best_rows(shrunk.score(one_each, serial)) == moved;
  });
  ledger.check("the leaders are the best of the scores",
               [&] { return top_k(store, data.samples, 2, serial) == top_k_in(scores, 2); });
  ledger.check("one person's scores are their row of the scores",
               [&] { return score_of(store, 1, data.samples, serial) == scores.row(1); });
  ledger.check("a failed enrolment changes nothing", [&] {
    auto tried = store;
    return laws::refuses([&] { tried.enrol(laws::with_value(newcomer), next_label, serial); }) &&
           tried.people() == blobs.classes && laws::same(tried.score(data.samples, serial), scores);
  });
  return std::move(ledger).broken();
}

}  // namespace lineament::testing
