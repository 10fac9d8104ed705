// The laws of the default recogniser, on drawn photos. real_sets_test.cpp has them on real ones.
#include <lineament/eval/splits.hpp>
#include <lineament/face/portraits.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "support/checks.hpp"
#include "support/faces.hpp"
#include "support/worn.hpp"

namespace default_test {

using lm::AnyRecogniser;
using lm::Index;
using lm::Verdict;

TEST_SUITE_BEGIN("default");

namespace {

constexpr Index each = 4;

/// Photos `first` to `end` of some of 120 people.
lm::Faces photos(Index first_person, Index people, Index first, Index end) {
  static const lm::Faces all =
      lm::portraits(lm::testing::DrawnFaces{.people = 120, .photos = each}.draw(), {}, lm::InCrop{});
  REQUIRE(all.people.size() == 120 * each);
  std::vector<Index> chosen;
  for (Index person = first_person; person < first_person + people; ++person) {
    for (Index photo = first; photo < end; ++photo) chosen.push_back(person * each + photo);
  }
  return lm::subset(all, chosen);
}

AnyRecogniser train(const lm::Faces& people) { return lm::train_method("default", people); }

void check_same_answers(const AnyRecogniser& a, const AnyRecogniser& b, const lm::Faces& probes) {
  CHECK((a.identify(probes.samples, lm::Top{2}) == b.identify(probes.samples, lm::Top{2})));
  CHECK((a.thresholds() == b.thresholds()));
  for (const lm::Person& person : a.people()) CHECK((a.thresholds(person.name) == b.thresholds(person.name)));
  const std::string& name = probes.people.front();
  CHECK((a.verify(name, probes.samples) == b.verify(name, probes.samples)));
  CHECK(faces::tally(a, probes).named > 0.5);
}

}  // namespace

TEST_CASE("the same photos give the same answers, in any order and however they are split") {
  for (const Index people : {4, 55}) {  // the evidence comes from all of them, and from a sample
    const lm::Faces all = photos(0, people, 0, 3);
    const std::vector<Index> order = lm::Random(0).permutation(3 * people);
    AnyRecogniser split = train(lm::subset(all, {order.begin(), order.begin() + 5}));
    split.enrol(lm::subset(all, {order.begin() + 5, order.end()}));
    AnyRecogniser singly(lm::empty_gallery());
    for (const Index i : lm::Random(1).permutation(3 * people))
      singly.enrol(lm::detail::at(all.people, i), lm::detail::at(all.samples, i));

    const AnyRecogniser whole = train(all);
    check_same_answers(whole, split, photos(0, people + 2, 3, 4));
    check_same_answers(whole, lm::load<AnyRecogniser>(lm::to_bytes(singly)), photos(0, people + 2, 3, 4));
  }
}

TEST_CASE("after forget, it is as if the person had never been enrolled") {
  AnyRecogniser gallery = train(photos(0, 6, 0, 2));
  CHECK_FALSE(gallery.forget("synthetic-0").shaped_the_fit);
  const AnyRecogniser without = train(photos(1, 5, 0, 2));
  check_same_answers(gallery, without, photos(1, 7, 3, 4));
  CHECK_FALSE(gallery.identify(photos(0, 1, 0, 1).samples[0]).person);
}

TEST_CASE("naming has no cliff from 1 to 60 people, and strangers stay so for verify as for identify") {
  const lm::Faces strangers = photos(60, 60, 0, 2);
  AnyRecogniser gallery(lm::empty_gallery());
  CHECK(gallery.identify(strangers.samples[0]).verdict == Verdict::empty_gallery);
  double identified = 0;
  double verified = 0;
  const std::array<Index, 10> sizes{1, 2, 3, 5, 9, 14, 15, 30, 49, 60};
  for (const Index people : sizes) {
    CAPTURE(people);
    gallery.enrol(photos(gallery.size(), people - gallery.size(), 0, 2));
    CHECK(faces::tally(gallery, photos(0, people, 2, 4)).named > 0.9);
    identified += faces::tally(gallery, strangers).misnamed;
    verified += faces::share_verified(gallery, gallery.people().back().name, strangers);
  }
  CHECK(identified / sizes.size() <= 0.01);
  CHECK(verified / sizes.size() <= 0.01);
}

TEST_CASE("a copy of a photo changes no answer, and a misfiled photo costs little") {
  const lm::Faces probes = photos(0, 6, 3, 4);
  const AnyRecogniser clean = train(photos(0, 4, 0, 3));
  AnyRecogniser gallery = clean;
  gallery.enrol(photos(0, 1, 0, 1));
  CHECK((gallery.score(probes.samples) == clean.score(probes.samples)));
  gallery.enrol("synthetic-1", photos(2, 1, 0, 1).samples);
  CHECK(faces::tally(gallery, photos(0, 4, 3, 4)).named == 1);
}

TEST_CASE("strangers are not named for wearing what somebody enrolled wears, in photos or in crops") {
  const auto drawn = [](Index first, Index people, Index count) {
    return lm::testing::DrawnFaces{.people = people, .photos = count, .first_person = first}.draw();
  };
  const std::array galleries{train(photos(0, 16, 0, 2)), train(drawn(0, 16, 2))};
  for (const lm::degrade::Change change : lm::degrade::worn) {
    for (AnyRecogniser gallery : galleries) {
      const auto wearing = [&](const lm::Faces& crops) {
        const lm::Faces worn = faces::changed(crops, change, /*seed=*/1);
        return gallery.quality().framing ? lm::portraits(worn, {.everybody = false}, lm::InCrop{}) : worn;
      };
      gallery.enrol(wearing(drawn(16, 3, 2)));
      CHECK(faces::tally(gallery, wearing(drawn(200, 100, 1))).misnamed <= 0.02);
    }
  }
}

TEST_CASE("strangers are not named for sharing a fault of the camera, even with the one person enrolled") {
  const auto bands = [](lm::MarkedPhoto& photo, lm::Random& /*random*/) {
    for (Index x = 0; x < photo.grey.cols(); x += 4) photo.grey.middleCols(x, 2) *= 0.7F;
  };
  for (const lm::degrade::Change change : {lm::degrade::defocus, lm::degrade::smear, +bands}) {
    const lm::Faces all =
        faces::changed(lm::testing::DrawnFaces{.people = 60, .photos = 1}.draw(), change, 1);
    double named = 0;
    for (Index person = 0; person < 5; ++person)
      named += faces::tally(train(lm::subset(all, {person})), all).misnamed / 5;
    CHECK(named <= 0.02);
  }
}

TEST_CASE("small crops are named by a gallery of any size") {
  for (const Index people : {1, 2, 14, 15}) {
    CAPTURE(people);
    lm::Faces probes =
        lm::testing::DrawnFaces{.people = people, .photos = 4, .first_photo = 9, .size = {39, 48}}.draw();
    for (lm::Image& probe : probes.samples)  // under 32 pixels wide, with the eyes at least 9 apart
      probe = lm::Image(probe.view().crop({4, 8, 31, 38}));
    CHECK(faces::tally(train(lm::testing::DrawnFaces{.people = people, .photos = 3}.draw()), probes).named >
          0.6);
  }
}

TEST_CASE("a model made from photos holds only their embeddings") {
  CHECK(lm::to_bytes(train(photos(0, 1, 0, 1))).size() < 1000);
  CHECK(lm::to_bytes(train(photos(0, 20, 0, 4))).size() < 80 * 440);
}

TEST_CASE("the rate can be lowered as far as the shipped model was fitted") {
  AnyRecogniser gallery = train(photos(0, 2, 0, 2));
  const double before = gallery.thresholds()[lm::Condition::clear];
  CHECK(gallery.thresholds("synthetic-0")[lm::Condition::clear] < before);
  gallery.set_false_accept(0.001);
  CHECK(gallery.thresholds()[lm::Condition::clear] > before);
  CHECK_FAILS(InputError, "strangers beside them", gallery.set_false_accept(0.0001));
  const lm::Faces alone = photos(0, 1, 0, 1);
  CHECK(lm::train_method("default", alone, {}, {.calibrate = false}).identify(alone.samples[0]).verdict ==
        Verdict::uncalibrated);
}

TEST_CASE("what is no face, or too small a one, is never named") {
  AnyRecogniser gallery(lm::empty_gallery(std::nullopt));
  lm::Random random(0);
  const auto stripes = [&](lm::Size size) {
    const lm::Matrix<float> tones = 0.5F + 0.2F * random.normal(1, 5).array();
    return lm::to_image(lm::Resize{size.width, size.height}.filter<float>(tones));
  };
  gallery.enrol("Ada", lm::testing::draw_face(0, 0));
  gallery.enrol("wall", stripes({92, 112}));
  for (const lm::Size size : {lm::Size{1, 1}, {3, 200}, {15, 15}, {16, 300}, {92, 112}, {700, 20}})
    CHECK_FALSE(gallery.identify(stripes(size)).person);
  CHECK(gallery.identify(lm::testing::draw_face(0, 1, {12, 12})).verdict == Verdict::too_small);
  CHECK(gallery.identify(lm::testing::draw_face(0, 1)).person == "Ada");

  lm::Faces some = photos(0, 1, 0, 2);
  some.samples[1] =
      lm::to_image(lm::resampled(lm::to_grey(some.samples[1]), lm::Framing::loose().size_at(24)));
  CHECK(train(some).people().front().templates() == 1);
  CHECK_FAILS(InputError, "at least 28 pixels", AnyRecogniser(lm::empty_gallery()).enrol(some));
}

TEST_CASE("every gallery of photos takes both the loose framing and the close one") {
  const lm::Image photo = lm::testing::draw_face(3, 9);
  for (const char* method : {"default", "lbph"}) {
    AnyRecogniser gallery = lm::train_method(method, photos(0, 20, 0, 3));
    CHECK((gallery.quality().framing == lm::Framing::loose()) == (method == lm::Standard::name));
    for (const lm::Framing& framing : {lm::Framing{}, lm::Framing::loose()})
      CHECK(gallery.identify(lm::portrait(photo, framing)).person == "synthetic-3");
    gallery.enrol("Ada", lm::portrait(lm::testing::draw_face(70, 0)));
    CHECK(lm::identify_faces(gallery, lm::testing::draw_face(70, 1)).at(0).identity.candidates[0].person ==
          "Ada");
  }
}

TEST_CASE("portraits give the same gallery as plain faces with their framing, and report progress") {
  const lm::Portraits portraits = lm::portraits(lm::testing::DrawnFaces{.people = 3, .photos = 2}.draw());
  bool heard = false;
  const auto gallery =
      lm::train(lm::Standard{}, portraits,
                {.progress = [&](const lm::Progress& now) { heard = now.step == "embedding"; }});
  CHECK(heard);
  CHECK((lm::to_bytes(gallery) ==
         lm::to_bytes(lm::train(lm::Standard{}, static_cast<const lm::Faces&>(portraits)))));
  CHECK((gallery.identify(gallery.encode(portraits.samples)) == gallery.identify(portraits.samples)));
}

TEST_SUITE_END();

}  // namespace default_test
