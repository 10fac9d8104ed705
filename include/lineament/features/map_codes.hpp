// Describes an image by the clusters that its patches fall in: by default, the units of a self-organising
// map.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <lineament/cluster/som.hpp>
#include <lineament/core/concepts.hpp>
#include <lineament/features/patches.hpp>

namespace lineament {

/// How the units that an image's patches win become its code.
struct MapPooling {
  /// The code is the square root of a histogram of the units for each cell. A patch counts bilinearly for
  /// the four cells round it.
  Size cells{6, 6};

  /// On a `Som`, a patch also counts for the units near its own, by a Gaussian of this radius on the grid.
  double radius = 1;

  /// The paper's form, with no pooling: the code is the grid position of each patch's unit.
  bool positions_only = false;

  void save(Writer& out) const { out.write(cells, radius, positions_only); }
  static MapPooling load(Reader& in) { return {in.read<Size>(), in.read<double>(), in.read<bool>()}; }
};

/// What `MapCodes` fits. `Map` is the clusterer's model.
template <class Scalar, class Map = SomModel<Scalar>>
class MapCodesModel {
  static constexpr bool on_grid = std::derived_from<Map, SomModel<Scalar>>;

 public:
  /// For images of this size. Throws `InputError` if the options do not fit it.
  MapCodesModel(Size image, Patches patches, MapPooling pooling, Map map)
      : image_(image),
        patches_(patches),
        places_(patches.places(image)),
        pooling_(pooling),
        map_(std::move(map)),
        units_(map_.centres().cols()) {
    const Size cells = pooling.cells;
    detail::require(
        pooling.positions_only || (cells.width >= 1 && cells.height >= 1 && cells.width <= places_.width &&
                                   cells.height <= places_.height),
        "expected from 1x1 cells to one for each of the ", places_, " patches, got ", cells);
    detail::require(pooling.radius >= 0, "expected a radius of at least 0, got ", pooling.radius);
    detail::require(on_grid || !pooling.positions_only, "expected a Som, as only its units have positions");
  }

  /// The clusters of the patches.
  [[nodiscard]] const Map& map() const { return map_; }

  [[nodiscard]] Index dimension() const {
    if constexpr (on_grid) {
      if (pooling_.positions_only) return map_.grid().axes() * places_.area();
    }
    return units_ * pooling_.cells.area();
  }

  [[nodiscard]] Matrix<Scalar> project(const Planes<Scalar>& images, const Execution& policy = {}) const {
    kernels::require_images(images, image_);
    Matrix<Scalar> codes(dimension(), images.count());
    policy.run(images.count(), [&](Index j) {
      const Matrix<Scalar> code = code_of(map_.assign(patches_.cut(images[j]), Execution()));
      std::copy_n(code.data(), code.size(), &codes(0, j));
    });
    return codes;
  }

  void save(Writer& out) const { out.write(image_, patches_, pooling_, map_); }

  static MapCodesModel load(Reader& in) {
    return {in.read<Size>(), in.read<Patches>(), in.read<MapPooling>(), in.read<Map>()};
  }

 private:
  /// A patch's place along one axis, as two cells and the second's share of it.
  struct Between {
    Between(Index place, Index places, Index cells) {
      const double at = std::clamp(
          (static_cast<double>(place) + 0.5) * static_cast<double>(cells) / static_cast<double>(places) - 0.5,
          0.0, static_cast<double>(cells - 1));
      first = static_cast<Index>(at);
      second = std::min(first + 1, cells - 1);
      share = static_cast<Scalar>(at - static_cast<double>(first));
    }

    Index first;
    Index second;
    Scalar share;
  };

  [[nodiscard]] Matrix<Scalar> code_of(const std::vector<Index>& units) const {
    if constexpr (on_grid) {
      if (pooling_.positions_only) return positions(units);
      return map_.grid()
          .spread(histograms(units), map_.grid().template bell<Scalar>(pooling_.radius))
          .cwiseSqrt();
    } else {
      return histograms(units).cwiseSqrt();
    }
  }

  [[nodiscard]] Matrix<Scalar> positions(const std::vector<Index>& units) const {
    Matrix<Scalar> code(map_.grid().axes(), places_.area());
    for (Index i = 0; i < code.cols(); ++i) {
      for (Index axis = 0; axis < code.rows(); ++axis)
        code(axis, i) = static_cast<Scalar>(map_.grid().position(detail::at(units, i), axis));
    }
    return code;
  }

  /// A row for each cell, and a column for each unit.
  [[nodiscard]] Matrix<Scalar> histograms(const std::vector<Index>& units) const {
    const auto [across, down] = pooling_.cells;
    std::vector<Between> columns;
    for (Index x = 0; x < places_.width; ++x) columns.emplace_back(x, places_.width, across);
    Matrix<Scalar> counts = Matrix<Scalar>::Zero(across * down, units_);
    auto unit = units.begin();
    for (Index y = 0; y < places_.height; ++y) {
      const Between row(y, places_.height, down);
      for (const Between& column : columns) {
        const auto add = [&column, cells = &counts(0, *unit++)](Index start, Scalar weight) {
          cells[start + column.first] += weight * (1 - column.share);
          cells[start + column.second] += weight * column.share;
        };
        add(row.first * across, 1 - row.share);
        add(row.second * across, row.share);
      }
    }
    return counts;
  }

  Size image_;
  Patches patches_;
  Size places_;
  MapPooling pooling_;
  Map map_;
  Index units_;
};

namespace detail {

template <class Cluster>
Cluster default_patch_clusterer() {
  if constexpr (std::same_as<Cluster, Som>) {
    return {.grid = {4, 4, 4}};
  } else {
    return {};
  }
}

}  // namespace detail

/// A `SubspaceModel` over images, for any `Clusterer` of their patches. `MapCodes<KMeans>` is a bag of visual
/// words.
template <class Cluster = Som>
struct MapCodes {
  Patches patches{};  ///< How an image is cut up.
  /// By default, a `Som` with a 4x4x4 grid.
  Cluster map = detail::default_patch_clusterer<Cluster>();
  MapPooling pooling{};  ///< How the patches' clusters become a code.

  /// The map is trained on about this many patches, drawn evenly from the images.
  Index training_patches = 10'000;
  /// For drawing those patches.
  std::uint64_t seed = 0;

  static std::string tag() {
    return std::same_as<Cluster, Som> ? "map-codes" : "map-codes(" + std::string(Cluster::tag()) + ")";
  }

  template <class Scalar>
  requires Clusterer<Cluster, Scalar>
  [[nodiscard]] MapCodesModel<Scalar, ModelOf<Cluster, Matrix<Scalar>>> fit(
      const Planes<Scalar>& images, const Execution& policy = {}) const {
    detail::require(training_patches >= 1, "expected at least 1 training patch, got ", training_patches);
    kernels::require_images(images, images.size);
    kernels::require_some<Scalar>(images.pixels);
    const Size places = patches.places(images.size);
    const Index each = std::min(detail::ceil_div(training_patches, images.count()), places.area());
    Matrix<Scalar> drawn(patches.side * patches.side, each * images.count());
    Random random(seed);
    for (Index j = 0; j < drawn.cols(); ++j) {
      const Index place = each == places.area() ? j % each : random.below(places.area());
      patches.copy(&images.pixels(0, j / each), images.size.width, place % places.width, place / places.width,
                   &drawn(0, j));
    }
    return {images.size, patches, pooling, map.fit(patches.normalised(std::move(drawn)), policy)};
  }
};

template <class Cluster = Som>
MapCodes(Patches, Cluster = {}, MapPooling = {}, Index = 0, std::uint64_t = 0) -> MapCodes<Cluster>;

/// clang 14 deduces nothing from designated initialisers.
template <class... None>
MapCodes(...) -> MapCodes<Som>;

}  // namespace lineament
