#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

#include <lineament/detect/given.hpp>
#include <lineament/face/nodal.hpp>
#include <lineament/face/portraits.hpp>
#include <lineament/face/tracker.hpp>
#include <lineament/features/gradients.hpp>
#include <lineament/features/joined.hpp>
#include <lineament/recipes/any_recogniser.hpp>
#include <lineament/testing/drawn_scenes.hpp>

#include "support/checks.hpp"

namespace photos_test {

using lm::Index;
using lm::testing::DrawnScene;
using lm::testing::Figure;

TEST_SUITE_BEGIN("photos");

namespace {

const lm::AnyRecogniser& staff() {
  static const auto gallery =
      lm::train_method("default", lm::portraits(lm::testing::DrawnFaces{.photos = 4}.draw()));
  return gallery;
}

lm::Image frame_of(std::vector<Figure> figures) { return DrawnScene{{320, 200}, std::move(figures)}.draw(); }

/// One face that stays as it is, with this verdict.
std::vector<lm::SeenFace> seen_as(const char* best, bool match) {
  lm::Identification identity{{}, lm::Verdict::stranger, {{best, match ? 0.9 : 0.5}, {"last", 0}}};
  if (match) identity = {best, lm::Verdict::match, identity.candidates};
  return {{{{0, 0, 50, 50}}, lm::testing::draw_face(0, 0), identity}};
}

}  // namespace

TEST_CASE("a face is aligned alike at any tilt, size and exposure") {
  const auto aligned = [](const Figure& figure, float gain) {
    return lm::to_grey(
        lm::align(lm::to_image<float>(gain * lm::to_grey(frame_of({figure}))), figure.points()));
  };
  const lm::Plane<float> plain = aligned({0, {160, 100}, 160}, 1);
  CHECK(lm::Size{plain.cols(), plain.rows()} == lm::Framing{}.size);
  const lm::Plane<float> changed = aligned({0, {100, 105}, 170, 0.3}, 0.5F);
  CHECK(relative_error(wide(changed.middleRows(25, 60)), wide(plain.middleRows(25, 60))) <
        0.06);  // within the head
  CHECK(aligned({0, {160, 100}, 40}, 1).cols() < 32);
  CHECK_FAILS(InputError, "5, 68 or 77", lm::align(frame_of({}), lm::Shape(3)));
  CHECK_FAILS(InputError, "a pixel apart", lm::align(frame_of({}), lm::Shape(5)));
}

TEST_CASE("68 points are learned from drawn faces, and give every measure") {
  std::vector<lm::MarkedFace> faces;
  for (Index person = 0; person < 200; ++person) {
    const lm::Shape points = lm::testing::draw_points(person, 0);
    faces.push_back({lm::testing::draw_face(person, 0), box_of(lm::Anatomy::of(points).pose()), points});
  }
  const auto locator = lm::LandmarkCascade{lm::Ridge{0.1}}.fit(faces);
  lm::Matrix<double> errors = lm::Matrix<double>::Zero(4, 2);  // of the locator, and of the mean face
  for (Index person = 500; person < 520; ++person) {
    const lm::Shape truth = lm::testing::draw_points(person, 0);
    const lm::Box box = box_of(lm::Anatomy::of(truth).pose());
    const auto listed = [](const lm::Shape& points) {
      const lm::Measures all = measure(points);
      return Eigen::Array4d(all.eyes_to_nose, all.nose_width.value(), all.cheek_width.value(),
                            all.jaw_length.value());
    };
    errors.col(0).array() +=
        (listed(locator.locate(lm::testing::draw_face(person, 0), box)) - listed(truth)).abs();
    errors.col(1).array() += (listed(pose_of(box)(locator.mean())) - listed(truth)).abs();
  }
  for (Index i = 0; i < 4; ++i) CHECK(errors(i, 0) < 0.7 * errors(i, 1));
  CHECK(lm::NodalMeasures{locator}.describe(lm::to_grey(faces[0].image)).size() == 7);

  faces[1].points.pop_back();
  CHECK_FAILS(InputError, "68 finite points", lm::LandmarkCascade<>{}.fit(faces));
}

TEST_CASE("nodal measures join a template, and tell people apart") {
  const lm::Joined joined{lm::GradientHistograms{}, lm::NodalMeasures<>{}};
  const auto loaded = lm::load<std::remove_const_t<decltype(joined)>>(lm::to_bytes(joined));
  const auto nodal = [&](Index person, Index photo) {
    return loaded.describe(lm::to_grey(lm::testing::draw_face(person, photo))).tail(4).eval();
  };
  float within = 0;
  float between = 0;
  for (Index person = 0; person < 20; ++person) {
    within += (nodal(person, 0) - nodal(person, 1)).norm();
    between += (nodal(person, 0) - nodal(person + 1, 1)).norm();
  }
  CHECK(within < 0.5F * between);
  CHECK_FALSE(measure(lm::five_point_landmarks().mean()).jaw_length);
}

TEST_CASE("faces in a photo are named, small ones and given boxes too") {
  const Figure small{7, {260, 60}, 40, 0, 9};
  const lm::Image photo = frame_of({{3, {70, 100}, 100, 0.3, 9}, {900, {175, 110}, 90}, small});
  auto faces = lm::identify_faces(lm::load<lm::AnyRecogniser>(lm::to_bytes(staff())), photo);
  std::ranges::sort(faces, {}, [](const lm::SeenFace& face) { return face.place.box.x; });
  REQUIRE(faces.size() == 3);
  CHECK(faces[0].identity.person == "synthetic-3");
  CHECK_FALSE(faces[1].identity.person);
  CHECK(faces[2].aligned.size().width < 50);
  CHECK(faces[2].identity.candidates[0].person == "synthetic-7");

  const auto boxed = lm::identify_faces(staff(), photo, lm::Boxes{{small.box(), {5, 150, 8, 8}}});
  CHECK(boxed.at(0).identity.candidates[0].person == "synthetic-7");
  CHECK(boxed.at(1).aligned.size() == lm::Size{8, 8});
  CHECK_FAILS(InputError, "meets the 320x200 image",
              lm::identify_faces(staff(), photo, lm::Boxes{{{400, 0, 30, 30}}}));
}

TEST_CASE("photos and crops are not mixed up") {
  const lm::Image photo = frame_of({{3, {70, 100}}});
  const lm::Faces crops = lm::testing::DrawnFaces{.people = 2, .photos = 2}.draw();
  CHECK_FAILS(InputError, "trained on crops", lm::identify_faces(lm::train_method("lbph", crops), photo));
  CHECK_FAILS(InputError, "identify_faces", staff().identify(photo));
  CHECK_FAILS(InputError, "portrait", lm::AnyRecogniser(staff()).enrol("Ada", photo));
  CHECK_FAILS(InputError, "framed as the people", lm::train_method("lbph", lm::portraits(crops), crops));
}

TEST_CASE("without the search of group photos, training takes only a dominant face") {
  lm::Faces photos{{frame_of({{1, {80, 100}, 140}, {2, {250, 100}, 60}}),
                    frame_of({{1, {80, 100}}, {2, {250, 100}}}), frame_of({})},
                   {"A", "A", "A"}};
  std::string notes;
  const lm::Faces kept = lm::portraits(
      photos, {.notify = [&](const std::string& note) { notes += note; }, .group_photos = false});
  CHECK(kept.samples == std::vector{lm::portrait(photos.samples[0])});
  CHECK(notes == Mention{"photo 2: it shows 2 faces"});
  CHECK(notes == Mention{"photo 3: no face"});
  photos.people[2] = "B";
  CHECK_FAILS(NoPortrait, "\"B\" has no usable photo", lm::portraits(photos));
}

TEST_CASE("a track follows its face through a gap, and does not pass its name to a stranger") {
  lm::Tracker tracker;
  for (int frame = 0; frame < 16; ++frame) {
    const Figure walker{frame < 12 ? 3 : 900, {60.0 + 11 * frame, 100}, 90, 0.01 * frame, 9};
    const auto faces = tracker.update(
        lm::identify_faces(staff(), frame == 5 || frame == 6 ? frame_of({}) : frame_of({walker})));
    INFO(frame);
    REQUIRE(faces.size() == (frame == 5 || frame == 6 ? 0 : 1));
    if (faces.empty()) continue;
    CHECK(faces[0].track == (frame < 12 ? 0 : 1));
    CHECK(faces[0].identity.person.value_or("") == (frame > 0 && frame < 12 ? "synthetic-3" : ""));
  }
}

TEST_CASE("a name outlasts bad frames, and a lucky frame gives none") {
  lm::Tracker known;
  for (int frame = 0; frame < 4; ++frame) known.update(seen_as("Ada", true));
  CHECK(known.update(seen_as("Ada", false))[0].identity.person == "Ada");
  CHECK(known.update(seen_as("Ada", false))[0].identity.candidates[0].score == doctest::Approx(4.6 / 6));
  for (int frame = 0; frame < 7; ++frame) known.update(seen_as("Ada", false));
  CHECK_FALSE(known.update(seen_as("Ada", false))[0].identity.person);

  CHECK_FALSE(known.update(seen_as("Ada", true))[0].identity.person);  // nor does it revive one

  lm::Tracker stranger;
  for (int frame = 0; frame < 40; ++frame)
    CHECK_FALSE(stranger.update(seen_as("Ada", frame % 4 == 0))[0].identity.person);
  for (int frame = 0; frame < 6; ++frame) stranger.update({});
  CHECK(stranger.update(seen_as("Ada", true))[0].track == 1);
}

#if defined(__GLIBC__) && !defined(LINEAMENT_SANITIZED)  // sanitizers have allocators of their own
TEST_CASE("memory stays flat over thousands of frames") {
  lm::Tracker tracker;
  const auto watch = [&](int frames) {
    for (int i = 0; i < frames; ++i) {
      static const std::array seen{lm::identify_faces(staff(), frame_of({{1, {80, 100}, 90, 0, 9}})),
                                   lm::identify_faces(staff(), frame_of({{2, {240, 100}, 90, 0, 9}}))};
      static const lm::Image small = DrawnScene{{48, 48}, {{1, {24, 24}, 40, 0, 9}}}.draw();
      if (i % 20 == 0) lm::identify_faces(staff(), small);
      tracker.update(lm::detail::at(seen, i / 10 % 2));  // each time a new track
    }
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  const std::size_t warm = watch(200);
  CHECK(watch(3000) <= warm + 20'000);
}
#endif

TEST_SUITE_END();

}  // namespace photos_test
