// What a gallery of plain vectors takes, and asks of it. A face layer supplies its own such part.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/calibration/refit.hpp>
#include <lineament/gallery/decision.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/serial/checksum.hpp>

namespace lineament {

/// One vector or a matrix of them. It borrows a plain matrix, and copies any other expression.
template <class Scalar>
class VectorBatch {
 public:
  /// Whether the type is a single sample.
  template <class Samples>
  static constexpr bool is_one = requires {
    requires Samples::ColsAtCompileTime == 1;
  };

  /// With no vector.
  VectorBatch() : VectorBatch(Matrix<Scalar>()) {}

  /// Of whatever callers pass as samples.
  template <class Samples>
  static VectorBatch of(const Samples& samples) {
    if constexpr (std::same_as<Samples, VectorBatch>) {
      return samples;

    } else if constexpr (std::same_as<Samples, Matrix<Scalar>>) {
      return VectorBatch(&samples);
    } else {
      constexpr bool fits = requires { typename Samples::Scalar; };
      static_assert(
          fits,
          "lineament: this pipeline takes vectors: pass an Eigen matrix, or begin it with Resize for images");
      if constexpr (fits) return VectorBatch(Matrix<Scalar>(samples));
      return {};
    }
  }

  /// Of the samples of a `Labelled`.
  template <class People>
  static VectorBatch of_labelled(const People& people) {
    return of(people.samples);
  }

  /// How many samples there are.
  [[nodiscard]] Index count() const { return vectors_->cols(); }
  /// How many to score together.
  static Index block_size() { return 64; }
  /// One in each column.
  [[nodiscard]] const Matrix<Scalar>& samples() const { return *vectors_; }

  /// Equal for equal samples.
  [[nodiscard]] std::uint64_t fingerprint(Index i) const {
    return detail::checksum(
        std::as_bytes(std::span(vectors_->col(i).data(), detail::to_size(vectors_->rows()))));
  }

  /// Adds the other's samples at the end.
  void append(const VectorBatch& more) {
    kernels::require_length<Scalar>(more.samples(), vectors_->rows());
    *this = VectorBatch(joined_columns(samples(), more.samples()));
  }

  /// The samples with these numbers.
  [[nodiscard]] VectorBatch select(const std::vector<Index>& chosen) const {
    if (std::ssize(chosen) == count() && chosen == detail::numbers_from(0, count())) return *this;
    return VectorBatch(select_columns(samples(), chosen));
  }

 private:
  explicit VectorBatch(const Matrix<Scalar>* borrowed) : vectors_(std::shared_ptr<void>(), borrowed) {}
  explicit VectorBatch(Matrix<Scalar> owned) : vectors_(std::make_shared<Matrix<Scalar>>(std::move(owned))) {}

  std::shared_ptr<const Matrix<Scalar>> vectors_;
};

/// The quality part for vectors, which are all alike: any can be enrolled, and one threshold serves them all.
/// Its members are what a gallery asks of any such part.
template <class Scalar>
struct VectorQuality {
  /// What callers' samples become.
  using Batch = VectorBatch<Scalar>;
  /// One of them.
  using Sample = Vector<Scalar>;
  /// What a model may ask `prepare` to do.
  struct Encoder {};

  /// The model's. A gallery sets it.
  Encoder encoder{};

  /// How many conditions are calibrated apart.
  static constexpr Index conditions = 1;
  /// The one in which templates are calibrated too, if any.
  static constexpr std::optional<Index> shared_condition{};
  /// Added to the error of a fit to one person.
  static constexpr std::string_view advice_for_one_person{};

  /// For a method that is fitted to these samples.
  static VectorQuality for_fit(const Batch& /*samples*/) { return {}; }
  /// For a method that learns nothing, and takes samples of this form, which is their length.
  static VectorQuality for_form(Index /*form*/) { return {}; }
  /// One sample of that form.
  static Batch placeholder(Index form) {
    detail::require(form >= 1 && form <= 1 << 20, "expected vectors of 1 to 2^20 values, got ", form);
    return Batch::of(Matrix<Scalar>::Ones(form, 1));
  }
  /// Limits enrolment to samples for which a calibration on these holds.
  void limit_to_like(const Batch& /*samples*/) {}

  /// Brings the samples to the form that the model takes.
  static Batch prepare(Batch samples, const Execution& /*policy*/) { return samples; }
  /// Throws if labelled samples say that they are of another kind than those of training.
  static void require_as_in_training(const Batch& /*samples*/) {}
  /// Why training should leave the sample out. Empty if it should not.
  static std::string_view fault(const Batch& /*samples*/, Index /*i*/) { return {}; }
  /// Throws if the sample is too poor to be a template.
  static void require_enrollable(const Batch& /*samples*/, Index /*i*/, std::string_view /*name*/) {}
  /// Whether it is in the `shared_condition`.
  static bool is_degraded(const Batch& /*samples*/, Index /*i*/) { return false; }

  /// The samples as they would be in the draw's condition.
  template <class Store>
  static Batch degrade(Batch samples, const detail::Draw& /*draw*/, const Execution& /*policy*/) {
    return samples;
  }

  /// From each probe's candidates to a verdict.
  template <class Store>
  static std::vector<detail::Decision> judge(const Store& /*store*/, const Batch& /*probes*/,
                                             std::vector<TopK>&& candidates, const detail::Query& query,
                                             const Execution& /*policy*/) {
    std::vector<detail::Decision> decisions;
    for (TopK& own : candidates)
      decisions.push_back(
          detail::decide(std::move(own), {}, [&](Index person) { return query.threshold(person); }));
    return decisions;
  }

  /// The floor of a newcomer with one sample, if there are floors.
  static std::optional<double> lone_floor() { return std::nullopt; }

  /// Sets the floors of the people who are about to be enrolled.
  template <class Store>
  static void set_floors(const Store& /*store*/, detail::EnrolmentPlan& /*plan*/, const Batch& /*samples*/,
                         const Calibration& /*calibration*/, const Execution& /*policy*/) {}

  /// The file keeps two words for the quality part.
  void save(Writer& out) const { out.write(Index{0}, false); }

  static VectorQuality load(Reader& in) {
    Reader::expect(in.read<Index>() == 0 && !in.read<bool>(), "no limits on vectors");
    return {};
  }
};

}  // namespace lineament
