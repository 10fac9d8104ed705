// MSVD-PSA, with the paper's comparison of matchers and its sweep over the number of blocks.
#include <lineament/recipes/msvd_psa.hpp>
#include <lineament/subspace/lda.hpp>
#include <lineament/subspace/pca.hpp>

#include "tutorial.hpp"

namespace {

void lesson(const tutorial::Data& data) {
  data.report("msvd-psa", lm::MsvdPsa{});
  data.report("with blocks of 4 and 8 joined", lm::MsvdPsa{.svd = {.blocks = {4, 8}}});
  data.report("with the posterior", lm::MsvdPsa{.psa = {.score = lm::BayesianScore::posterior}});

  std::cout << "As in the paper: 121 blocks, plain singular values, the posterior\n";
  const auto [resize, msvd, psa] = lm::paper::MsvdPsa{};
  data.report("MSVD + PSA", lm::paper::MsvdPsa{});
  data.report("MSVD + LDA", lm::pipeline(resize, msvd, lm::Lda{}, lm::NearestNeighbour{}));
  data.report("MSVD + PCA", lm::pipeline(resize, msvd, lm::Pca{}, lm::NearestNeighbour{}));
  data.report("PSA on pixels", lm::pipeline(resize, psa));

  std::cout << "MSVD + PSA by the number of blocks\n";
  for (const lm::Index side : {64, 32, 16, 11, 8, 6, 4, 2}) {
    const lm::Index across = (64 + side - 1) / side;
    data.report(std::to_string(across * across), lm::pipeline(resize, lm::BlockSvd{{side}, false}, psa));
  }
}

}  // namespace

int main(int count, char** words) { return tutorial::run(count, words, lesson); }
