// Every built-in method behind one type. Opt-in, since using it compiles them all.
#pragma once

#include <string_view>

#include <lineament/face/any_face_model.hpp>
#include <lineament/recipes/alsr.hpp>
#include <lineament/recipes/eigenfaces.hpp>
#include <lineament/recipes/fisherfaces.hpp>
#include <lineament/recipes/kernel_faces.hpp>
#include <lineament/recipes/lbph.hpp>
#include <lineament/recipes/lma.hpp>
#include <lineament/recipes/msvd_psa.hpp>
#include <lineament/recipes/pca_svm.hpp>
#include <lineament/recipes/standard.hpp>
#include <lineament/recipes/two_d_pca.hpp>

namespace lineament {

/// The model of any built-in method.
using BuiltInMethods = AnyFaceModel<Standard, Eigenfaces, Fisherfaces, Lbph, TwoDPcaFaces, TomTwoDPca,
                                    MsvdPsa, Lma, Kpca, Klda, PcaSvm, Alsr>;

/// `AnyRecogniser::load(path)` opens a model of any built-in method.
using AnyRecogniser = Gallery<BuiltInMethods>;

/// `train` for a method chosen at run time, by its name.
template <class Images>
AnyRecogniser train_method(std::string_view method, const Labelled<Images>& people,
                           const Labelled<Images>& strangers = {}, const TrainOptions& options = {},
                           const Execution& policy = {}) {
  return BuiltInMethods::with_recipe(method, [&](const auto& recipe) {
    return AnyRecogniser(train(recipe, people, strangers, options, policy));
  });
}

// To compile all the methods once for a whole project, define LINEAMENT_METHODS_LINKAGE as `extern`, and
// as nothing in one file that includes this header.
#if defined(LINEAMENT_METHODS_LINKAGE)
LINEAMENT_METHODS_LINKAGE template BuiltInMethods detail::load_listed(Reader&, const BuiltInMethods*);
LINEAMENT_METHODS_LINKAGE template AnyRecogniser train_method(std::string_view, const Faces&, const Faces&,
                                                              const TrainOptions&, const Execution&);
#endif

}  // namespace lineament
