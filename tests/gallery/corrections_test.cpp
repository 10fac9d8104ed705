// Correcting a gallery, and galleries of other people's embeddings.
#include <lineament/gallery/empty.hpp>
#include <lineament/gallery/summary.hpp>
#include <lineament/io/image_formats.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "support/checks.hpp"
#include "support/faces.hpp"
#include "support/folder.hpp"

namespace corrections_test {

using lm::Index;
using Names = std::vector<std::string>;

TEST_SUITE_BEGIN("gallery");

namespace {

/// Photo n of a drawn person, from the file "album/n.png".
lm::Faces album(const std::string& name, Index person, const std::vector<Index>& numbers) {
  lm::Faces photos;
  for (const Index number : numbers) {
    photos.samples.push_back(lm::testing::draw_face(person, number, faces::size));
    photos.people.push_back(name);
    photos.sources.push_back(lm::detail::text("album/", number, ".png"));
  }
  return photos;
}

bool mentions(const lm::Bytes& bytes, std::string_view word) {
  return lm::detail::as_text(bytes).find(word) != std::string_view::npos;
}

/// As a network gives them: two of one person have a cosine of about 0.7, and two of different people about
/// 0.
lm::Labelled<lm::Matrix<float>> embeddings(Index first, Index people, Index each, std::uint64_t seed) {
  lm::Labelled<lm::Matrix<float>> all{lm::Random(seed + 1'000'000).normal(64, people * each) * 0.65F};
  for (Index i = 0; i < people * each; ++i) {
    all.samples.col(i) += lm::Random::numbered(0, first + i / each).normal(64, 1);
    all.people.push_back(std::to_string(first + i / each));
  }
  return all;
}

const auto by_cosine = lm::pipeline(lm::NearestNeighbour<lm::Cosine>{});

}  // namespace

TEST_CASE("with every method, corrections give the gallery that enrolling it rightly would have") {
  const lm::Faces staff = faces::draw({.people = 6, .photos = 3});
  const std::vector<lm::Image> probes =
      faces::draw({.people = 4, .photos = 1, .first_person = 48, .first_photo = 9}).samples;
  for (const std::string_view method : lm::BuiltInMethods::methods) {
    CAPTURE(method);
    lm::AnyRecogniser right = lm::train_method(method, staff, {}, {.calibrate = false});
    lm::AnyRecogniser corrected = right;
    right.forget("synthetic-0");
    right.enrol(album("Ada", 50, {0, 2, 3}));
    right.enrol(album("Bo", 51, {0}));

    corrected.enrol(album("Slip", 50, {2, 3}));
    corrected.enrol(album("Adah", 50, {0}));
    corrected.enrol(album("Adah", 49, {7}));
    corrected.enrol(album("Adah", 50, {2}));
    corrected.enrol(album("Bo", 51, {0}));
    corrected.forget("synthetic-0");  // the last templates take its places
    REQUIRE(corrected.find("Adah", album("", 49, {7}).samples[0]) == 1);
    CHECK_FALSE(corrected.forget("Adah", {1}).person_gone);
    corrected.merge("Slip", "Adah");
    corrected.rename("Adah", "Ada");

    const lm::Bytes saved = lm::to_bytes(corrected);
    corrected = lm::load<lm::AnyRecogniser>(saved);
    CHECK((corrected.sources("Ada") == Names{"0.png", "2.png", "3.png"}));
    CHECK((corrected.people() == right.people()));
    CHECK(relative_error(wide(corrected.score(probes)), wide(right.score(probes))) <
          (method == "pca-svm" ? 2e-2 : 1e-5));
    for (const char* gone : {"Slip", "Adah", "7.png", "album"}) CHECK_FALSE(mentions(saved, gone));
  }
}

TEST_CASE("erasing a wrong photo restores the floor, and knows whether the fit saw it") {
  auto gallery = lm::train(lm::Fisherfaces{}, faces::staff());
  gallery.enrol(album("Ada", 50, {0}));
  const std::optional<double> floor = gallery.people().back().floor;
  gallery.enrol(album("Ada", 51, {1}));
  REQUIRE(gallery.people().back().floor < floor);
  CHECK_FALSE(gallery.forget("Ada", {1}).shaped_the_fit);
  CHECK(gallery.people().back().floor == floor);

  gallery.merge("synthetic-0", "Ada");
  CHECK(gallery.forget("Ada", {4}).shaped_the_fit);
  CHECK_FALSE(gallery.forget("Ada", {0}).shaped_the_fit);
  CHECK(gallery.people().back().trained == 3);
}

TEST_CASE("a photo that is enrolled twice counts once, and a wrong correction changes nothing") {
  auto gallery = lm::empty_gallery(std::nullopt);
  CHECK((gallery.enrol(album("Ada", 1, {0, 1, 0})).duplicates == std::vector<Index>{2}));
  gallery.enrol(album("Bo", 2, {0}));
  const lm::Bytes before = lm::to_bytes(gallery);
  CHECK(gallery.enrol(album("Ada", 1, {1})).duplicates.size() == 1);
  CHECK_FAILS(InputError, "merge the two", gallery.rename("Ada", "bo"));
  CHECK_FAILS(InputError, "nobody called", gallery.rename("Cy", "Di"));
  CHECK_THROWS_AS(gallery.rename("Ada", " "), lm::InputError);
  CHECK_FAILS(InputError, "twice", gallery.merge("Ada", "Ada"));
  CHECK_FAILS(InputError, "among 2 templates", gallery.forget("Ada", {0, 2}));
  CHECK((lm::to_bytes(gallery) == before));

  gallery.rename("Ada", "ADA");
  CHECK(gallery.forget("Bo", {0}).person_gone);
  CHECK((gallery.people() == std::vector<lm::Person>{{.name = "ADA", .added = 2}}));
}

TEST_CASE("one call can have a rate of its own") {
  auto gallery = lm::train(by_cosine, embeddings(0, 60, 3, 0));
  const auto strangers = embeddings(1000, 500, 1, 1).samples;
  const auto lenient = gallery.identify(strangers, {.false_accept = 0.2});
  CHECK((lenient != gallery.identify(strangers)));
  CHECK((gallery.identify(strangers, {.false_accept = 0.2, .tries = 20}) == gallery.identify(strangers)));
  CHECK_FAILS(InputError, "needs", gallery.identify(strangers, {.false_accept = 1e-6}));
  gallery.set_false_accept(0.2);
  CHECK((gallery.identify(strangers) == lenient));
}

TEST_CASE("a few people's embeddings are named by a stated threshold, or by a calibration on others") {
  const lm::Bytes calibrated = lm::to_bytes(lm::empty_gallery(by_cosine, embeddings(5000, 100, 4, 0)));
  CHECK_FALSE(mentions(calibrated, "5000"));
  for (const Index people : {1, 4, 12}) {
    const auto known = embeddings(0, people, 1, 1);
    std::vector galleries{lm::empty_gallery(by_cosine, lm::Threshold{0.45}, 64),
                          lm::load<lm::Recogniser<decltype(by_cosine)>>(calibrated)};
    for (auto& gallery : galleries) gallery.enrol(known);
    galleries.push_back(lm::train(by_cosine, known, {.threshold = 0.45}));
    for (const auto& gallery : galleries) {
      const auto loaded = lm::load<lm::Recogniser<decltype(by_cosine)>>(lm::to_bytes(gallery));
      CHECK(faces::tally(loaded, embeddings(0, people, 20, 2)).named > 0.9);
      CHECK(faces::tally(loaded, embeddings(100, 2000, 1, 3)).misnamed <= 0.01);
    }
  }
  CHECK_FAILS(InputError, "needs 15 people", lm::empty_gallery(by_cosine, embeddings(0, 12, 4, 0)));
  CHECK_FAILS(InputError, "finite", lm::empty_gallery(by_cosine, lm::Threshold{std::nan("")}, 64));
  CHECK_FAILS(InputError, "of your own",
              lm::empty_gallery(by_cosine, lm::Threshold{0.4}, 64).set_false_accept(0.1));
  CHECK_FAILS(InputError, "its own thresholds",
              lm::train(lm::Standard{}, album("Ada", 1, {0}), {.threshold = 0.4}));
}

TEST_CASE("any model file describes itself") {
  Folder folder;
  lm::train(by_cosine, embeddings(0, 3, 2, 0), {.threshold = 0.4}).save(folder / "own.lmt");
  const lm::ModelSummary own = lm::describe_model(folder / "own.lmt");
  CHECK(own.kind == lm::ModelKind{"custom", "float: nearest(cosine)"});
  CHECK(own.dimension == 64);
  CHECK((own.gallery && own.gallery->size() == 3 && own.gallery->calibration().stated_threshold() == 0.4));

  lm::save(lm::Pca{}.fit(embeddings(0, 3, 2, 0).samples), folder / "part.lmt");
  CHECK_FALSE(lm::describe_model(folder / "part.lmt").kind);
  CHECK_FAILS(FileError, "single fitted part", lm::AnyRecogniser::load(folder / "part.lmt"));
  CHECK_FAILS(FileError, "cut short",
              lm::describe_model(folder.write("cut.lmt", content_of(folder / "own.lmt").substr(0, 99))));
}

TEST_SUITE_END();

}  // namespace corrections_test
