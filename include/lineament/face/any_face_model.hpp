// The model of any method for faces, with its type known only at run time.
#pragma once

#include <array>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <lineament/face/train.hpp>
#include <lineament/gallery/any_model.hpp>

namespace lineament {

template <Trainable... Loadable>
class AnyFaceModel;

namespace detail {

/// Not inline, so that a project can compile it once.
template <Trainable... Loadable>
AnyFaceModel<Loadable...> load_listed(Reader& in, const AnyFaceModel<Loadable...>* /*type*/) {
  using Any = AnyFaceModel<Loadable...>;
  const auto found = Reader(in).read<ModelKind>();
  require<FileError>(((found.method == Loadable::name) || ...), "expected a model of one of ", Any::names(),
                     ", got one of ", found);
  return Any::with_recipe(found.method, [&]<class Recipe>(const Recipe& /*recipe*/) {
    return Any(in.read<typename Training<Recipe, float>::Model>());
  });
}

}  // namespace detail

/// It can hold any recipe's model, and loads those of the recipes listed.
template <Trainable... Loadable>
class AnyFaceModel : public AnyModel<FaceQuality, float> {
 public:
  /// The names of the listed recipes.
  static constexpr std::array methods{std::string_view(Loadable::name)...};

  /// Takes over the model.
  template <class Model>
  requires std::same_as<typename Model::Score, float> && std::same_as<typename Model::Quality, FaceQuality>
  explicit AnyFaceModel(Model model) : AnyModel(erased(std::move(model))) {
    if constexpr (requires { requires Model::restores; }) {
      upscale_ = [](const AnyModel& held, const ImageView& face, const Execution& policy) {
        return held_by<Model>(held).upscale(face, policy);
      };
    }
  }

  /// Whether the method restores faces.
  [[nodiscard]] bool can_upscale() const { return upscale_ != nullptr; }

  /// The restorer's estimate of the face. Throws `InputError` unless it `can_upscale()`.
  [[nodiscard]] Image upscale(const ImageView& face, const Execution& policy = {}) const {
    if (!can_upscale()) detail::fail("a model of ", kind().method, " restores no faces: train one of alsr");
    return upscale_(*this, face, policy);
  }

  static AnyFaceModel load(Reader& in) {
    return detail::load_listed(in, static_cast<const AnyFaceModel*>(nullptr));
  }

  /// `methods`, with commas between them.
  static std::string names() {
    std::string joined;
    (joined.append(joined.empty() ? "" : ", ").append(Loadable::name), ...);
    return joined;
  }

  /// Calls visit(recipe) with the listed recipe of that name, at its defaults.
  template <class Visit>
  static auto with_recipe(std::string_view method, const Visit& visit) {
    std::optional<std::common_type_t<decltype(visit(Loadable{}))...>> result;
    const bool known = ((method == Loadable::name && (result.emplace(visit(Loadable{})), true)) || ...);
    detail::require(known, "expected one of the methods ", names(), ", got \"", printable(method), '"');
    return *std::move(result);
  }

 private:
  template <class Model>
  static AnyModel erased(Model model) {
    if constexpr (std::derived_from<Model, AnyModel>) {
      return model;
    } else {
      return of(std::move(model));
    }
  }

  Image (*upscale_)(const AnyModel&, const ImageView&, const Execution&) = nullptr;
};

}  // namespace lineament
