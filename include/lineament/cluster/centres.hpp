// The model of a clustering by nearest centre.
#pragma once

#include <utility>
#include <vector>

#include <lineament/kernels/nearest.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// Assigns each sample to its nearest centre.
template <class Scalar>
class Centres {
 public:
  /// One centre per column.
  explicit Centres(Matrix<Scalar> centres) : centres_(std::move(centres)) {
    kernels::require_training_samples<Scalar>(centres_);
    panels_ = kernels::Panels<Scalar>(centres_);
  }

  [[nodiscard]] const Matrix<Scalar>& centres() const { return centres_; }

  [[nodiscard]] std::vector<Index> assign(const MatrixView<Scalar>& samples,
                                          const Execution& policy = {}) const {
    return nearest(samples, policy).centre;
  }

  /// Each sample's centre, and its squared distance from it.
  [[nodiscard]] kernels::Nearest<Scalar> nearest(const MatrixView<Scalar>& samples,
                                                 const Execution& policy = {}) const {
    kernels::require_samples(samples, centres_.rows());
    return kernels::nearest(panels_, samples, policy);
  }

  /// A row for each centre, and a column for each sample.
  [[nodiscard]] Matrix<Scalar> squared_distances(const MatrixView<Scalar>& samples,
                                                 const Execution& policy = {}) const {
    kernels::require_samples(samples, centres_.rows());
    return kernels::all_pairs<kernels::SquaredDifferenceTerm, Scalar>(panels_, samples, policy);
  }

  void save(Writer& out) const { out.write(centres_); }
  static Centres load(Reader& in) { return Centres(in.read<Matrix<Scalar>>()); }

 private:
  Matrix<Scalar> centres_;
  kernels::Panels<Scalar> panels_;
};

}  // namespace lineament
