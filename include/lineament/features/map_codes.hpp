// Describes an image by where its patches fall on a self-organising map.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <lineament/cluster/som.hpp>
#include <lineament/features/patches.hpp>

namespace lineament {

/// How the units that an image's patches win become its code.
struct MapPooling {
  /// The code is the square root of a histogram of the units for each cell. A patch counts bilinearly for
  /// the four cells round it.
  Size cells{6, 6};

  /// A patch also counts for the units near its own, by a Gaussian of this radius on the grid.
  double radius = 1;

  /// The paper's form, with no pooling: the code is the grid position of each patch's unit.
  bool positions_only = false;

  void save(Writer& out) const { out.write(cells, radius, positions_only); }
  static MapPooling load(Reader& in) { return {in.read<Size>(), in.read<double>(), in.read<bool>()}; }
};

template <class Scalar>
class MapCodesModel {
 public:
  MapCodesModel(Size image, Patches patches, MapPooling pooling, SomModel<Scalar> map)
      : image_(image),
        patches_(patches),
        places_(patches.places(image)),
        pooling_(pooling),
        map_(std::move(map)) {
    const Size cells = pooling.cells;
    detail::require(
        pooling.positions_only || (cells.width >= 1 && cells.height >= 1 && cells.width <= places_.width &&
                                   cells.height <= places_.height),
        "expected from 1x1 cells to one for each of the ", places_, " patches, got ", cells);
    detail::require(pooling.radius >= 0, "expected a radius of at least 0, got ", pooling.radius);
  }

  [[nodiscard]] const SomModel<Scalar>& map() const { return map_; }

  [[nodiscard]] Index dimension() const {
    return pooling_.positions_only ? map_.grid().axes() * places_.area()
                                   : map_.grid().units() * pooling_.cells.area();
  }

  [[nodiscard]] Matrix<Scalar> project(const Planes<Scalar>& images, const Execution& policy = {}) const {
    kernels::require_images(images, image_);
    Matrix<Scalar> codes(dimension(), images.count());
    policy.run(images.count(), [&](Index j) {
      const std::vector<Index> units = map_.assign(patches_.cut(images[j]));
      const Matrix<Scalar> code = pooling_.positions_only ? positions(units) : pooled(units);
      std::copy_n(code.data(), code.size(), &codes(0, j));
    });
    return codes;
  }

  void save(Writer& out) const { out.write(image_, patches_, pooling_, map_); }

  static MapCodesModel load(Reader& in) {
    return {in.read<Size>(), in.read<Patches>(), in.read<MapPooling>(), in.read<SomModel<Scalar>>()};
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

  [[nodiscard]] Matrix<Scalar> positions(const std::vector<Index>& units) const {
    Matrix<Scalar> code(map_.grid().axes(), places_.area());
    for (Index i = 0; i < code.cols(); ++i) {
      for (Index axis = 0; axis < code.rows(); ++axis)
        code(axis, i) = static_cast<Scalar>(map_.grid().position(detail::at(units, i), axis));
    }
    return code;
  }

  [[nodiscard]] Matrix<Scalar> pooled(const std::vector<Index>& units) const {
    const auto [across, down] = pooling_.cells;
    std::vector<Between> columns;
    for (Index x = 0; x < places_.width; ++x) columns.emplace_back(x, places_.width, across);
    Matrix<Scalar> counts = Matrix<Scalar>::Zero(across * down, map_.grid().units());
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
    return map_.grid()
        .spread(std::move(counts), map_.grid().template bell<Scalar>(pooling_.radius))
        .cwiseSqrt();
  }

  Size image_;
  Patches patches_;
  Size places_;
  MapPooling pooling_;
  SomModel<Scalar> map_;
};

/// A `SubspaceModel` over images.
struct MapCodes {
  Patches patches{};
  Som map{.grid = {4, 4, 4}};
  MapPooling pooling{};

  /// The map is trained on about this many patches, drawn evenly from the images.
  Index training_patches = 10'000;

  static std::string tag() { return "map-codes"; }

  template <class Scalar>
  [[nodiscard]] MapCodesModel<Scalar> fit(const Planes<Scalar>& images, const Execution& policy = {}) const {
    detail::require(training_patches >= 1, "expected at least 1 training patch, got ", training_patches);
    kernels::require_images(images, images.size);
    kernels::require_some<Scalar>(images.pixels);
    const Size places = patches.places(images.size);
    const Index each = std::min(detail::ceil_div(training_patches, images.count()), places.area());
    Matrix<Scalar> drawn(patches.side * patches.side, each * images.count());
    Random random(map.seed);
    for (Index j = 0; j < drawn.cols(); ++j) {
      const Index place = each == places.area() ? j % each : random.below(places.area());
      patches.copy(&images.pixels(0, j / each), images.size.width, place % places.width, place / places.width,
                   &drawn(0, j));
    }
    return {images.size, patches, pooling, map.fit(patches.normalised(std::move(drawn)), policy)};
  }
};

}  // namespace lineament
