// The model of a gallery, with its type known only at run time. Its members are what a gallery asks of any
// model.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <lineament/gallery/decision.hpp>
#include <lineament/serial/model_kind.hpp>

namespace lineament {

class EmbeddingStore;

/// Holds a copy of any model with this quality part and scalar.
template <class QualityPart, class Scalar>
class AnyModel {
 public:
  /// What the gallery asks of samples.
  using Quality = QualityPart;
  /// What callers' samples become.
  using Batch = typename Quality::Batch;
  /// The type of its scores.
  using Score = Scalar;

  /// Takes over the model.
  template <class Model>
  static AnyModel of(Model model) {
    return AnyModel(std::make_unique<Holder<Model>>(std::move(model)));
  }

  /// Copies the model.
  AnyModel(const AnyModel& other) : held_(other.held_->clone()) {}
  /// Takes over the model.
  AnyModel(AnyModel&&) noexcept = default;
  AnyModel& operator=(AnyModel&&) noexcept = default;  ///< Takes over the model.
  ~AnyModel() = default;

  /// Copies the model.
  AnyModel& operator=(const AnyModel& other) {
    if (this != &other) held_ = other.held_->clone();
    return *this;
  }

  /// What a model file says of it.
  [[nodiscard]] ModelKind kind() const { return held_->kind(); }
  /// Whether anything but the templates derives from the training samples.
  [[nodiscard]] bool learns() const { return held_->learns(); }
  /// The length of the vectors that it compares.
  [[nodiscard]] Index dimension() const { return held_->dimension(); }
  [[nodiscard]] Index people() const { return held_->people(); }

  /// What the quality part is to do to samples for it, before any call below takes them.
  [[nodiscard]] typename Quality::Encoder encoder() const { return held_->encoder(); }
  /// Everybody's embeddings, or null if it keeps none.
  [[nodiscard]] const EmbeddingStore* embeddings() const { return held_->embeddings(); }

  void enrol(const Batch& samples, Labels labels, const Execution& policy) {
    held_->enrol(samples, labels, policy);
  }
  void forget(Index person) { held_->forget(person); }
  void revise(const Revision& revision) { held_->revise(revision); }
  [[nodiscard]] Matrix<Scalar> score(const Batch& probes, const Execution& policy) const {
    return held_->score(probes, policy);
  }

  /// The candidates and the verdict for each probe.
  [[nodiscard]] std::vector<detail::Decision> match(const Batch& probes, const detail::Query& query,
                                                    const Execution& policy) const {
    return held_->match(probes, query, policy);
  }

  /// The usual scores that a probe must pass.
  [[nodiscard]] Thresholds thresholds(const detail::Query& query) const { return held_->thresholds(query); }

  /// Sets the floors of the people who are about to be enrolled.
  void set_floors(detail::EnrolmentPlan& plan, const Batch& samples, const Calibration& calibration,
                  const Execution& policy) const {
    held_->set_floors(plan, samples, calibration, policy);
  }

  void save(Writer& out) const { held_->save(out); }

 protected:
  /// The model that another holds, which must be of this type.
  template <class Model>
  static const Model& held_by(const AnyModel& any) {
    return static_cast<const Holder<Model>&>(*any.held_).model;
  }

 private:
  struct Interface {
    virtual ~Interface() = default;
    [[nodiscard]] virtual std::unique_ptr<Interface> clone() const = 0;
    [[nodiscard]] virtual ModelKind kind() const = 0;
    [[nodiscard]] virtual bool learns() const = 0;
    [[nodiscard]] virtual Index dimension() const = 0;
    [[nodiscard]] virtual Index people() const = 0;
    [[nodiscard]] virtual typename Quality::Encoder encoder() const = 0;
    [[nodiscard]] virtual const EmbeddingStore* embeddings() const = 0;
    virtual void enrol(const Batch& samples, Labels labels, const Execution& policy) = 0;
    virtual void forget(Index person) = 0;
    virtual void revise(const Revision& revision) = 0;
    [[nodiscard]] virtual Matrix<Scalar> score(const Batch& probes, const Execution& policy) const = 0;
    [[nodiscard]] virtual std::vector<detail::Decision> match(const Batch& probes, const detail::Query& query,
                                                              const Execution& policy) const = 0;
    [[nodiscard]] virtual Thresholds thresholds(const detail::Query& query) const = 0;
    virtual void set_floors(detail::EnrolmentPlan& plan, const Batch& samples, const Calibration& calibration,
                            const Execution& policy) const = 0;
    virtual void save(Writer& out) const = 0;
  };

  template <class Model>
  struct Holder final : Interface {
    explicit Holder(Model held) : model(std::move(held)) {}

    [[nodiscard]] std::unique_ptr<Interface> clone() const override {
      return std::make_unique<Holder>(model);
    }
    [[nodiscard]] ModelKind kind() const override { return model.kind(); }
    [[nodiscard]] bool learns() const override { return model.learns(); }
    [[nodiscard]] Index dimension() const override { return model.dimension(); }
    [[nodiscard]] Index people() const override { return model.people(); }
    [[nodiscard]] typename Quality::Encoder encoder() const override { return model.encoder(); }
    [[nodiscard]] const EmbeddingStore* embeddings() const override { return model.embeddings(); }
    void enrol(const Batch& samples, Labels labels, const Execution& policy) override {
      model.enrol(samples, labels, policy);
    }
    void forget(Index person) override { model.forget(person); }
    void revise(const Revision& revision) override { model.revise(revision); }
    [[nodiscard]] Matrix<Scalar> score(const Batch& probes, const Execution& policy) const override {
      return model.score(probes, policy);
    }

    [[nodiscard]] std::vector<detail::Decision> match(const Batch& probes, const detail::Query& query,
                                                      const Execution& policy) const override {
      return model.match(probes, query, policy);
    }

    [[nodiscard]] Thresholds thresholds(const detail::Query& query) const override {
      return model.thresholds(query);
    }

    void set_floors(detail::EnrolmentPlan& plan, const Batch& samples, const Calibration& calibration,
                    const Execution& policy) const override {
      model.set_floors(plan, samples, calibration, policy);
    }

    void save(Writer& out) const override { model.save(out); }

    Model model;
  };

  explicit AnyModel(std::unique_ptr<Interface> held) : held_(std::move(held)) {}

  std::unique_ptr<Interface> held_;
};

}  // namespace lineament
