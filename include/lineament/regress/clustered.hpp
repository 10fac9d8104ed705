// A map for each cluster of the inputs, so that each has a nearly linear part of the relation to learn.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/algebra/centred.hpp>
#include <lineament/cluster/centres.hpp>
#include <lineament/core/columns.hpp>
#include <lineament/core/concepts.hpp>
#include <lineament/core/labels.hpp>

namespace lineament {
namespace detail {

template <class Scalar>
Matrix<Scalar> cluster_keys(Matrix<Scalar> inputs, bool by_shape) {
  for (Index j = 0; by_shape && j < inputs.cols(); ++j) kernels::remove_mean(&inputs(0, j), inputs.rows());
  return inputs;
}

}  // namespace detail

/// What `Clustered` fits.
template <class Scalar, class Clusters, class Map>
class ClusteredModel {
 public:
  /// `map_of` has the number of a map for each cluster. `moved` centres stand in for the `clusters`.
  ClusteredModel(bool by_shape, Clusters clusters, std::optional<Centres<Scalar>> moved,
                 std::vector<Index> map_of, std::vector<Map> maps)
      : by_shape_(by_shape),
        clusters_(std::move(clusters)),
        moved_(std::move(moved)),
        map_of_(std::move(map_of)),
        maps_(std::move(maps)) {
    detail::require(
        !maps_.empty() &&
            std::ssize(map_of_) == (moved_ ? moved_->centres().cols() : clusters_.centres().cols()) &&
            std::ranges::all_of(map_of_, [&](Index map) { return map >= 0 && map < std::ssize(maps_); }),
        "expected a map for each cluster");
  }

  /// The fitted maps.
  [[nodiscard]] const std::vector<Map>& maps() const { return maps_; }

  /// The number of the map that each input goes through.
  [[nodiscard]] std::vector<Index> route(const Matrix<Scalar>& inputs, const Execution& policy = {}) const {
    const Matrix<Scalar> keys = detail::cluster_keys(inputs, by_shape_);
    std::vector<Index> routes = moved_ ? moved_->assign(keys, policy) : clusters_.assign(keys, policy);
    for (Index& cluster : routes) cluster = detail::at(map_of_, cluster);
    return routes;
  }

  [[nodiscard]] Matrix<Scalar> predict(const Matrix<Scalar>& inputs, const Execution& policy = {}) const {
    const std::vector<Index> routes = route(inputs, policy);
    if (std::ranges::adjacent_find(routes, std::not_equal_to{}) == routes.end())
      return detail::at(maps_, routes.empty() ? 0 : routes.front()).predict(inputs, policy);

    Matrix<Scalar> outputs;
    const auto groups = members_of(routes, std::ssize(maps_));
    for (std::size_t map = 0; map < maps_.size(); ++map) {
      const Matrix<Scalar> part = maps_[map].predict(select_columns(inputs, groups[map]), policy);
      if (map == 0) outputs.resize(part.rows(), inputs.cols());
      detail::require(part.rows() == outputs.rows(), "expected maps with outputs of one length");
      for (Index j = 0; j < part.cols(); ++j)
        std::copy_n(&part(0, j), part.rows(), &outputs(0, detail::at(groups[map], j)));
    }
    return outputs;
  }

  void save(Writer& out) const { out.write(by_shape_, clusters_, moved_, map_of_, maps_); }

  static ClusteredModel load(Reader& in) {
    return {in.read<bool>(), in.read<Clusters>(), in.read<std::optional<Centres<Scalar>>>(),
            in.read<std::vector<Index>>(), in.read<std::vector<Map>>()};
  }

 private:
  bool by_shape_;
  Clusters clusters_;
  std::optional<Centres<Scalar>> moved_;
  std::vector<Index> map_of_;
  std::vector<Map> maps_;
};

/// A `Regressor` with a map for each cluster of the inputs.
template <class Grouping, class Regress>
struct Clustered {
  Grouping clusterer{};  ///< Groups the inputs.
  Regress regressor{};   ///< Is fitted to each group.

  /// Clusters each input less its own mean, so that images group by pattern and not by brightness.
  bool by_shape = false;

  /// Clusters with fewer pairs share one map, which is fitted to all the pairs.
  Index least_pairs = 8;

  /// Rounds in which each pair moves to the map that fits it best, and the maps are fitted again. An input
  /// then goes to the map whose own inputs have the nearest mean.
  Index refinements = 0;

  static std::string tag() { return detail::text("clustered(", Grouping::tag(), ", ", Regress::tag(), ')'); }

  template <class Scalar>
  requires Clusterer<Grouping, Scalar> && Regressor<Regress, Scalar>
  [[nodiscard]] auto fit(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                         const Execution& policy = {}) const
      -> ClusteredModel<Scalar, ModelOf<Grouping, Matrix<Scalar>>, MapOf<Regress, Scalar>> {
    detail::require(least_pairs >= 1 && refinements >= 0,
                    "expected at least 1 pair a cluster and at least 0 refinements, got ", least_pairs,
                    " and ", refinements);
    kernels::require_pairs(inputs, targets);
    const Matrix<Scalar> keys = detail::cluster_keys(inputs, by_shape);
    auto clusters = clusterer.fit(keys, policy);
    auto groups = members_of(clusters.assign(keys, policy), clusters.centres().cols());
    Maps<Scalar> fitted = fit_maps(inputs, targets, groups, policy);

    std::optional<Centres<Scalar>> moved;
    for (Index round = 0; round < refinements; ++round) {
      auto regrouped = members_of(best_maps(fitted.maps, inputs, targets, policy), std::ssize(fitted.maps));
      std::erase(regrouped, std::vector<Index>{});
      if (regrouped == groups) break;
      groups = std::move(regrouped);
      fitted = fit_maps(inputs, targets, groups, policy);
      moved.emplace(group_means(keys, groups));
    }
    return {by_shape, std::move(clusters), std::move(moved), std::move(fitted.map_of),
            std::move(fitted.maps)};
  }

 private:
  template <class Scalar>
  struct Maps {
    std::vector<Index> map_of;
    std::vector<MapOf<Regress, Scalar>> maps;
  };

  template <class Scalar>
  [[nodiscard]] Maps<Scalar> fit_maps(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets,
                                      const Groups& groups, const Execution& policy) const {
    const auto is_small = [&](const std::vector<Index>& members) {
      return std::ssize(members) < least_pairs;
    };
    Maps<Scalar> fitted;
    if (std::ranges::any_of(groups, is_small)) fitted.maps.push_back(regressor.fit(inputs, targets, policy));
    for (const std::vector<Index>& members : groups) {
      fitted.map_of.push_back(is_small(members) ? 0 : std::ssize(fitted.maps));
      if (!is_small(members))
        fitted.maps.push_back(
            regressor.fit(select_columns(inputs, members), select_columns(targets, members), policy));
    }
    return fitted;
  }

  template <class Map, class Scalar>
  static std::vector<Index> best_maps(const std::vector<Map>& maps, const Matrix<Scalar>& inputs,
                                      const Matrix<Scalar>& targets, const Execution& policy) {
    std::vector<Index> best(detail::to_size(inputs.cols()));
    std::vector<Scalar> least(best.size(), std::numeric_limits<Scalar>::infinity());
    for (Index map = 0; map < std::ssize(maps); ++map) {
      const Vector<Scalar> errors =
          kernels::squared_errors(detail::at(maps, map).predict(inputs, policy), targets);
      for (Index i = 0; i < errors.size(); ++i) {
        if (errors[i] >= detail::at(least, i)) continue;
        detail::at(least, i) = errors[i];
        detail::at(best, i) = map;
      }
    }
    return best;
  }
};

template <class Grouping, class Regress, class... Options>
Clustered(Grouping, Regress, Options...) -> Clustered<Grouping, Regress>;

}  // namespace lineament
