// As `Moments`, for a stream of inputs and their targets. `Ridge` can be fitted to it.
#pragma once

#include <utility>
#include <vector>

#include <lineament/algebra/moments.hpp>

namespace lineament {

/// What `Ridge` needs of a stream of pairs.
template <class Scalar = float>
class PairMoments {
  using Group = detail::Group<Scalar>;

 public:
  /// With no pair yet.
  PairMoments(Index input_length, Index target_length)
      : inputs_(Group::empty(detail::checked_length(input_length))),
        targets_(Group::empty(detail::checked_length(target_length))),
        scatter_(Matrix<Scalar>::Zero(input_length, input_length)),
        cross_(Matrix<Scalar>::Zero(target_length, input_length)) {}

  /// Takes in a batch of pairs.
  void add(const MatrixView<Scalar>& inputs, const MatrixView<Scalar>& targets,
           const Execution& policy = {}) {
    kernels::require_samples(inputs, cross_.cols());
    kernels::require_samples(targets, cross_.rows());
    kernels::require_targets(inputs.cols(), targets.cols());
    Execution().run_blocks(inputs.cols(), detail::moments_stretch, [&](Index first, Index count) {
      const auto gaps_of = [all = detail::numbers_from(0, count), first, count](
                               Group& group, const MatrixView<Scalar>& samples) {
        Matrix<Scalar> gaps(samples.rows(), count);
        group.pool(samples.middleCols(first, count), all, gaps);
        return gaps;
      };
      add_gaps(gaps_of(inputs_, inputs), gaps_of(targets_, targets), policy);
    });
  }

  /// As if the other's pairs had been added here, but for rounding.
  void merge(const PairMoments& other, const Execution& policy = {}) {
    detail::require(
        &other != this && other.cross_.rows() == cross_.rows() && other.cross_.cols() == cross_.cols(),
        "expected other moments, of ", cross_.cols(), " inputs and ", cross_.rows(), " targets");
    kernels::add_scaled<Scalar>(scatter_.data(), 1, other.scatter_.data(), scatter_.size());
    kernels::add_scaled<Scalar>(cross_.data(), 1, other.cross_.data(), cross_.size());
    const auto gap_of = [](Group& group, const Group& more) {
      Matrix<Scalar> gap(more.mean.size(), 1);
      group.pool(more.count, more.mean.data(), gap.data());
      return gap;
    };
    add_gaps(gap_of(inputs_, other.inputs_), gap_of(targets_, other.targets_), policy);
  }

  /// The scatter of the inputs.
  [[nodiscard]] Scatter<Scalar> inputs() const {
    detail::require(inputs_.count > 0, "expected samples to fit to, got none");
    Matrix<Scalar> whole = scatter_;
    kernels::mirror_lower(whole);
    return {{inputs_.count, inputs_.mean}, std::move(whole)};
  }

  /// The mean of the targets.
  [[nodiscard]] const Vector<Scalar>& target_mean() const { return targets_.mean; }

  /// Y Z^T, for centred targets Y and inputs Z.
  [[nodiscard]] const Matrix<Scalar>& cross() const { return cross_; }

  void save(Writer& out) const { out.write(inputs_, targets_, scatter_, cross_); }
  static PairMoments load(Reader& in) { return PairMoments(in); }

 private:
  explicit PairMoments(Reader& in)
      : inputs_(in.read<Group>()),
        targets_(in.read<Group>()),
        scatter_(in.read<Matrix<Scalar>>()),
        cross_(in.read<Matrix<Scalar>>()) {
    const Index length = inputs_.mean.size();
    Reader::expect(inputs_.count >= 0 && inputs_.count == targets_.count && cross_.size() > 0 &&
                       scatter_.rows() == length && scatter_.cols() == length && cross_.cols() == length &&
                       cross_.rows() == targets_.mean.size(),
                   "moments of one count and shape");
  }

  void add_gaps(const Matrix<Scalar>& inputs, const Matrix<Scalar>& targets, const Execution& policy) {
    kernels::add_outer_products<Scalar>(scatter_, inputs, inputs, kernels::Part::lower_triangle, policy);
    kernels::add_outer_products<Scalar>(cross_, targets, inputs, kernels::Part::whole, policy);
  }

  Group inputs_;
  Group targets_;
  Matrix<Scalar> scatter_;  // the lower triangle
  Matrix<Scalar> cross_;
};

}  // namespace lineament
