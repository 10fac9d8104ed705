// Fits the built-in face embedding:  train_face_embedding TABLE FACES > weights/face_embedding.hpp
// marked_photos.hpp describes the input. A first fit holds out every eighth person, to measure the result.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <utility>
#include <vector>

#include <lineament/eval/trials.hpp>
#include <lineament/face/embedding.hpp>
#include <lineament/serial/embedded.hpp>
#include <lineament/subspace/contrastive.hpp>

#include "marked_photos.hpp"

namespace {

using lm::Index;
using Matrix = lm::Matrix<float>;
using Projection = lm::LinearProjection<float>;
using Subspaces = lm::RegionSubspaces;

void unchanged(lm::MarkedPhoto& /*photo*/, lm::Random& /*random*/) {}

/// The portraits of `count` photos from `first` on, each after the change.
std::vector<lm::Image> portraits_of(const trainer::MarkedPhotos& all, Index first, Index count,
                                    lm::degrade::Change change, std::uint64_t seed,
                                    const lm::Execution& policy) {
  return policy.collect(count, [&](Index i) {
    lm::Random random = lm::Random::numbered(seed << 32, first + i);
    lm::MarkedPhoto photo = lm::detail::at(all.photos, first + i);
    change(photo, random);
    return trainer::portrait_of(photo, random).image;
  });
}

std::vector<lm::FaceRegions> describe(const std::vector<lm::Image>& portraits, const lm::Execution& policy) {
  const lm::RegionDescriber describer;
  return policy.collect(std::ssize(portraits),
                        [&](Index i) { return describer.describe(lm::detail::at(portraits, i)); });
}

Subspaces fit_subspaces(const trainer::MarkedPhotos& all, const lm::Execution& policy) {
  const auto faces = describe(portraits_of(all, 0, all.count(), unchanged, 0, policy), policy);
  return Subspaces(policy.collect(Subspaces::regions, [&](Index region) {
    return lm::NoveltyPca{{.components = Subspaces::components}}.fit(Subspaces::gather(faces, region));
  }));
}

lm::RegionCodes encode(const trainer::MarkedPhotos& all, const Subspaces& subspaces,
                       lm::degrade::Change change, std::uint64_t seed, const lm::Execution& policy) {
  lm::RegionCodes codes{Matrix(Subspaces::regions * Subspaces::components, all.count()),
                        Matrix(2 * Subspaces::regions * Subspaces::raw_components, all.count()),
                        {}};
  policy.run_blocks(all.count(), 32, [&](Index first, Index count) {
    const lm::RegionCodes some =
        subspaces.encode(describe(portraits_of(all, first, count, change, seed, {}), {}));
    codes.folded.middleCols(first, count) = some.folded;
    codes.raw.middleCols(first, count) = some.raw;
  });
  return codes;
}

/// A random rotation keeps the cosines, and evens out the values so that 8 bits hold them all.
lm::QuantisedProjection<float> rotated(const lm::Vector<float>& mean, const Matrix& basis) {
  const Matrix noise = lm::Random(0).normal(basis.cols(), 4 * basis.cols());
  const Matrix rotation = lm::Pca{.component_share = 1}.fit(noise).basis();
  return lm::QuantisedProjection<float>({mean, lm::kernels::product<float>(basis, rotation, {})});
}

/// The principal components of clean and degraded faces, half whitened, about the mean clean face.
lm::QuantisedProjection<float> fit_appearance(const Matrix& clean, const Matrix& degraded,
                                              const lm::Execution& policy) {
  const auto pca = lm::Pca{.components = lm::FaceEmbedding::appearance_length}.fit(
      lm::joined_columns(clean, degraded), policy);
  Matrix basis = pca.basis();
  lm::kernels::scale_columns(basis, [&](Index j) { return std::pow(pca.variances()[j], -0.25F); });
  return rotated(clean.rowwise().mean(), basis);
}

lm::FaceEmbedding fit(trainer::MarkedPhotos all, const lm::Execution& policy) {
  all.add_drawn(150, 3);
  const Subspaces subspaces = fit_subspaces(all, policy);
  const lm::RegionCodes clean = encode(all, subspaces, unchanged, 0, policy);

  // Each degradation twice over, what is worn twice more, and eight turns of the head.
  std::vector<lm::degrade::Change> changes(lm::degrade::all.begin(), lm::degrade::all.end());
  changes.insert(changes.end(), lm::degrade::worn.begin(), lm::degrade::worn.end());
  std::vector<lm::Nuisance<float>> nuisances;
  Matrix mixed = clean.raw;
  const Index draws = 2 * std::ssize(changes);
  for (Index draw = 0; draw < draws; ++draw) {
    lm::RegionCodes codes =
        encode(all, subspaces, lm::detail::at(changes, draw / 2), nuisances.size() + 1, policy);
    for (Index j = draw; j < mixed.cols(); j += draws) mixed.col(j) = codes.raw.col(j);
    nuisances.push_back(
        {std::move(codes.folded), 0.3 / static_cast<double>(draws), 3 / static_cast<double>(draws)});
  }
  for (int turn = 0; turn < 8; ++turn)
    nuisances.push_back(
        {encode(all, subspaces, lm::degrade::turn, nuisances.size() + 1, policy).folded, 0.7 / 8});

  const Projection start = lm::NuisanceLda{.components = lm::FaceEmbedding::identity_length}.fit<float>(
      clean.folded, all.people, nuisances, policy);
  const Projection refined = lm::ContrastiveRefinement{.block = Subspaces::components}.refine<float>(
      start, clean.folded, all.people, nuisances, policy);
  return {subspaces, rotated(refined.mean(), refined.basis()), fit_appearance(clean.raw, mixed, policy)};
}

/// Each person's first photo is enrolled, and their others are the probes.
void report(const lm::FaceEmbedding& embedding, const trainer::MarkedPhotos& held_out,
            const lm::Execution& policy) {
  const std::vector<lm::Image> portraits = portraits_of(held_out, 0, held_out.count(), unchanged, 0, policy);
  const Matrix vectors = embedding.embed(lm::ImageBatch(portraits).views(), policy).identity;
  std::vector<Index> enrolled;
  std::vector<Index> probes;
  std::vector<lm::Person> people;
  std::vector<std::string> truth;
  for (const std::vector<Index>& own : lm::members_of(held_out.people)) {
    people.push_back({std::to_string(own.front())});
    enrolled.push_back(own.front());
    probes.insert(probes.end(), own.begin() + 1, own.end());
    truth.resize(probes.size(), people.back().name);
  }
  lm::Trials trials;
  trials.add(lm::kernels::inner_products<float>(lm::select_columns(vectors, enrolled),
                                                lm::select_columns(vectors, probes), policy),
             people, truth);
  std::cerr << "Pairs of photos of " << people.size()
            << " held-out people: " << 100 * trials.equal_error().value << "% equal error, and "
            << 100 * trials.verification(1e-3).value << "% verified at a false-accept rate of 0.1%\n";
}

void train(trainer::Arguments words, const lm::Execution& policy) {
  const trainer::MarkedPhotos all = trainer::read_marked_photos(words[0], words[1]);
  report(fit(all.part(/*held_out=*/false), policy), all.part(/*held_out=*/true), policy);
  trainer::print_header(
      "// Made by examples/trainers/face_embedding.cpp from Labeled Faces in the Wild (Huang, Ramesh, Berg "
      "and\n"
      "// Learned-Miller 2007). Model files hold its vectors, so other weights need a new format version.\n",
      "#include <string_view>\n", lm::embedded_source(fit(all, policy), "face_embedding"));
}

}  // namespace

int main(int count, char** words) { return trainer::run({words, words + count}, 2, "TABLE FACES", train); }
