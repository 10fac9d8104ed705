// The model of an agglomerative clustering on cosines.
#pragma once

#include <utility>
#include <vector>

#include <lineament/cluster/merges.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/kernels/product.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

/// The merges of some samples, and the clusters that they leave.
template <class Scalar>
class Dendrogram {
 public:
  /// From the samples, one per column, and their merges.
  Dendrogram(const Matrix<Scalar>& samples, std::vector<Merge> merges)
      : merges_(std::move(merges)), labels_(cluster_labels(samples.cols(), merges_)) {
    kernels::require_training_samples<Scalar>(samples);
    const Index length = samples.rows();
    centres_.setZero(length, samples.cols() - std::ssize(merges_));
    for (Index i = 0; i < samples.cols(); ++i) {
      if (const Scalar norm = kernels::norm(&samples(0, i), length); norm > 0)
        kernels::add_scaled(&centres_(0, detail::at(labels_, i)), 1 / norm, &samples(0, i), length);
    }
    for (Index j = 0; j < centres_.cols(); ++j) kernels::normalise(&centres_(0, j), length);
    panels_ = kernels::Panels<Scalar>(centres_);
  }

  /// For each cluster, the mean of its unit vectors, scaled to a norm of 1 unless it is 0.
  [[nodiscard]] const Matrix<Scalar>& centres() const { return centres_; }

  /// The cluster of each fitted sample, numbered by first appearance. It need not have the nearest centre.
  [[nodiscard]] const std::vector<Index>& labels() const { return labels_; }

  /// In the order in which they were made.
  [[nodiscard]] const std::vector<Merge>& merges() const { return merges_; }

  /// The centre with the highest cosine to each sample. Ties go to the earlier centre.
  [[nodiscard]] std::vector<Index> assign(const MatrixView<Scalar>& samples,
                                          const Execution& policy = {}) const {
    kernels::require_samples(samples, centres_.rows());
    policy.ran_on_host(centres_.cols(), samples.cols(), samples.rows());
    std::vector<Index> nearest(detail::to_size(samples.cols()));
    policy.run_blocks(samples.cols(), 64, [&](Index first, Index count) {
      const Matrix<Scalar> products =
          kernels::all_pairs<kernels::ProductTerm, Scalar>(panels_, samples.middleCols(first, count), {});
      for (Index j = 0; j < count; ++j) products.col(j).maxCoeff(&detail::at(nearest, first + j));
    });
    return nearest;
  }

  void save(Writer& out) const { out.write(centres_, merges_); }

  static Dendrogram load(Reader& in) {
    Dendrogram model;
    model.centres_ = in.read<Matrix<Scalar>>();
    model.merges_ = in.read<std::vector<Merge>>();
    kernels::require_training_samples<Scalar>(model.centres_);
    model.labels_ = cluster_labels(model.centres_.cols() + std::ssize(model.merges_), model.merges_);
    model.panels_ = kernels::Panels<Scalar>(model.centres_);
    return model;
  }

 private:
  Dendrogram() = default;

  std::vector<Merge> merges_;
  std::vector<Index> labels_;
  Matrix<Scalar> centres_;
  kernels::Panels<Scalar> panels_;
};

}  // namespace lineament
