// A subspace for each region of the face, which also tells the regions that do not look like one.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <lineament/face/regions.hpp>
#include <lineament/subspace/novelty.hpp>

namespace lineament {

/// A column for each face.
struct RegionCodes {
  /// The coordinates of each region, with its sides averaged. They fade to 0 where it is hidden or covered.
  Matrix<float> folded;

  /// The leading coordinates of both sides, whatever they show.
  Matrix<float> raw;

  /// The lower quartile of the regions' novelty. Above 1, no quarter of the image looks like a face.
  Vector<float> novelty;
};

/// Reduces the descriptors of a face's regions to `RegionCodes`.
class RegionSubspaces {
 public:
  /// How many there are on one side.
  static constexpr Index regions = std::ssize(RegionDescriber::regions);
  static constexpr Index components = 48;      ///< Of a region in `RegionCodes::folded`.
  static constexpr Index raw_components = 16;  ///< Of one side of a region in `RegionCodes::raw`.

  /// One model for each region, with `components` dimensions.
  explicit RegionSubspaces(std::vector<NoveltyModel<float>> models) : models_(std::move(models)) {
    const auto fits = [](const NoveltyModel<float>& model) { return model.dimension() == components; };
    detail::require(std::ssize(models_) == regions && std::ranges::all_of(models_, fits), "expected ",
                    regions, " subspaces of ", components, " dimensions");
  }

  /// Both sides of one region of each face, as columns.
  static Matrix<float> gather(std::span<const FaceRegions> faces, Index region) {
    const Index length = faces.front().descriptors.rows();
    Matrix<float> sides(length, 2 * std::ssize(faces));
    float* next = sides.data();
    for (const FaceRegions& face : faces)
      next = std::copy_n(&face.descriptors(0, 2 * region), 2 * length, next);
    return sides;
  }

  /// For at least one face.
  [[nodiscard]] RegionCodes encode(std::span<const FaceRegions> faces, const Execution& policy = {}) const {
    const Index count = std::ssize(faces);
    std::vector<NoveltyModel<float>::Examined> seen;
    for (Index region = 0; region < regions; ++region)
      seen.push_back(detail::at(models_, region).examine(gather(faces, region), policy));

    RegionCodes codes{Matrix<float>(regions * components, count),
                      Matrix<float>(2 * regions * raw_components, count), Vector<float>(count)};
    for (Index j = 0; j < count; ++j) {
      const FaceRegions& face = detail::at(faces, j);
      codes.novelty[j] = lower_quartile(seen, face, j);
      for (Index region = 0; region < regions; ++region) {
        const NoveltyModel<float>::Examined& own = detail::at(seen, region);
        const auto trust = [&](Index side) {
          return trust_in(own.novelty[2 * j + side], codes.novelty[j], face.visible[2 * region + side]);
        };
        const float* const left = &own.coordinates(0, 2 * j);
        const float* const right = left + components;
        kernels::vector_loop(components, [=, shares = shares_of(trust(0), trust(1), face.yaw),
                                          to = &codes.folded(region * components, j)](Index i) {
          to[i] = shares.first * left[i] + shares.second * right[i];
        });
        std::copy_n(right, raw_components,
                    std::copy_n(left, raw_components, &codes.raw(2 * region * raw_components, j)));
      }
    }
    return codes;
  }

  void save(Writer& out) const { out.write(models_); }
  static RegionSubspaces load(Reader& in) {
    return RegionSubspaces(in.read<std::vector<NoveltyModel<float>>>());
  }

 private:
  /// A region that is partly outside the photo counts as unlike a face.
  static float lower_quartile(const std::vector<NoveltyModel<float>::Examined>& seen, const FaceRegions& face,
                              Index j) {
    std::array<float, 2 * regions> all{};
    for (Index i = 0; i < 2 * regions; ++i)
      detail::at(all, i) = face.visible[i] > 0.8F ? detail::at(seen, i / 2).novelty[2 * j + i % 2] : 9;
    std::ranges::nth_element(all, all.begin() + regions / 2);
    return all[regions / 2];
  }

  /// From 1 at a novelty of 0.5 to 0 at 4; masks and sunglasses reach 5 to 9. Half of what the whole face has
  /// in common, as from a bad camera, is forgiven.
  static float trust_in(float novelty, float whole_face, float visible) {
    const float own = novelty - std::max(whole_face, 0.0F) / 2;
    return std::clamp((4 - own) / 3.5F, 0.0F, 1.0F) * std::clamp(2 * visible - 0.8F, 0.0F, 1.0F);
  }

  /// The nearer and the more trusted side counts for more. One good side makes up for most of a bad one.
  static std::pair<float, float> shares_of(float left, float right, float yaw) {
    const float total = std::sqrt(std::max(left, right) * (left + right) / 2);
    left *= 1 + yaw / 2;
    right *= 1 - yaw / 2;
    const float gain = total / std::max(left + right, 1e-6F);
    return {gain * left, gain * right};
  }

  std::vector<NoveltyModel<float>> models_;
};

}  // namespace lineament
