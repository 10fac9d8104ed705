// The files in this folder were saved on x86-64. Every later version, on any processor, has to open them.
#include <fstream>

#include <lineament/face/photos.hpp>
#include <lineament/gallery/summary.hpp>
#include <lineament/io/image_formats.hpp>
#include <lineament/io/read_image.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "support/checks.hpp"
#include "support/faces.hpp"
#include "support/folder.hpp"

namespace models_test {

TEST_SUITE_BEGIN("models");

namespace {

const std::filesystem::path kept = LINEAMENT_KEPT_MODELS;

/// Against the next line of the folder's scores.txt.
void check_kept(const std::filesystem::path& folder, std::string_view name, std::istream& expected) {
  std::string file;
  lm::Index people = 0;
  double threshold = 0;
  std::string named;
  expected >> file >> people >> threshold >> named;
  REQUIRE(file == name);
  CAPTURE(file);
  lm::Matrix<double> scores(people, 2);
  for (double& score : scores.reshaped()) expected >> score;

  const std::filesystem::path path = folder / (file + ".lmt");
  const auto original = lm::AnyRecogniser::load(path);
  const lm::Bytes saved = lm::to_bytes(original);
  if (lm::format_version_of(path) == lm::format_version)
    CHECK((lm::detail::as_text(saved) == content_of(path)));
  std::vector probes{lm::read_image(kept / "clear.pgm"), lm::read_image(kept / "tiny.pgm")};
  if (original.quality().framing) probes = {lm::read_image(folder / "portrait.pgm"), probes[1]};
  // Landmarks carry a difference in rounding on to every later step of the embedding.
  const double allowed = original.model().kind().stages == Mention{"face-embedding"} ? 3e-2 : 2e-3;

  for (const lm::AnyRecogniser& gallery : {original, lm::load<lm::AnyRecogniser>(saved)}) {
    CHECK(gallery.people().back().name == "Zoë");
    CHECK(gallery.thresholds()[lm::Condition::clear] == doctest::Approx(threshold).epsilon(1e-4));
    on_every_instruction_set([&] {
      CHECK(relative_error(wide(gallery.score(probes)), scores) < allowed);
      CHECK(gallery.identify(probes[0]).person.value_or("-") == named);
    });
  }
}

}  // namespace

TEST_CASE("a kept model of each method and format version gives its scores, also once it is saved again") {
  for (const std::filesystem::path& folder : {kept, kept / "2", kept / "3"}) {
    CAPTURE(folder);
    std::ifstream expected(folder / "scores.txt");
    for (const std::string_view name : lm::BuiltInMethods::methods) check_kept(folder, name, expected);
    if (folder != kept) check_kept(folder, "default-photos", expected);
  }
}

TEST_CASE("the earlier default opens as a typed gallery too, and enrols today's portraits") {
  const auto old = lm::Recogniser<lm::Standard>::load(kept / "default.lmt");
  CHECK(lm::is_earlier_default(old.model().kind()));
  CHECK_FALSE(lm::is_earlier_default(lm::empty_gallery().model().kind()));

  // As one that was trained on photos, which recorded the close framing.
  lm::Recogniser<lm::Standard> gallery(old.model(), lm::detail::Roster(old.people()), old.calibration(),
                                       {lm::Framing{}});
  gallery.enrol("Ada", lm::portrait(lm::testing::draw_face(70, 0)));
  CHECK(lm::identify_faces(gallery, lm::testing::draw_face(70, 1)).at(0).identity.person == "Ada");
}

TEST_CASE("the photos of an earlier format have no file names, and can still be corrected") {
  for (const std::filesystem::path& path :
       {kept / "default.lmt", kept / "lbph.lmt", kept / "2" / "default.lmt"}) {
    auto gallery = lm::AnyRecogniser::load(path);
    gallery.enrol(lm::Faces{{lm::testing::draw_face(15, 7, faces::size)}, {"Zoë"}, {"new.png"}});
    gallery.merge("synthetic-0", "Zoë");
    gallery.forget("Zoë", {0});
    CHECK((lm::load<lm::AnyRecogniser>(lm::to_bytes(gallery)).sources("Zoë") ==
           std::vector<std::string>{"", "new.png", "", ""}));
    CHECK(lm::describe_model(path).kind == gallery.model().kind());
  }
}

TEST_CASE("fields that would crash or exhaust memory are refused, even under a sound checksum") {
  const lm::Neighbours<lm::Cosine, float> nobody(3);
  CHECK_FAILS(
      FileError, "a mean of 3 values",
      lm::load<lm::NearestAndMeanStore<float>>(lm::to_bytes(std::tuple{nobody, lm::Matrix<float>()})));
  for (const auto& sides : {std::tuple{60000, 64, 0}, {1, 60000, 0}})
    CHECK_FAILS(FileError, "2048 pixels a side", lm::load<lm::Resize>(lm::to_bytes(sides)));
  CHECK_FAILS(InputError, "2048 pixels a side", lm::to_bytes(lm::Resize{1, 60000}));
}

TEST_CASE("every method fits and ranks on this processor") {
  for (const std::string_view method : lm::BuiltInMethods::methods) {
    CAPTURE(method);
    const auto gallery = lm::train_method(method, faces::staff(), {}, {.calibrate = false});
    CHECK(faces::tally(gallery, faces::probes()).ranked_first > 0.9);
  }
}

TEST_SUITE_END();

}  // namespace models_test
