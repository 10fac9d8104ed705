// Matching a probe or its negative, whichever is closer.
#pragma once

#include <string>
#include <utility>

#include <lineament/core/archive.hpp>
#include <lineament/core/concepts.hpp>

namespace lineament {

template <class Store, class Scalar>
class EitherSignStore : public Store {
 public:
  explicit EitherSignStore(Store store) : Store(std::move(store)) {}

  [[nodiscard]] Matrix<Scalar> score(const Matrix<Scalar>& probes, const Execution& policy = {}) const {
    return Store::score(probes, policy).cwiseMax(Store::score(Matrix<Scalar>(-probes), policy));
  }

  /// The store's own would go by one sign.
  void leaders() = delete;

  static EitherSignStore load(Reader& in) { return EitherSignStore(in.read<Store>()); }
};

/// Wraps a `Matcher`, for features that change sign when an image is inverted.
template <class Inner>
struct EitherSign {
  Inner matcher{};

  static std::string tag() { return "either-sign(" + std::string(Inner::tag()) + ")"; }

  template <class Scalar>
  requires Matcher<Inner, Scalar>
  [[nodiscard]] auto fit(const Matrix<Scalar>& samples, Labels labels, const Execution& policy = {}) const
      -> EitherSignStore<ModelOf<Inner, Matrix<Scalar>>, Scalar> {
    return EitherSignStore<ModelOf<Inner, Matrix<Scalar>>, Scalar>(matcher.fit(samples, labels, policy));
  }
};

template <class Inner>
EitherSign(Inner) -> EitherSign<Inner>;

}  // namespace lineament
