// PCA of faces: the eigenfaces, reconstruction, and the distance from face space.
#include <lineament/recipes/eigenfaces.hpp>

#include "tutorial.hpp"

namespace {

void lesson(const tutorial::Data& data) {
  data.report("eigenfaces, with 95% of the variance", lm::Eigenfaces{});
  data.report("with 10 components", lm::Eigenfaces{.pca = {.components = 10}});

  // The same stage on its own. Each column is a face, and so is each direction of the basis.
  const lm::Planes<float> faces = tutorial::planes(data.training);
  const auto pca = lm::Pca{}.fit(faces.pixels);
  const auto picture = [&](const lm::Matrix<float>& column) {
    return lm::Planes<float>{faces.size, column}[0];
  };

  std::vector<tutorial::Picture> eigenfaces{picture(pca.mean())};
  for (lm::Index k = 0; k < std::min<lm::Index>(15, pca.dimension()); ++k)
    eigenfaces.push_back(tutorial::stretched(picture(pca.basis().col(k))));
  tutorial::write_sheet("eigenfaces.pgm", eigenfaces, 8);

  // An unseen face, rebuilt from more and more of its coordinates, and then itself.
  const lm::Matrix<float> probe = tutorial::planes(data.probes).pixels.col(0);
  std::vector<tutorial::Picture> rebuilt;
  for (lm::Index kept = 1; kept < 2 * pca.dimension(); kept *= 2) {
    lm::Vector<float> coordinates = pca.project(probe);
    coordinates.tail(std::max<lm::Index>(0, pca.dimension() - kept)).setZero();
    rebuilt.push_back(picture(pca.reconstruct(coordinates)));
  }
  rebuilt.push_back(picture(probe));
  tutorial::write_sheet("reconstruction.pgm", rebuilt, std::ssize(rebuilt));

  std::cout << "Distance from face space: " << pca.distance_from_subspace(probe)[0] << " for that face, and "
            << pca.distance_from_subspace(probe.reverse())[0] << " for it upside down.\n";
}

}  // namespace

int main(int count, char** words) { return tutorial::run(count, words, lesson); }
