// The files in this folder were saved on x86-64. Every later version, on any processor, has to open them.
#include <fstream>

#include <lineament/io/read_image.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "support/checks.hpp"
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

TEST_SUITE_END();

}  // namespace models_test
