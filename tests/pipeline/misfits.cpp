// Programs that must not compile. misfit.sh gives each macro in turn, and expects the message beside it.
#include <lineament/face/train.hpp>
#include <lineament/match/nearest_neighbour.hpp>
#include <lineament/regress/ridge.hpp>
#include <lineament/subspace/pca.hpp>
#include <lineament/testing/laws.hpp>

using namespace lineament;

namespace {

template <class Model>
struct Gives {
  static Model fit(const Matrix<float>& /*samples*/, Labels /*labels*/, const Execution& /*policy*/) {
    return {};
  }
};

struct MutableProject {
  Index calls = 0;

  static Index dimension() { return 1; }

  Matrix<float> project(const Matrix<float>& samples, const Execution& /*policy*/) {
    ++calls;
    return samples;
  }
};

struct NoForget {
  static Index people() { return 0; }
  static void enrol(const Matrix<float>& /*samples*/, Labels /*labels*/, const Execution& /*policy*/) {}
  static Matrix<float> score(const Matrix<float>& probes, const Execution& /*policy*/) { return probes; }
};

struct Store : NoForget {
  static void forget(Index /*person*/) {}
};

struct Misspelt : Store, Declares<MatcherTraits{.bounded = true}> {
  static double prefect_score() { return 0; }
};

struct Undeclared : Store {
  [[maybe_unused]] static constexpr bool pairwise = true;
};

}  // namespace

int main() {
#if defined(NO_MATCHER)  // a pipeline must end with a Matcher
  train(pipeline(Resize{}, Pca{}), Faces{});
#elif defined(MATCHER_IN_THE_MIDDLE)  // a Matcher must be the last stage
  pipeline(NearestNeighbour{}, Pca{}, NearestNeighbour{});
#elif defined(IMAGES_AFTER_VECTORS)   // a stage that needs images follows one that gives vectors
  pipeline(Pca{}, Resize{}, NearestNeighbour{});
#elif defined(NOT_A_STAGE)            // a stage must be an ImageFilter
  pipeline(Ridge{}, NearestNeighbour{});
#elif defined(IMAGES_FOR_VECTORS)     // this pipeline takes vectors
  train(pipeline(NearestNeighbour{}), Faces{});
#elif defined(MUTABLE_PROJECT)        // a SubspaceModel's model needs project(samples, policy) const
  train(pipeline(Resize{}, Gives<MutableProject>{}, NearestNeighbour{}), Faces{});
#elif defined(NO_FORGET)              // a Matcher's store needs forget(person)
  return testing::check_matcher(Gives<NoForget>{}).empty();
#elif defined(MISSPELT_TRAIT)         // a store that declares .bounded needs perfect_score()
  train(pipeline(Resize{}, Gives<Misspelt>{}), Faces{});
#elif defined(UNDECLARED_TRAIT)       // declare `pairwise` and `learns` by deriving
  train(pipeline(Resize{}, Gives<Undeclared>{}), Faces{});
#endif
}
