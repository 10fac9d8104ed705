// Programs that must not compile. CMakeLists.txt gives the message that each has to draw.
#include <lineament/lineament.hpp>

namespace lm = lineament;

int main() {
#if defined(NO_MATCHER)
  lm::pipeline(lm::Resize{}, lm::Pca{});
#elif defined(MATCHER_IN_THE_MIDDLE)
  lm::pipeline(lm::NearestNeighbour{}, lm::Pca{}, lm::NearestNeighbour{});
#elif defined(IMAGES_AFTER_VECTORS)
  lm::pipeline(lm::Pca{}, lm::Resize{}, lm::NearestNeighbour{});
#elif defined(NOT_A_STAGE)
  lm::pipeline(lm::Ridge{}, lm::NearestNeighbour{});
#elif defined(IMAGES_FOR_VECTORS)
  lm::train(lm::pipeline(lm::NearestNeighbour{}), lm::Faces{});
#endif
}
