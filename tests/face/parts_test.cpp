// The parts of the embedding, each against a plain oracle or the property that it is there for.
#include <complex>
#include <numbers>

#include <lineament/face/built_in.hpp>
#include <lineament/face/crops.hpp>
#include <lineament/face/degradations.hpp>
#include <lineament/face/embedding.hpp>
#include <lineament/face/nodal.hpp>
#include <lineament/gallery/embedding_store.hpp>
#include <lineament/subspace/contrastive.hpp>
#include <lineament/testing/drawn_scenes.hpp>
#include <lineament/testing/laws.hpp>

#include "support/checks.hpp"

namespace face_parts_test {

using lm::Index;
using lm::Plane;
using lm::testing::DrawnScene;
using lm::testing::Figure;

TEST_SUITE_BEGIN("face");

namespace {

Plane<float> noise(Index rows, Index columns) { return lm::Random(1).normal(rows, columns); }

lm::Image loose(const lm::Image& photo, const Figure& figure) {
  return lm::align(photo, figure.points(), lm::Framing::loose());
}

lm::Embeddings embed(const lm::Image& portrait) {
  return lm::face_embedding().embed(std::array{portrait.view()});
}

float likeness(const lm::Image& a, const lm::Image& b) {
  return embed(a).identity.col(0).dot(embed(b).identity.col(0));
}

/// The share of samples whose nearest other, by the cosine, is of their class.
double nearest_right(lm::Matrix<double> vectors, lm::Labels labels) {
  vectors.colwise().normalize();
  lm::Matrix<double> cosines = times(vectors.transpose(), vectors);
  cosines.diagonal().setConstant(-1);
  double right = 0;
  for (Index j = 0, best = 0; j < cosines.cols(); ++j) {
    cosines.col(j).maxCoeff(&best);
    right += lm::detail::at(labels, best) == lm::detail::at(labels, j) ? 1 : 0;
  }
  return right / static_cast<double>(cosines.cols());
}

}  // namespace

TEST_CASE("gradients are shared between their two nearest directions") {
  const Plane<float> image = noise(15, 45);
  lm::Matrix<double> expected = lm::Matrix<double>::Zero(6, 8 * 21);
  for (Index i = 0; i < 12 * 42 * 8; ++i) {
    const auto [y, x, k] = std::array{1 + i / 8 / 42, 1 + i / 8 % 42, i % 8};
    const std::complex<double> slope(image(y, x + 1) - image(y, x - 1), image(y + 1, x) - image(y - 1, x));
    const auto turned = slope * std::polar(1.0, -std::numbers::pi / 4 * static_cast<double>(k));
    expected((y - 1) / 2, (x - 1) / 2 * 8 + k) += 2 * std::max(turned.real() - std::abs(turned.imag()), 0.0);
  }
  on_every_instruction_set(
      [&] { CHECK(relative_error(wide(lm::GradientCells::responses(image)), expected) < 1e-5); });
}

TEST_CASE("Gabor magnitudes are those of a plain convolution, and nil on a flat image") {
  const Plane<float> image = noise(22, 27);
  lm::Matrix<double> expected(4, 16 * 6);
  for (Index i = 0; i < expected.size(); ++i) {
    const auto [y, x, channel] = std::array{i / 96, i % 96 / 16, i % 16};
    const double wavelength = channel < 8 ? 3.6 : 6;
    const auto wave = std::polar(2 * std::numbers::pi / wavelength,
                                 std::numbers::pi * (static_cast<double>(channel % 8) + 0.5) / 8);
    const auto axis = [&](double frequency, bool zero_sum) {
      const Eigen::ArrayXd places = Eigen::ArrayXd::LinSpaced(16, -7.5, 7.5);
      const Eigen::ArrayXd bell = (-2 * (places / wavelength).square()).exp();
      Eigen::ArrayXcd taps = (std::complex(0.0, frequency) * places).exp();
      if (zero_sum) taps -= (taps * bell).sum() / bell.sum();
      return Eigen::ArrayXcd(2 * taps * bell / bell.sum());
    };
    const Eigen::ArrayXcd across = axis(wave.real(), std::abs(wave.real()) > wave.imag());
    const Eigen::ArrayXcd down = axis(wave.imag(), std::abs(wave.real()) < wave.imag());
    std::complex<double> sum;
    for (Index k = 0; k < 256; ++k)
      sum += down[k / 16] * across[k % 16] * static_cast<double>(image(2 * y + k / 16, 2 * x + k % 16));
    expected(y, 16 * x + channel) = std::abs(sum);
  }
  on_every_instruction_set([&] {
    CHECK(relative_error(wide(lm::GaborCells().responses(image)), expected) < 1e-4);
    CHECK(lm::GaborCells().responses(Plane<float>::Ones(20, 20)).maxCoeff() < 1e-5F);
  });
}

TEST_CASE_TEMPLATE("a descriptor is a unit vector, and that of the mirror image is a permutation of it",
                   Cells, lm::GradientCells, lm::GaborCells) {
  const Plane<float> image = noise(50, 60);
  const Cells cells;
  on_every_instruction_set([&] {
    const lm::Matrix<float> own = cells.describe(image, {{27.3, 24.9}, {-50, 1e9}});
    const lm::Matrix<float> twin = cells.describe(image.rowwise().reverse(), {{60 - 27.3, 24.9}});
    CHECK(own.col(0).norm() == doctest::Approx(1));
    CHECK(own.col(1).norm() == doctest::Approx(1));
    lm::Matrix<float> permuted(cells.length(), 1);
    std::ranges::transform(cells.mirror(), permuted.data(), [&](Index i) { return twin(i); });
    CHECK(relative_error(wide(permuted), wide(own.col(0))) < 1e-4);
  });
  CHECK_FAILS(InputError, "pixels a side", cells.describe(noise(9, 9), {{4, 4}}));
}

TEST_CASE("a cell is the smoothed response, read between its places") {
  Plane<float> ramp(9, 9 * 8);
  for (Index i = 0; i < ramp.size(); ++i) {
    const Index value = i / 72 + 2 * (i % 72 / 8) + i % 8;
    ramp(i) = static_cast<float>(value);
  }
  lm::Matrix<double> expected(4 * 8, 1);  // smoothing leaves a ramp as it is
  for (Index i = 0; i < 32; ++i) {
    const auto [row, column, channel] = std::array{i / 16, i / 8 % 2, i % 8};
    expected(i) = 2.25 + 1.5 * static_cast<double>(row) + 2 * (3.6 + 1.5 * static_cast<double>(column)) +
                  static_cast<double>(channel);
  }
  on_every_instruction_set([&] {
    CHECK(relative_error(wide(lm::CellMap<8>(ramp, 0).describe({{9.7, 7}}, {2, 3})),
                         (expected / expected.sum()).cwiseSqrt()) < 1e-5);
  });
}

TEST_CASE("novelty is a z-score among the training samples, and high within or away from their subspace") {
  CHECK(lm::testing::check_subspace<float>(lm::NoveltyPca{}) == "");
  lm::Matrix<float> samples = lm::Random(0).normal(20, 500);
  samples.topRows(4) *= 10;
  const auto model = lm::NoveltyPca{{.components = 4}}.fit(samples);
  const lm::Vector<float> usual = model.examine(samples).novelty;
  CHECK(std::abs(usual.mean()) < 1e-3F);
  CHECK(usual.squaredNorm() == doctest::Approx(500).epsilon(1e-3));

  lm::Matrix<float> odd = lm::Matrix<float>::Zero(20, 3);
  odd(0, 0) = odd(10, 1) = 12;
  odd(0, 2) = 120;
  const lm::Vector<float> novelty = model.examine(odd).novelty;
  CHECK(novelty[0] < 0);
  CHECK(novelty[1] > 4);
  CHECK(novelty[2] > 4);
}

TEST_CASE("a low-rank regressor keeps the leading components of its targets") {
  const lm::Matrix<float> inputs = lm::Random(0).normal(10, 200);
  const lm::Matrix<float> targets =
      times(wide(lm::Random(1).normal(30, 3)), wide(inputs.topRows(3))).cast<float>();
  const auto error = [&](Index rank) {
    const auto map = lm::LowRank{lm::Ridge{0}, rank}.fit(inputs, targets);
    return relative_error(
        wide(lm::load<std::remove_const_t<decltype(map)>>(lm::to_bytes(map)).predict(inputs)), wide(targets));
  };
  CHECK(error(3) < 0.02);
  CHECK(error(2) > 0.2);
}

TEST_CASE("a discriminant learns to ignore a degradation, and refining it separates new classes better") {
  const auto blobs =
      lm::testing::Blobs{.classes = 300, .each = 3, .length = 16, .spread = 0.4}.draw<double>();
  const lm::Selection seen(blobs.labels, [](Index label) { return label < 200; });
  const lm::Selection unseen(blobs.labels, [](Index label) { return label >= 200; });
  const lm::Matrix<double> clean = lm::select_columns(blobs.samples, seen.samples);
  const lm::Labels taught = seen.labels;
  const lm::Vector<double> offset = lm::Vector<double>::Unit(16, 0) * 5;
  const std::vector<lm::Nuisance<double>> nuisances{{clean.colwise() + offset, 1, 3}};
  const auto plain = lm::NuisanceLda{.components = 12}.fit<double>(clean, taught, {});
  const auto robust = lm::NuisanceLda{.components = 12}.fit<double>(clean, taught, nuisances);
  CHECK(robust.basis().row(0).norm() < 0.1 * plain.basis().row(0).norm());

  const lm::LinearProjection<double> poor(plain.mean(), lm::Random(0).normal<double>(16, 12));
  const auto refined = lm::ContrastiveRefinement{.steps = 90, .pairs = 64, .dropout = 0}.refine<double>(
      poor, clean, taught, {});
  const lm::Matrix<double> probes = lm::select_columns(blobs.samples, unseen.samples);
  CHECK(nearest_right(refined.project(probes), unseen.labels) >
        nearest_right(poor.project(probes), unseen.labels) + 0.05);
  CHECK_FAILS(InputError, "several samples",
              lm::NuisanceLda{}.fit<double>(clean.leftCols(2), std::array<Index, 2>{0, 1}, {}));
}

TEST_CASE("a loose portrait knows which pixels its photo had, and gives the close one") {
  const Figure figure{3, {40, 100}, 120, 0.2};
  const lm::Image photo = DrawnScene{{200, 200}, {figure}}.draw();
  const lm::Image portrait = loose(photo, figure);
  const lm::VisiblePart part(portrait);
  const lm::Similarity to_photo =
      lm::Anatomy::of(figure.points()).eyes() * lm::Framing::loose().eyes_in(portrait.size()).inverse();
  int outside = 0;
  for (Index i = 0; i < portrait.size().area(); i += 7) {
    const auto [y, x] = std::div(i, portrait.size().width);
    const lm::Point pixel{static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5};
    const lm::Point source = to_photo(pixel);
    outside += int{source.x < 0};
    CHECK(part.holds(pixel) == (source.x >= 0 && source.y >= 0 && source.y < 200));
  }
  CHECK(outside > 100);
  CHECK(lm::to_grey(part.filled()).minCoeff() > 0);

  const lm::Plane<float> direct = lm::to_grey(lm::align(photo, figure.points()));
  const lm::Plane<float> cut = lm::to_grey(lm::reframed(portrait, lm::Framing::loose(), {}));
  CHECK(relative_error(wide(lm::resampled(cut, {24, 36})), wide(lm::resampled(direct, {24, 36}))) < 0.03);
}

TEST_CASE("the built-in dense landmarks find a face's points, and give every nodal measure") {
  double error = 0;  // the mean, in eye distances
  for (Index person = 0; person < 10; ++person) {
    const Figure figure{person, {110, 110}, 90 + 8 * static_cast<double>(person), 0.1};
    const lm::Shape truth = figure.points();
    const lm::Shape found =
        lm::dense_landmarks().locate(DrawnScene{{220, 220}, {figure}}.draw(), figure.box());
    for (std::size_t i = 0; i < truth.size(); ++i)
      error += (found[i] - truth[i]).length() / measure(truth).eye_distance / 680;
    CHECK(measure(found).cheek_width.value() == doctest::Approx(*measure(truth).cheek_width).epsilon(0.12));
    CHECK(measure(found).jaw_length.value() == doctest::Approx(*measure(truth).jaw_length).epsilon(0.12));
  }
  CHECK(error < 0.1);
  CHECK(lm::NodalMeasures{lm::dense_landmarks()}.describe(lm::to_grey(lm::testing::draw_face(1, 0))).size() ==
        7);
  for (Index i = 0; i < 77; ++i) {
    const lm::Point twin = lm::detail::at(lm::dense_landmarks().mean(), lm::Anatomy::twin(i));
    CHECK((lm::detail::at(lm::dense_landmarks().mean(), i) - lm::Point{-twin.x, twin.y}).length() < 0.01);
  }
}

TEST_CASE("an embedding outlasts a mirror, a tilt, any degradation and another instruction set") {
  const Figure figure{5, {110, 110}, 140};
  const lm::Image photo = DrawnScene{{220, 220}, {figure}}.draw();
  const lm::Image portrait = loose(photo, figure);
  const Figure tilted{5, {100, 115}, 120, 0.3, 1};
  const Figure other{6, {110, 110}, 140};
  const lm::Image stranger = loose(DrawnScene{{220, 220}, {other}}.draw(), other);
  CHECK(likeness(portrait, lm::to_image<float>(lm::to_grey(portrait).rowwise().reverse())) > 0.95F);
  CHECK(likeness(portrait, loose(DrawnScene{{220, 220}, {tilted}}.draw(), tilted)) > 0.7F);
  CHECK(likeness(portrait, stranger) < 0.5F);

  const lm::Embeddings best = embed(portrait);
  on_every_instruction_set(
      [&] { CHECK(embed(portrait).identity.col(0).dot(best.identity.col(0)) > 0.998F); });

  lm::Random random(0);
  std::vector<lm::degrade::Change> changes(lm::degrade::all.begin(), lm::degrade::all.end());
  changes.push_back(lm::degrade::turn);
  for (const lm::degrade::Change change : changes) {
    lm::MarkedPhoto marked{lm::to_grey(photo), lm::dense_landmarks().locate(photo, figure.box()),
                           std::vector(77, 0.0)};
    marked.depths[30] = -30;
    change(marked, random);
    const lm::Image changed = lm::align(lm::to_image(marked.grey), marked.points, lm::Framing::loose());
    CHECK_FALSE((lm::to_image(marked.grey) == photo));
    CHECK(likeness(portrait, changed) > likeness(stranger, changed) + 0.1F);
  }
}

TEST_CASE("a region that is covered is dropped") {
  const Figure figure{5, {110, 110}, 140};
  const lm::Image portrait = loose(DrawnScene{{220, 220}, {figure}}.draw(), figure);
  const Index mouth = 7 * portrait.size().height / 12;
  const auto covered = [&](Index period) {  // with stripes that no training photo had
    Plane<float> grey = lm::to_grey(portrait);
    for (Index x = 0; x < grey.cols(); ++x)
      grey.col(x).tail(grey.rows() - mouth).setConstant(x / period % 2 == 0 ? 0.9F : 0.1F);
    return lm::to_image(grey);
  };
  CHECK(likeness(covered(2), covered(5)) > 0.8F);
  CHECK(likeness(covered(2), portrait) > 0.5F);
}

TEST_CASE("sharpness falls with blur, and not with contrast") {
  const Plane<float> face = lm::to_grey(lm::portrait_in_crop(lm::testing::draw_face(2, 0)));
  const double sharp = lm::sharpness_of(lm::to_image(face));
  CHECK(lm::sharpness_of(lm::to_image<float>(0.5F * face)) == doctest::Approx(sharp).epsilon(0.03));
  CHECK(lm::sharpness_of(lm::to_image(lm::Smooth{3}.filter(face))) < 0.8 * sharp);
}

TEST_CASE("the search of templates gives the best of their plain cosines") {
  lm::Embeddings random{lm::Random(0).normal(256, 140), lm::Random(1).normal(128, 140),
                        lm::Vector<float>::Zero(140)};
  random.identity.colwise().normalize();
  random.appearance.colwise().normalize();
  const std::vector<lm::EmbeddingTemplate> photos = lm::templates_of(random);
  std::vector<Index> labels;
  for (Index i = 0; i < 140; ++i) labels.push_back(i % 70);
  lm::EmbeddingStore store;
  store.enrol(photos, labels);
  store.forget(0);
  const lm::Matrix<float> means =
      (random.identity.middleCols(1, 69) + random.identity.rightCols(69)).colwise().normalized();
  const lm::Matrix<double> plain = times(wide(means).transpose(), wide(random.identity));
  on_every_instruction_set([&] {
    Index j = 0;
    for (const lm::TopK& list : store.top_k(photos, 99)) {
      REQUIRE(list.size() == 69);
      CHECK(std::is_sorted(list.begin(), list.end()));
      CHECK(std::ranges::all_of(list, [&](lm::ScoredPerson candidate) {
        return candidate.score == store.score(candidate.person, lm::detail::at(photos, j)) &&
               std::abs(candidate.score - plain(candidate.person, j)) < 0.01;
      }));
      ++j;
    }
  });
}

TEST_SUITE_END();

}  // namespace face_parts_test
