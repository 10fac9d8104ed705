// The default recogniser's options, and the declarations of its calls.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/face/encoder.hpp>
#include <lineament/face/train.hpp>
#include <lineament/gallery/any_model.hpp>
#include <lineament/image/augment.hpp>
#include <lineament/subspace/lda.hpp>

namespace lineament {

/// The method `default`.
struct Standard {
  static constexpr std::string_view name = "default";

  Augment augment{};                         ///< Of the ensemble, so it matters only for crops.
  Lda lda{.shrinkage = 0.1, .evenness = 1};  ///< Likewise.

  /// The shorter side that a portrait needs to be enrolled. Crops have no framing.
  static Index least_side(const std::optional<Framing>& framing) {
    return framing ? std::lround(least_eye_distance / framing->eye_distance) : 0;
  }
};

/// The default's model: an `EmbeddingModel`, a `CropModel`, or that of a file of format version 1.
template <class Scalar>
class StandardModel : public AnyModel<FaceQuality, Scalar> {
 public:
  /// A person's score depends on their own templates alone.
  static constexpr bool pairwise = true;

  /// Takes over one of those three.
  template <class Model>
  static StandardModel of(Model model) {
    return {AnyModel<FaceQuality, Scalar>::of(std::move(model))};
  }

  static StandardModel load(Reader& in);
};

/// Whether training again would give the gallery the present default in place of this one.
inline bool is_earlier_default(const ModelKind& kind) {
  return kind.method == Standard::name && kind.stages.find(" | ") != std::string::npos;  // an ensemble
}

namespace detail {

template <class Scalar>
struct Training<Standard, Scalar> {
  using Model = StandardModel<Scalar>;
  using Samples = NamedBatch<FaceBatch>;

  static Gallery<Model> run(const Standard& recipe, const Samples& people, const Samples& strangers,
                            const TrainOptions& options, const Execution& policy);
};

}  // namespace detail

/// `train` for portraits, which need only the embedding.
LINEAMENT_FUNCTION Recogniser<Standard> train(const Standard& recipe, const Portraits& people,
                                              const TrainOptions& options = {}, const Execution& policy = {});

/// A gallery of the default recogniser with nobody in it yet. It takes portraits, or crops if it has no
/// framing.
template <class Scalar = float>
Recogniser<Standard, Scalar> empty_gallery(const std::optional<Framing>& framing = Framing::loose());

}  // namespace lineament
