// The files in this folder were saved on x86-64. Every later version, on any processor, has to open them.
#include <fstream>

#include <lineament/io/read_image.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "support/checks.hpp"
#include "support/faces.hpp"
#include "support/folder.hpp"

namespace models_test {

TEST_SUITE_BEGIN("models");

TEST_CASE("a kept model of each method gives its scores, and is saved again to the same bytes") {
  const std::filesystem::path kept = LINEAMENT_KEPT_MODELS;
  const std::vector probes{lm::read_image(kept / "clear.pgm"), lm::read_image(kept / "tiny.pgm")};
  std::ifstream expected(kept / "scores.txt");
  for (const std::string_view name : lm::BuiltInMethods::methods) {
    std::string method;
    lm::Index people = 0;
    double threshold = 0;
    std::string named;
    expected >> method >> people >> threshold >> named;
    REQUIRE(method == name);
    CAPTURE(method);
    lm::Matrix<double> scores(people, 2);
    for (double& score : scores.reshaped()) expected >> score;

    const auto gallery = lm::AnyRecogniser::load(kept / (method + ".lmt"));
    CHECK(gallery.people().back().name == "Zoë");
    CHECK(gallery.thresholds()[lm::Condition::clear] == doctest::Approx(threshold).epsilon(1e-4));
    on_every_instruction_set([&] {
      CHECK(relative_error(wide(gallery.score(probes)), scores) < 2e-3);
      CHECK(gallery.identify(probes[0]).person.value_or("-") == named);
    });
    CHECK((lm::detail::as_text(lm::to_bytes(gallery)) == content_of(kept / (method + ".lmt"))));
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
