// A fitted pipeline over images whose type is known only at run time.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/gallery/train.hpp>

namespace lineament {

template <Trainable... Loadable>
class AnyPipeline;

namespace detail {

/// Not inline, so that a project can compile it once.
template <Trainable... Loadable>
AnyPipeline<Loadable...> load_any(Reader& in) {
  using Any = AnyPipeline<Loadable...>;
  const auto kind = Reader(in).read<ModelKind>();
  require<FileError>(((kind.method == Loadable::name) || ...), "expected a model of one of ", Any::names(),
                     ", got one of ", kind);
  return Any::with_recipe(kind.method, [&]<class Recipe>(const Recipe& /*recipe*/) {
    return Any(in.read<typename Training<Recipe, float>::Model>());
  });
}

}  // namespace detail

/// It can hold any recipe's model, and loads those of the recipes listed.
template <Trainable... Loadable>
class AnyPipeline {
 public:
  using Batch = detail::ImageBatch;
  using Score = float;

  static constexpr bool self_judging = true;
  static constexpr std::array methods{std::string_view(Loadable::name)...};

  template <class Model>
  requires std::same_as<typename Model::Score, Score> && std::same_as<typename Model::Batch, Batch>
  explicit AnyPipeline(Model model) : held_(std::make_unique<Holder<Model>>(std::move(model))) {}

  AnyPipeline(const AnyPipeline& other) : held_(other.held_->clone()) {}
  AnyPipeline(AnyPipeline&&) noexcept = default;
  AnyPipeline& operator=(AnyPipeline&&) noexcept = default;
  ~AnyPipeline() = default;

  AnyPipeline& operator=(const AnyPipeline& other) {
    if (this != &other) held_ = other.held_->clone();
    return *this;
  }

  [[nodiscard]] ModelKind kind() const { return held_->kind(); }
  [[nodiscard]] bool learns() const { return held_->learns(); }
  [[nodiscard]] Index dimension() const { return held_->dimension(); }
  [[nodiscard]] Index people() const { return held_->people(); }

  void enrol(const Batch& samples, Labels labels, const Execution& policy) {
    held_->enrol(samples, labels, policy);
  }
  void forget(Index person) { held_->forget(person); }

  [[nodiscard]] Matrix<float> score(const Batch& probes, const Execution& policy) const {
    return held_->score(probes, policy);
  }

  [[nodiscard]] std::vector<detail::Answer> answer(const Batch& probes, const detail::Question& question,
                                                   const Execution& policy) const {
    return held_->answer(probes, question, policy);
  }

  [[nodiscard]] Thresholds thresholds(const detail::Question& question) const {
    return held_->thresholds(question);
  }

  void set_floors(detail::Newcomers& newcomers, const Execution& policy) const {
    held_->set_floors(newcomers, policy);
  }

  [[nodiscard]] bool can_upscale() const { return held_->can_upscale(); }

  [[nodiscard]] Image upscale(const ImageView& face, const Execution& policy = {}) const {
    return held_->upscale(face, policy);
  }

  void save(Writer& out) const { held_->save(out); }

  static AnyPipeline load(Reader& in) { return detail::load_any<Loadable...>(in); }

  /// Calls visit(recipe) with the listed recipe of that name, at its defaults.
  template <class Visit>
  static auto with_recipe(std::string_view method, const Visit& visit) {
    std::optional<std::common_type_t<decltype(visit(Loadable{}))...>> result;
    const bool known = ((method == Loadable::name && (result.emplace(visit(Loadable{})), true)) || ...);
    detail::require(known, "expected one of the methods ", names(), ", got \"", detail::printable(method),
                    '"');
    return *std::move(result);
  }

  static std::string names() {
    std::string joined;
    (joined.append(joined.empty() ? "" : ", ").append(Loadable::name), ...);
    return joined;
  }

 private:
  struct Interface {
    virtual ~Interface() = default;
    [[nodiscard]] virtual std::unique_ptr<Interface> clone() const = 0;
    [[nodiscard]] virtual ModelKind kind() const = 0;
    [[nodiscard]] virtual bool learns() const = 0;
    [[nodiscard]] virtual Index dimension() const = 0;
    [[nodiscard]] virtual Index people() const = 0;
    virtual void enrol(const Batch& samples, Labels labels, const Execution& policy) = 0;
    virtual void forget(Index person) = 0;
    [[nodiscard]] virtual Matrix<float> score(const Batch& probes, const Execution& policy) const = 0;
    [[nodiscard]] virtual std::vector<detail::Answer> answer(const Batch& probes,
                                                             const detail::Question& question,
                                                             const Execution& policy) const = 0;
    [[nodiscard]] virtual Thresholds thresholds(const detail::Question& question) const = 0;
    virtual void set_floors(detail::Newcomers& newcomers, const Execution& policy) const = 0;
    [[nodiscard]] virtual bool can_upscale() const = 0;
    [[nodiscard]] virtual Image upscale(const ImageView& face, const Execution& policy) const = 0;
    virtual void save(Writer& out) const = 0;
  };

  template <class Model>
  struct Holder final : Interface {
    static constexpr bool upscales = requires { requires Model::restores; };

    explicit Holder(Model held) : model(std::move(held)) {}

    [[nodiscard]] std::unique_ptr<Interface> clone() const override {
      return std::make_unique<Holder>(model);
    }
    [[nodiscard]] ModelKind kind() const override { return model.kind(); }
    [[nodiscard]] bool learns() const override { return model.learns(); }
    [[nodiscard]] Index dimension() const override { return model.dimension(); }
    [[nodiscard]] Index people() const override { return model.people(); }
    [[nodiscard]] bool can_upscale() const override { return upscales; }
    void forget(Index person) override { model.forget(person); }
    void save(Writer& out) const override { model.save(out); }

    void enrol(const Batch& samples, Labels labels, const Execution& policy) override {
      model.enrol(samples, labels, policy);
    }

    [[nodiscard]] Matrix<float> score(const Batch& probes, const Execution& policy) const override {
      return model.score(probes, policy);
    }

    [[nodiscard]] std::vector<detail::Answer> answer(const Batch& probes, const detail::Question& question,
                                                     const Execution& policy) const override {
      return detail::answers_of(model, probes, question, policy);
    }

    [[nodiscard]] Thresholds thresholds(const detail::Question& question) const override {
      return detail::thresholds_of(model, question);
    }

    void set_floors(detail::Newcomers& newcomers, const Execution& policy) const override {
      detail::set_floors(model, newcomers, policy);
    }

    [[nodiscard]] Image upscale(const ImageView& face, const Execution& policy) const override {
      if constexpr (upscales) return model.upscale(face, policy);
      detail::fail("a model of ", model.kind().method, " restores no faces: train one of alsr");
    }

    Model model;
  };

  std::unique_ptr<Interface> held_;
};

}  // namespace lineament
