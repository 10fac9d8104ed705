// Statistics of a stream of samples, in memory that does not grow with their number. Those of two streams
// merge.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include <lineament/algebra/spread.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {
namespace detail {

/// The scatter of two pooled groups is their own, plus g g^T for a multiple g of the gap between their means
/// (Chan, Golub and LeVeque 1979). No large sums cancel, however far the samples are from 0.
template <class Scalar>
struct Group {
  Index count = 0;
  Vector<Scalar> mean;

  static Group empty(Index length) { return {0, Vector<Scalar>::Zero(length)}; }

  /// Takes in a group of this size and mean, and writes g.
  void pool(Index size, const Scalar* centre, Scalar* gap) {
    const double share = static_cast<double>(size) / static_cast<double>(std::max<Index>(count + size, 1));
    kernels::dispatch([=, length = mean.size(), own = mean.data(), pull = static_cast<Scalar>(share),
                       gain = static_cast<Scalar>(std::sqrt(share * static_cast<double>(count)))]()
                          LINEAMENT_KERNEL {
                            kernels::vector_loop(length, [=](Index i) LINEAMENT_KERNEL {
                              gap[i] = gain * (centre[i] - own[i]);
                              own[i] += pull * (centre[i] - own[i]);
                            });
                          });
    count += size;
  }

  /// Takes in the chosen samples, and writes a g in the place of each. They are pooled with each other first,
  /// since one sample would be too little to move the mean of millions.
  void pool(const MatrixView<Scalar>& samples, const std::vector<Index>& chosen, Matrix<Scalar>& gaps) {
    Group fresh = empty(mean.size());
    for (const Index j : chosen) fresh.pool(1, samples.col(j).data(), &gaps(0, j));
    pool(fresh.count, fresh.mean.data(), &gaps(0, chosen.front()));
  }

  void save(Writer& out) const { out.write(count, mean); }
  static Group load(Reader& in) { return {in.read<Index>(), in.read<Vector<Scalar>>()}; }
};

/// The samples that are worked on together.
inline constexpr Index moments_stretch = 512;

inline Index checked_length(Index length) {
  require(length >= 1 && length <= 32768, "expected samples of 1 to 32768 values to gather moments of, got ",
          length);
  return length;
}

}  // namespace detail

/// The mean of each class, and the scatter within classes. `Pca`, `Lda` and `Bayesian` can be fitted to it.
/// Add hundreds of samples at a time, since each call goes over the whole scatter.
template <class Scalar = float>
class Moments {
  using Group = detail::Group<Scalar>;

 public:
  /// With no sample yet. Throws `InputError` for a length above 32,768.
  explicit Moments(Index length) : within_(Matrix<Scalar>::Zero(detail::checked_length(length), length)) {}

  /// Of a sample.
  [[nodiscard]] Index length() const { return within_.rows(); }
  /// How many different labels it has seen.
  [[nodiscard]] Index classes() const { return std::ssize(classes_); }

  /// Labels may be any numbers. Without them, the samples are of class 0.
  void add(const MatrixView<Scalar>& samples, Labels labels = {}, const Execution& policy = {}) {
    kernels::require_samples(samples, length());
    detail::require(labels.empty() || std::ssize(labels) == samples.cols(), "expected one label for each of ",
                    samples.cols(), " samples, got ", labels.size());
    add_gaps(within_, samples.cols(), policy, [&](Index first, Matrix<Scalar>& gaps) {
      std::map<Index, std::vector<Index>> members;
      for (Index j = 0; j < gaps.cols(); ++j)
        members[labels.empty() ? 0 : detail::at(labels, first + j)].push_back(j);
      for (const auto& [label, chosen] : members)
        group(label).pool(samples.middleCols(first, gaps.cols()), chosen, gaps);
    });
  }

  /// As if the other's samples had been added here, but for rounding.
  void merge(const Moments& other, const Execution& policy = {}) {
    detail::require(&other != this && other.length() == length(), "expected other moments, of ", length(),
                    " values");
    kernels::add_scaled<Scalar>(within_.data(), 1, other.within_.data(), within_.size());
    auto next = other.classes_.begin();
    add_gaps(within_, other.classes(), policy, [&](Index /*first*/, Matrix<Scalar>& gaps) {
      for (Index j = 0; j < gaps.cols(); ++j, ++next)
        group(next->first).pool(next->second.count, next->second.mean.data(), &gaps(0, j));
    });
  }

  /// The count and the mean of all samples. Throws `InputError` if there is none.
  [[nodiscard]] Spread<Scalar> spread() const {
    detail::require(!classes_.empty(), "expected samples to fit to, got none");
    Index count = 0;
    Vector<double> sum = Vector<double>::Zero(length());
    for (const auto& [label, own] : classes_) {
      count += own.count;
      kernels::accumulate(sum.data(), own.mean.data(), length(), static_cast<double>(own.count));
    }
    return {count, (sum / static_cast<double>(count)).template cast<Scalar>()};
  }

  /// M: for each class, the root of its size times the offset of its mean. The scatter between classes is M
  /// M^T.
  [[nodiscard]] Matrix<Scalar> class_offsets() const {
    Matrix<Scalar> offsets(length(), classes());
    write_offsets(classes_.begin(), spread().mean(), offsets);
    return offsets;
  }

  /// The scatter within classes.
  [[nodiscard]] Matrix<Scalar> within() const { return mirrored(within_); }
  /// The scatter between classes.
  [[nodiscard]] Matrix<Scalar> between(const Execution& policy = {}) const {
    return plus_between(Matrix<Scalar>::Zero(length(), length()), policy);
  }
  /// The sum of those two.
  [[nodiscard]] Scatter<Scalar> total(const Execution& policy = {}) const {
    return {spread(), plus_between(within_, policy)};
  }

  void save(Writer& out) const {
    out.write(within_, classes());
    for (const auto& [label, own] : classes_) out.write(label, own);
  }

  static Moments load(Reader& in) {
    Moments moments(1);
    moments.within_ = in.read<Matrix<Scalar>>();
    Reader::expect(moments.within_.cols() == detail::checked_length(moments.length()), "a square scatter");
    for (Index left = in.read_count(1); left > 0; --left) {
      auto [label, own] = in.read<std::tuple<Index, Group>>();
      Reader::expect(own.count >= 1 && own.mean.size() == moments.length(),
                     "a size and a mean for each class");
      moments.classes_[label] = std::move(own);
    }
    return moments;
  }

 private:
  using Classes = std::map<Index, Group>;

  Group& group(Index label) {
    const auto found = classes_.find(label);
    return found != classes_.end() ? found->second : classes_[label] = Group::empty(length());
  }

  static Matrix<Scalar> mirrored(Matrix<Scalar> lower) {
    kernels::mirror_lower(lower);
    return lower;
  }

  /// Adds g g^T for `count` columns g, which fill(first, gaps) writes a stretch at a time.
  template <class Fill>
  static void add_gaps(Matrix<Scalar>& lower, Index count, const Execution& policy, const Fill& fill) {
    Matrix<Scalar> gaps;
    Execution().run_blocks(count, detail::moments_stretch, [&](Index first, Index columns) {
      gaps.resize(lower.rows(), columns);
      fill(first, gaps);
      kernels::add_outer_products<Scalar>(lower, gaps, gaps, kernels::Part::lower_triangle, policy);
    });
  }

  /// Fills the matrix from this class on, and returns the one after.
  static auto write_offsets(typename Classes::const_iterator next, const Vector<Scalar>& mean,
                            Matrix<Scalar>& offsets) {
    for (Index j = 0; j < offsets.cols(); ++j, ++next)
      offsets.col(j) = std::sqrt(static_cast<Scalar>(next->second.count)) * (next->second.mean - mean);
    return next;
  }

  [[nodiscard]] Matrix<Scalar> plus_between(Matrix<Scalar> lower, const Execution& policy) const {
    const Vector<Scalar> mean = spread().mean();
    auto next = classes_.begin();
    add_gaps(lower, classes(), policy,
             [&](Index /*first*/, Matrix<Scalar>& gaps) { next = write_offsets(next, mean, gaps); });
    return mirrored(std::move(lower));
  }

  Matrix<Scalar> within_;  // the lower triangle
  Classes classes_;
};

}  // namespace lineament
