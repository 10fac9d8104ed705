// An 8-bit copy of the means of some clusters, which tells which have the highest product with one of them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include <lineament/kernels/best_rows.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament::detail {

/// What a search finds for one cluster.
struct NearMeans {
  std::vector<Index> clusters;  ///< Those that seem most similar, perhaps with itself.
  double beyond = 0;            ///< No other's coded product is higher.
  double rounding = 0;          ///< Four standard deviations of the error in a coded product.
};

/// Codes the offsets from an origin o, so that what all means share costs no precision:
/// x . y = (x - o) . (y - o) + o . (y - o) + o . x, whose second term is the bias of y's row.
/// A cluster is a column of a matrix that must outlive this. No column has a norm above 1.
template <class Scalar>
class CodedMeans {
 public:
  /// Holds every column at first.
  explicit CodedMeans(const Matrix<Scalar>& means)
      : means_(means), clusters_(numbers_from(0, means.cols())), rows_(clusters_) {
    codes_.resize(means.cols(), ceil_div(means.rows(), 4));
    biases_.resize(to_size(means.cols() + kernels::Panels<kernels::Quad>::height));
  }

  /// Those that it holds.
  [[nodiscard]] const std::vector<Index>& clusters() const { return clusters_; }

  /// Does nothing if the cluster is not held.
  void erase(Index cluster) {
    const Index row = at(rows_, cluster);
    if (row == absent) return;
    codes_.erase(row);
    at(biases_, row) = at(biases_, codes_.rows());
    at(clusters_, row) = clusters_.back();
    at(rows_, clusters_.back()) = row;
    at(rows_, cluster) = absent;
    clusters_.pop_back();
  }

  /// Call it when the mean of a cluster that is held has moved.
  void moved(Index cluster) { moved_.push_back(cluster); }

  /// Brings the codes up to date. Means shrink as they merge, so the scale is fitted again whenever half have
  /// gone.
  void refresh(const Execution& policy) {
    if (fitted_to_ == 0 || 2 * codes_.rows() <= fitted_to_) {
      fit_scale();
      moved_ = clusters_;
    }
    std::ranges::sort(moved_);
    moved_.erase(std::unique(moved_.begin(), moved_.end()), moved_.end());
    policy.run_blocks(std::ssize(moved_), 1024, [&](Index first, Index count) {
      for (Index i = first; i < first + count; ++i) code(at(moved_, i));
    });
    moved_.clear();
  }

  /// The `top` best for each of these clusters, as of the last `refresh`.
  [[nodiscard]] std::vector<NearMeans> nearest(std::span<const Index> probes, Index top) const {
    top = std::min(top, codes_.rows());
    std::vector<Index> rows;
    for (const Index cluster : probes) rows.push_back(at(rows_, cluster));
    const std::vector<RankedRow> best =
        kernels::best_rows(codes_, biases_.data(), codes_.select(rows).columns(), top, {});

    std::vector<NearMeans> found(probes.size());
    for (Index j = 0; j < std::ssize(probes); ++j) {
      NearMeans& nearby = at(found, j);
      for (Index i = 0; i < top; ++i) nearby.clusters.push_back(at(clusters_, at(best, j * top + i).row));
      nearby.beyond =
          step_ * step_ * at(best, (j + 1) * top - 1).sum + along_origin(&means_(0, at(probes, j)));
      // Each value's error is uniform, with a variance of step^2 / 12.
      nearby.rounding = 4 * step_ * std::hypot(norm(offset(at(probes, j))), radius_) / std::sqrt(12.0);
    }
    return found;
  }

 private:
  static constexpr Index absent = -1;

  static double norm(const Vector<Scalar>& vector) { return kernels::norm(vector.data(), vector.size()); }
  [[nodiscard]] Vector<Scalar> offset(Index cluster) const { return means_.col(cluster) - origin_; }

  [[nodiscard]] double along_origin(const Scalar* values) const {
    return kernels::dot(origin_.data(), values, origin_.size());
  }

  /// A weighted mean of these means then fits too.
  void fit_scale() {
    fitted_to_ = codes_.rows();
    Vector<double> sum = Vector<double>::Zero(means_.rows());
    for (const Index cluster : clusters_) kernels::accumulate(sum.data(), &means_(0, cluster), sum.size());
    origin_ = (sum / static_cast<double>(fitted_to_)).template cast<Scalar>();

    double largest = 0;
    radius_ = 1e-12;
    for (const Index cluster : clusters_) {
      const Vector<Scalar> values = offset(cluster);
      largest = std::max<double>(largest, kernels::max_magnitude(values.data(), values.size()));
      radius_ = std::max(radius_, norm(values));
    }
    // The second keeps a bias, which is at most radius / step^2, within 2^26.
    step_ = std::max(largest / 127, std::sqrt(radius_) * 0x1p-13);
  }

  void code(Index cluster) {
    const Index row = at(rows_, cluster);
    if (row == absent) return;
    const Vector<Scalar> values = offset(cluster);
    Vector<kernels::Quad> quads = Vector<kernels::Quad>::Zero(codes_.depth());
    kernels::vector_loop(values.size(), [gain = static_cast<Scalar>(1 / step_), from = values.data(),
                                         to = reinterpret_cast<std::int8_t*>(quads.data())](Index i) {
      const Scalar value = gain * from[i];
      to[i] = static_cast<std::int8_t>(
          std::clamp(static_cast<int>(value + std::copysign(Scalar{0.5}, value)), -127, 127));
    });
    kernels::Quad* const to = codes_.row(row);
    for (Index k = 0; k < quads.size(); ++k) to[k * kernels::Panels<kernels::Quad>::height] = quads[k];
    at(biases_, row) = static_cast<std::int32_t>(std::lround(along_origin(values.data()) / (step_ * step_)));
  }

  const Matrix<Scalar>& means_;
  std::vector<Index> clusters_;  // of each row
  std::vector<Index> rows_;      // of each cluster
  std::vector<Index> moved_;
  kernels::Panels<kernels::Quad> codes_;
  std::vector<std::int32_t> biases_;
  Vector<Scalar> origin_;
  double step_ = 0;    // the value of one code
  double radius_ = 0;  // no offset is longer
  Index fitted_to_ = 0;
};

}  // namespace lineament::detail
