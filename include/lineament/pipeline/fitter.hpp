// Fits a pipeline to any subset of some samples. The work that all subsets share is done once.
#pragma once

#include <algorithm>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/image/batch.hpp>
#include <lineament/pipeline/fitted_pipeline.hpp>
#include <lineament/pipeline/projections.hpp>

namespace lineament::detail {

inline Index restored_below(const ImageBatch& images) { return least_usual_side(images); }

template <class Scalar>
Index restored_below(const Planes<Scalar>& images) {
  return least_side_like(std::min(images.size.width, images.size.height));
}

template <class Scalar, class Chain>
class PipelineFitter {
  using Encoder = PipelineEncoder<Scalar, Chain>;
  using Features = std::conditional_t<Chain::has_image_features, Planes<Scalar>, Matrix<Scalar>>;

 public:
  using Input = std::conditional_t<Chain::takes_images, ImageBatch, Matrix<Scalar>>;
  using Model = std::conditional_t<Chain::has_matcher, FittedPipeline<Scalar, Chain>, Encoder>;

  /// Of the `chosen` images alone.
  template <class Images>
  requires Chain::takes_images PipelineFitter(const Chain& chain, const Images& images,
                                              const std::vector<Index>& chosen, const Execution& policy)
      : chain_(chain), count_(std::ssize(chosen)), restored_below_(restored_below(images)) {
    const typename Chain::Fixed fixed = chain.fixed_stages();
    const auto grey_at = [&](Index i) { return grey_of<Scalar>(images, at(chosen, i)); };
    require(count_ >= 1, "expected at least one image, got none");
    const auto feature_at = [&](Index i) { return run_fixed(fixed, grey_at(i % count_), i / count_); };
    own_features_ = gather_features<Scalar>(count_views<Scalar>(fixed, count_) * count_, feature_at, policy);
    if constexpr (Encoder::restores) {
      const Size high = std::get<0>(chain.restorers()).high;
      targets_ = gather_planes<Scalar>(
          count_, [&](Index i) { return resampled(grey_at(i), high); }, policy);
    }
  }

  /// Of the `chosen` vectors alone, which are in order. If that is all of them, they are borrowed.
  PipelineFitter(Chain chain, const Matrix<Scalar>& vectors, const std::vector<Index>& chosen,
                 const Execution& policy) requires(!Chain::takes_images)
      : chain_(std::move(chain)), count_(std::ssize(chosen)) {
    if (count_ == vectors.cols()) {
      borrowed_features_ = &vectors;
    } else {
      own_features_ = select_columns(vectors, chosen, policy);
    }
    kernels::require_training_samples<Scalar>(features());
  }

  /// `samples` are places among the chosen, in order. The first `enrolled` of them become the templates.
  [[nodiscard]] Model fit(const std::vector<Index>& samples, Labels labels, [[maybe_unused]] Index enrolled,
                          const Execution& policy) const {
    std::vector<Index> columns;
    std::vector<Index> repeated_labels;
    const Index all = vectors_of(features()).cols();
    for (Index first = 0; first < all; first += count_) {
      for (const Index sample : samples) columns.push_back(first + sample);
      repeated_labels.insert(repeated_labels.end(), labels.begin(), labels.end());
    }
    const auto fit_restorers = [&](const auto&... restorer) {
      return std::tuple{restorer.fit(select_features(targets_, samples, policy), labels, policy)...};
    };
    auto restorers = std::apply(fit_restorers, chain_.restorers());

    const bool whole = std::ssize(columns) == all;
    const Features some = whole ? Features{} : select_features(features(), columns, policy);
    const Features& fitted = whole ? features() : some;
    Matrix<Scalar> coordinates;
    auto projections = Projections<Scalar, typename Chain::Subspaces>::fit(
        chain_.subspaces(), fitted, repeated_labels, coordinates, policy);
    const auto encoder = [&] {
      return Encoder(std::move(restorers), restored_below_, chain_.fixed_stages(), std::move(projections));
    };
    if constexpr (Chain::has_matcher) {
      const Matrix<Scalar>& vectors = Encoder::projects ? coordinates : vectors_of(fitted);
      auto store = projections.adapted(chain_.last()).fit(vectors, repeated_labels, policy);
      store.enrol(vectors.leftCols(enrolled), labels.first(to_size(enrolled)), policy);
      return {encoder(), std::move(store)};
    } else {
      return encoder();
    }
  }

 private:
  [[nodiscard]] const Features& features() const {
    return borrowed_features_ ? *borrowed_features_ : own_features_;
  }

  Chain chain_;
  Index count_;
  Index restored_below_ = 0;
  Features own_features_;  // of every chosen sample, and then again for each further view
  const Features* borrowed_features_ = nullptr;
  Planes<Scalar> targets_;  // for a restorer
};

}  // namespace lineament::detail
