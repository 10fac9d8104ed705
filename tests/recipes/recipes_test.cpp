// What every built-in method promises, on drawn faces.
#include <lineament/execution/threads.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "support/checks.hpp"
#include "support/faces.hpp"

namespace recipes_test {

using lm::AnyRecogniser;
using lm::Index;

TEST_SUITE_BEGIN("recipes");

namespace {

AnyRecogniser train(std::string_view method, const lm::Faces& people, const lm::Execution& policy = {}) {
  return lm::train_method(method, people, {}, {}, policy);
}

/// Runs checks(method, its recogniser of the staff).
template <class Checks>
void for_every_method(const Checks& checks) {
  static const auto galleries = [] {
    std::vector<AnyRecogniser> all;
    for (const std::string_view method : lm::BuiltInMethods::methods)
      all.push_back(train(method, faces::staff()));
    return all;
  }();
  for (const AnyRecogniser& gallery : galleries) {
    const std::string method = gallery.model().kind().method;
    CAPTURE(method);
    checks(method, gallery);
  }
}

lm::Faces toned(lm::Faces set, float gain, float offset) {
  for (lm::Image& image : set.samples)
    image = lm::to_image<float>(gain * lm::to_grey(image).array() + offset);
  return set;
}

}  // namespace

TEST_CASE("known people are named, and strangers are not, whatever their size") {
  for_every_method([](const std::string& /*method*/, const AnyRecogniser& gallery) {
    const faces::Tally known = faces::tally(gallery, faces::probes());
    CHECK(known.ranked_first > 0.9);
    CHECK(known.named > 0.2);
    CHECK(known.misnamed == 0);
    CHECK(faces::tally(gallery, faces::strangers()).misnamed <= 0.02);
    for (const Index side : {6, 7, 8, 10, 16, 25}) {
      CAPTURE(side);
      CHECK(faces::tally(gallery, faces::reduced(faces::strangers(), side)).misnamed <= 0.02);
    }
    CHECK(gallery.identify(faces::reduced(faces::probes(), 5).samples[0]).verdict == lm::Verdict::too_small);
  });
}

TEST_CASE("alsr names people from probes of mixed sizes") {
  const AnyRecogniser gallery = train("alsr", faces::staff());
  for (const Index side : {6, 8, 13, 24, 40}) {
    CAPTURE(side);
    const faces::Tally known = faces::tally(gallery, faces::reduced(faces::probes(), side));
    CHECK(known.ranked_first > 0.9);
    CHECK(known.named > (side == 6 ? 0.1 : 0.5));
  }
}

TEST_CASE("people enrolled later are recognised, and strangers still are not") {
  for_every_method([](const std::string& /*method*/, AnyRecogniser gallery) {
    for (Index person = 20; person < 40; ++person) {
      const lm::Faces album = faces::draw({.people = 1, .photos = 4, .first_person = person});
      gallery.enrol(album.people[0], album.samples);
    }
    CHECK(faces::tally(gallery, faces::draw({.people = 40, .photos = 1, .first_photo = 10})).ranked_first >
          0.85);
    CHECK(faces::tally(gallery, faces::strangers()).misnamed <= 0.02);
  });
}

TEST_CASE("further right photos do not lower naming, of trained people or of those enrolled later") {
  constexpr Index galleries = 4;
  const lm::Faces probes = faces::draw({.people = 30, .photos = 5, .first_photo = 10});
  for_every_method([&](const std::string& /*method*/, const AnyRecogniser& trained) {
    Eigen::Array3d named = Eigen::Array3d::Zero();  // with no further photo each, one and two
    double strangers = 0;
    for (Index first = 20; first < 20 + 3 * galleries; first += 3) {
      AnyRecogniser gallery = trained;
      gallery.enrol(faces::draw({.people = 10, .photos = 1, .first_person = 20, .first_photo = first}));
      for (Index more = 0; more < named.size(); ++more) {
        if (more > 0) gallery.enrol(faces::draw({.people = 30, .photos = 1, .first_photo = first + more}));
        named[more] += faces::tally(gallery, probes).named / galleries;
      }
      strangers += faces::tally(gallery, faces::strangers()).misnamed / galleries;
    }
    CHECK(named[1] >= named[0] - 0.02);
    CHECK(named[2] >= named[0] - 0.02);
    CHECK(strangers <= 0.02);
  });
}

TEST_CASE("a model is the same on any number of threads, and after a save and a load") {
  lm::ThreadPool pool(3);
  for_every_method([&](const std::string& method, const AnyRecogniser& gallery) {
    const lm::Bytes file = lm::to_bytes(gallery);
    CHECK((lm::to_bytes(train(method, faces::staff(), lm::Threads(pool))) == file));
    const auto loaded = lm::load<AnyRecogniser>(file);
    CHECK((loaded.identify(faces::probes().samples) == gallery.identify(faces::probes().samples)));
    CHECK((loaded.thresholds() == gallery.thresholds()));
    CHECK((lm::to_bytes(loaded) == file));
  });
}

TEST_CASE("one photo each, and uneven counts, work") {
  lm::Faces uneven = faces::draw({.people = 16, .photos = 1});
  SUBCASE("one each") {}
  SUBCASE("uneven") {
    const lm::Faces more = faces::draw({.people = 1, .photos = 9, .first_photo = 1});
    uneven.samples.insert(uneven.samples.end(), more.samples.begin(), more.samples.end());
    uneven.people.insert(uneven.people.end(), more.people.begin(), more.people.end());
  }
  for_every_method([&](const std::string& method, const AnyRecogniser& /*gallery*/) {
    const AnyRecogniser gallery = train(method, uneven);
    CHECK(faces::tally(gallery, faces::draw({.people = 16, .photos = 2, .first_photo = 10})).ranked_first >
          0.6);
    CHECK(faces::tally(gallery, faces::strangers()).misnamed <= 0.02);
  });
}

TEST_CASE("one person works, or the error names a method that does") {
  for (const Index photos : {1, 4}) {
    const lm::Faces alone = faces::draw({.people = 1, .photos = photos});
    CHECK(train("lbph", alone).identify(alone.samples[0]).verdict == lm::Verdict::uncalibrated);
    for_every_method([&](const std::string& method, const AnyRecogniser& /*gallery*/) {
      try {
        const lm::Identification result = train(method, alone).identify(faces::probes().samples[0]);
        CHECK(std::isfinite(result.candidates.at(0).score));
      } catch (const lm::InputError& error) {
        CHECK(error.what() == Mention{"lbph"});
      }
    });
  }
}

TEST_CASE("a model of another method is an error that names both") {
  const lm::Bytes file = lm::to_bytes(train("fisherfaces", faces::staff()));
  const std::string message =
      message_of<lm::FileError>([&] { lm::load<lm::Recogniser<lm::Eigenfaces>>(file); });
  CHECK(message == Mention{"expected a model of eigenfaces"});
  CHECK(message == Mention{"got one of fisherfaces"});
  CHECK(lm::load<lm::Recogniser<lm::Fisherfaces>>(file).people().size() == 20);
  CHECK_FAILS(InputError, "eigenfaces, fisherfaces, lbph", train("eigen", faces::staff()));
}

TEST_CASE("sharing a dim light or a flat contrast with somebody is not enough for their name") {
  for_every_method([](const std::string& /*method*/, const AnyRecogniser& trained) {
    for (const auto& [gain, offset] : {std::pair{0.4F, 0.0F}, {0.3F, 0.35F}}) {
      AnyRecogniser gallery = trained;
      gallery.enrol("Ada",
                    toned(faces::draw({.people = 1, .photos = 1, .first_person = 50}), gain, offset).samples);
      CHECK(faces::tally(gallery, toned(faces::strangers(), gain, offset)).misnamed <= 0.03);
    }
  });
}

TEST_CASE("strangers stay strangers when most people are forgotten") {
  for_every_method([](const std::string& /*method*/, AnyRecogniser gallery) {
    while (gallery.people().size() > 2) gallery.forget(gallery.people().back().name);
    CHECK(faces::tally(gallery, faces::strangers()).misnamed <= 0.02);
  });
}

TEST_CASE("an SVM's plain margin ranks people, but names nobody") {
  const auto gallery = lm::train(lm::PcaSvm{.svm = {}}, faces::staff());
  CHECK(faces::tally(gallery, faces::probes()).ranked_first > 0.9);
  CHECK(gallery.identify(faces::staff().samples[0]).verdict == lm::Verdict::uncalibrated);
}

TEST_CASE("tom-2dpca recognises inverted probes as it does plain ones") {
  CHECK(faces::tally(train("tom-2dpca", faces::staff()), toned(faces::probes(), -1, 1)).ranked_first > 0.9);
}

TEST_CASE("the default names one or two people with no strangers given, and rejects others") {
  for (const Index people : {1, 2}) {
    CAPTURE(people);
    AnyRecogniser gallery = train("default", faces::draw({.people = people, .photos = 4}));
    gallery = lm::load<AnyRecogniser>(lm::to_bytes(gallery));
    CHECK(faces::tally(gallery, faces::draw({.people = people, .first_photo = 10})).named > 0.9);
    CHECK(faces::tally(gallery, faces::strangers()).misnamed <= 0.02);
    CHECK_FAILS(InputError, "strangers beside them", gallery.set_false_accept(0.0001));

    gallery.enrol("Ada", faces::draw({.people = 1, .first_person = 7}).samples);
    CHECK(gallery.identify(faces::probes().samples[14]).person == "Ada");
    CHECK(faces::tally(gallery, faces::strangers()).misnamed <= 0.02);
  }
}

TEST_CASE("the default ranks tiny and shadowed probes, in a mixed batch as singly") {
  const AnyRecogniser gallery = train("default", faces::staff());
  std::vector<lm::Image> mixed;
  for (const lm::Condition condition : lm::conditions) {
    CAPTURE(condition);
    const auto degraded = [&](lm::Faces set) {
      std::uint64_t seed = 0;
      for (lm::Image& image : set.samples) image = lm::degraded(image, condition, false, lm::Random(seed++));
      return set;
    };
    const lm::Faces probes = degraded(faces::probes());
    CHECK(faces::tally(gallery, probes).ranked_first > 0.7);
    CHECK(faces::tally(gallery, degraded(faces::strangers())).misnamed <= 0.02);
    mixed.push_back(probes.samples[0]);
  }
  const std::vector<lm::Identification> together = gallery.identify(mixed);
  for (std::size_t i = 0; i < mixed.size(); ++i) CHECK((gallery.identify(mixed[i]) == together[i]));
}

TEST_CASE("the default does not name strangers for sharing a shadow or a noisy camera") {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    const auto spoil = [&](lm::Faces set) {
      for (lm::Image& image : set.samples) {
        lm::Random same(seed);
        image = lm::to_image(lm::randomly_degraded(lm::to_grey(image), same));
      }
      return set;
    };
    const lm::Faces strangers = spoil(faces::strangers());
    CHECK(faces::tally(train("default", spoil(faces::draw({.people = 6}))), strangers).misnamed <= 0.03);
  }
}

TEST_CASE("the published forms of eigenfaces and ALSR rank people; the tutorials run the others") {
  const auto ranked_first = [](const auto& recipe) {
    return faces::tally(lm::train(recipe, faces::staff(), {.calibrate = false}), faces::probes())
        .ranked_first;
  };
  CHECK(ranked_first(lm::paper::Eigenfaces{}) > 0.8);
  CHECK(ranked_first(lm::paper::Alsr{}) > 0.8);
}

TEST_SUITE_END();

}  // namespace recipes_test
