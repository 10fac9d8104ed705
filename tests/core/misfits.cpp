// Programs that must not compile. CMakeLists.txt gives the message that each has to draw.
#include <lineament/lineament.hpp>

using namespace lineament;

int main() {
#if defined(NO_MATCHER)
  pipeline(Resize{}, Pca{});
#elif defined(MATCHER_IN_THE_MIDDLE)
  pipeline(NearestNeighbour{}, Pca{}, NearestNeighbour{});
#elif defined(IMAGES_AFTER_VECTORS)
  pipeline(Pca{}, Resize{}, NearestNeighbour{});
#elif defined(NOT_A_STAGE)
  pipeline(Ridge{}, NearestNeighbour{});
#elif defined(IMAGES_FOR_VECTORS)
  train(pipeline(NearestNeighbour{}), Faces{});
#endif
}
