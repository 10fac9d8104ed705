// Kernel PCA (Schölkopf, Smola and Müller 1998) and kernel LDA (Baudat and Anouar 2000): the linear
// recipes, fitted in a kernel's space.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>

#include <lineament/core/columns.hpp>
#include <lineament/subspace/kernel_functions.hpp>
#include <lineament/subspace/lda.hpp>
#include <lineament/subspace/pca.hpp>
#include <lineament/subspace/quantised.hpp>

namespace lineament {
namespace detail {

/// Gives the kernel between each training sample and each probe. It holds the training samples.
template <class Scalar, class Function, Precision Format>
class KernelMap {
  using Dots =
      std::conditional_t<Format == Precision::exact, LinearProjection<Scalar>, QuantisedProjection<Scalar>>;

 public:
  KernelMap(Function kernel, const Centred<Scalar>& samples)
      : KernelMap(std::move(kernel), Dots(LinearProjection<Scalar>(samples.mean(), samples.exact())),
                  kernels::squared_norms(samples.exact())) {
    samples.require_variation(variance_ * static_cast<Scalar>(count()), "A kernel method");
  }

  [[nodiscard]] Index count() const { return norms_.size(); }
  [[nodiscard]] Index length() const { return dots_.mean().size(); }

  [[nodiscard]] Matrix<Scalar> operator()(const MatrixView<Scalar>& probes, const Execution& policy) const {
    Matrix<Scalar> values = dots_.project(probes, policy);
    policy.run_blocks(probes.cols(), 32, [&](Index first, Index length) {
      const Vector<Scalar> own =
          kernels::squared_norms(kernels::offsets<Scalar>(probes.middleCols(first, length), dots_.mean()));
      for (Index j = first; j < first + length; ++j) {
        for (Index i = 0; i < count(); ++i) {
          const Scalar dot = values(i, j);
          const Scalar squared_distance = std::max<Scalar>(0, norms_[i] + own[j - first] - 2 * dot);
          values(i, j) = static_cast<Scalar>(kernel_(SamplePair<Scalar>{dot, squared_distance, variance_}));
        }
      }
    });
    const auto largest = static_cast<double>(kernels::max_magnitude(values.data(), values.size()));
    require(largest <= kernels::max_sample_value, "the kernel gave ", largest, ", above the limit of ",
            kernels::max_sample_value, ": scale the samples down, or choose a gentler kernel");
    return values;
  }

  void save(Writer& out) const { out.write(kernel_, dots_, norms_); }
  static KernelMap load(Reader& in) {
    return {in.read<Function>(), in.read<Dots>(), in.read<Vector<Scalar>>()};
  }

 private:
  KernelMap(Function kernel, Dots dots, Vector<Scalar> norms)
      : kernel_(std::move(kernel)), dots_(std::move(dots)), norms_(std::move(norms)) {
    require(dots_.dimension() == count(), "expected a norm for each of ", dots_.dimension(), " samples, got ",
            count());
    for (Index i = 0; i < count(); ++i) variance_ += norms_[i] / static_cast<Scalar>(count());
  }

  Function kernel_;
  Dots dots_;
  Vector<Scalar> norms_;  // squared
  Scalar variance_ = 0;
};

/// Centred samples Z in a kernel's space. A direction Z a there is held as the weights with which it
/// multiplies a probe's kernel values, so a linear recipe's model applies to those values unchanged.
template <class Value>
class KernelSpace {
 public:
  using Scalar = Value;

  explicit KernelSpace(const Matrix<Scalar>& values)
      : mean_(mean_of<Scalar>(values)),
        gram_(combine(kernels::offsets<Scalar>(values, mean_), {})),
        largest_(kernels::max_magnitude(values.data(), values.size())) {
    kernels::mirror_lower(gram_);
    require(gram_.trace() > noise_floor(),
            "the kernel sets no samples apart: it is constant, or negative definite");
  }

  [[nodiscard]] Index count() const { return mean_.size(); }
  [[nodiscard]] Index max_rank() const { return count() - 1; }
  [[nodiscard]] bool is_tall() const { return true; }
  [[nodiscard]] const Vector<Scalar>& mean() const { return mean_; }
  [[nodiscard]] Matrix<Scalar> moments(const Execution& /*policy*/) const { return gram_; }

  [[nodiscard]] Scalar noise_floor() const {
    return 4 * std::numeric_limits<Scalar>::epsilon() * static_cast<Scalar>(count()) * largest_;
  }

  /// The constructor has seen to that.
  void require_variation(Scalar /*scatter*/, const char* /*method*/) const {}

  /// Each column less its own mean.
  static Matrix<Scalar> combine(Matrix<Scalar> weights, const Execution& /*policy*/) {
    for (Index j = 0; j < weights.cols(); ++j) kernels::remove_mean(&weights(0, j), weights.rows());
    return weights;
  }

 private:
  Vector<Scalar> mean_;
  Matrix<Scalar> gram_;
  Scalar largest_;
};

}  // namespace detail

/// What `Kernelised` fits.
template <class Scalar, class Function, Precision Format>
class KernelProjection {
  using Map = detail::KernelMap<Scalar, Function, Format>;

 public:
  /// The projection takes a probe's kernel values.
  KernelProjection(Map map, LinearProjection<Scalar> linear)
      : map_(std::move(map)), linear_(std::move(linear)) {
    detail::require(linear_.mean().size() == map_.count(), "expected a weight for each of ", map_.count(),
                    " samples");
  }

  [[nodiscard]] Index dimension() const { return linear_.dimension(); }

  [[nodiscard]] Matrix<Scalar> project(const MatrixView<Scalar>& samples,
                                       const Execution& policy = {}) const {
    kernels::require_length(samples, map_.length());
    return detail::in_stretches<Scalar>(
        dimension(), samples.cols(), 128, policy, [&](Index first, Index count) {
          return linear_.project(map_(samples.middleCols(first, count), policy), policy);
        });
  }

  void save(Writer& out) const { out.write(map_, linear_); }
  static KernelProjection load(Reader& in) { return {in.read<Map>(), in.read<LinearProjection<Scalar>>()}; }

 private:
  Map map_;
  LinearProjection<Scalar> linear_;
};

/// `Linear` is `Pca` or `Lda`. The model keeps the samples that it was fitted to,
/// as 8-bit codes if `Format` says so. Of an indefinite kernel, PCA keeps the positive part.
template <class Linear, class Function = RbfKernel, Precision Format = Precision::exact>
struct Kernelised {
  Linear linear{};    ///< Is fitted in the kernel's space.
  Function kernel{};  ///< Any `Kernel`.
  /// Fitting is quadratic in the samples, in memory too, so beyond this it takes a `balanced_subset`.
  Index most_fitted = 3000;

  static std::string tag() {
    return std::string(Linear::tag()) + "(" + Function::tag() +
           (Format == Precision::exact ? ")" : ", quantised)");
  }

  template <class Scalar>
  requires Kernel<Function, Scalar>
  [[nodiscard]] auto fit_and_project(const Matrix<Scalar>& samples, Labels labels,
                                     const Execution& policy) const
      -> Projected<KernelProjection<Scalar, Function, Format>, Scalar> {
    return fit_to_subset(samples, labels, most_fitted, [&](const Matrix<Scalar>& some, Labels classes) {
      detail::KernelMap<Scalar, Function, Format> map(kernel, Centred<Scalar>(some));
      const Matrix<Scalar> values = map(some, policy);
      const LinearProjection<Scalar> projection =
          lineament::fit(linear, detail::KernelSpace<Scalar>(values), classes, policy);
      KernelProjection<Scalar, Function, Format> model(std::move(map), projection);
      Matrix<Scalar> coordinates =
          some.cols() == samples.cols() ? projection.project(values, policy) : model.project(samples, policy);
      return Projected<decltype(model), Scalar>{std::move(model), std::move(coordinates)};
    });
  }

  template <class Scalar>
  [[nodiscard]] KernelProjection<Scalar, Function, Format> fit(const Matrix<Scalar>& samples, Labels labels,
                                                               const Execution& policy = {}) const {
    return fit_and_project(samples, labels, policy).model;
  }

  template <class Scalar>
  requires Unsupervised<Linear, Matrix<Scalar>>
  [[nodiscard]] KernelProjection<Scalar, Function, Format> fit(const Matrix<Scalar>& samples,
                                                               const Execution& policy = {}) const {
    return fit(samples, Labels{}, policy);
  }
};

/// Kernel principal component analysis.
template <class Function = RbfKernel, Precision Format = Precision::exact>
using KernelPca = Kernelised<Pca, Function, Format>;

/// Kernel discriminant analysis.
template <class Function = RbfKernel, Precision Format = Precision::exact>
using KernelLda = Kernelised<Lda, Function, Format>;

}  // namespace lineament
