// Every built-in method behind one type. Opt-in, since using it compiles them all.
#pragma once

#include <string_view>

#include <lineament/gallery/any_pipeline.hpp>
#include <lineament/recipes/eigenfaces.hpp>
#include <lineament/recipes/fisherfaces.hpp>
#include <lineament/recipes/lbph.hpp>

namespace lineament {

using BuiltInMethods = AnyPipeline<Eigenfaces, Fisherfaces, Lbph>;
using DefaultRecipe = Fisherfaces;

/// `AnyRecogniser::load(path)` opens a model of any built-in method.
using AnyRecogniser = Gallery<BuiltInMethods>;

/// `train` for a method chosen at run time, by its name or as "default". The other arguments are `train`'s.
template <class... Arguments>
AnyRecogniser train_method(std::string_view method, const Arguments&... arguments) {
  return BuiltInMethods::with_recipe(
      method == "default" ? DefaultRecipe::name : method,
      [&](const auto& recipe) { return AnyRecogniser(train(recipe, arguments...)); });
}

}  // namespace lineament
