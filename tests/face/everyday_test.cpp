// Embedding, comparing, grouping, auditing and watching.
#include <set>

#include <lineament/face/audit.hpp>
#include <lineament/face/compare.hpp>
#include <lineament/face/group.hpp>
#include <lineament/face/portraits.hpp>
#include <lineament/face/tracker.hpp>
#include <lineament/recipes/any_recogniser.hpp>
#include <lineament/testing/drawn_scenes.hpp>

#include "support/checks.hpp"
#include "support/face_vectors.hpp"

namespace everyday_test {

using lm::Index;
using lm::testing::draw_face;
using Kind = lm::TrackEvent::Kind;

TEST_SUITE_BEGIN("everyday");

namespace {

lm::Image frame_of(std::vector<lm::testing::Figure> figures) {
  return lm::testing::DrawnScene{{320, 200}, std::move(figures)}.draw();
}

/// Trains on the photos, and gives all that was said.
std::string notes_on(const lm::Faces& photos, Index kept) {
  std::string notes;
  const auto gallery = lm::train(lm::Standard{}, lm::portraits(photos),
                                 {.notify = [&](const std::string& note) { notes += note + '\n'; }});
  Index templates = 0;
  for (const lm::Person& person : gallery.people()) templates += person.templates();
  CHECK(templates == kept);
  return notes;
}

}  // namespace

TEST_CASE("a gallery takes vectors as it takes photos, and gives them back") {
  auto of_photos = lm::empty_gallery();
  auto of_vectors = of_photos;
  const std::vector vectors{lm::embed(draw_face(1, 0)), lm::embed(draw_face(1, 1))};
  of_photos.enrol("Ada", std::vector{lm::portrait(draw_face(1, 0)), lm::portrait(draw_face(1, 1))});
  of_vectors.enrol("Ada", vectors);
  CHECK((lm::vectors_of(of_photos, "Ada") == vectors));
  CHECK((lm::vectors_of(of_vectors, "Ada") == vectors));
  for (const Index person : {1, 2}) {
    const auto kept = lm::load<lm::FaceVector>(lm::to_bytes(lm::embed(draw_face(person, 5))));
    CHECK((of_vectors.identify(kept) == of_photos.identify(lm::portrait(draw_face(person, 5)))));
    CHECK(static_cast<bool>(of_vectors.verify("Ada", kept)) == (person == 1));
  }
  CHECK(of_photos.enrol("Ada", vectors[1]).duplicates.size() == 1);
  const lm::Portraits trained_on =
      lm::portraits(lm::Faces{{draw_face(1, 0), draw_face(1, 1)}, {"Ada", "Ada"}});
  CHECK(lm::train(lm::Standard{}, trained_on).find("Ada", vectors[1]) == 1);

  const auto changed = [&](auto change) {
    lm::FaceVector vector = vectors[0];
    change(vector);
    return of_vectors.enrol("Bo", vector);
  };
  CHECK_FAILS(InputError, "embed the photo again", changed([](auto& vector) { vector.version = "other"; }));
  CHECK_FAILS(InputError, "128 values of appearance",
              changed([](auto& vector) { vector.appearance.clear(); }));
  CHECK_FAILS(InputError, "finite", changed([](auto& vector) { vector.identity[3] = std::nanf(""); }));
  CHECK_FAILS(InputError, "not that of a face", changed([](auto& vector) { vector.novelty = 9; }));
  const auto other = lm::train_method<std::vector<lm::Image>>(
      "lbph", lm::testing::DrawnFaces{.people = 2, .photos = 1}.draw());
  CHECK_FAILS(InputError, "expected images", other.identify(vectors[0]));
  CHECK_FAILS(InputError, "no face vectors", lm::vectors_of(other, "synthetic-0"));
}

TEST_CASE("a face that cannot be judged gets no vector") {
  CHECK(lm::embed_faces(frame_of({{1, {80, 100}, 90}, {2, {240, 100}, 90}})).size() == 2);
  CHECK_FAILS(NoPortrait, "no face", lm::embed(frame_of({})));
  const lm::EmbeddedFace tiny = lm::embed_crop(draw_face(1, 0, {10, 10}));
  CHECK((tiny.fault == lm::Verdict::too_small && !tiny.vector));
}

TEST_CASE("compare decides as verify does in a gallery of one photo") {
  const lm::FaceVector first = lm::embed(draw_face(0, 0));
  auto gallery = lm::empty_gallery();
  gallery.enrol("Ada", first);
  std::multiset<lm::Sameness> of_others;
  for (Index i = 1; i < 60; ++i) {
    const lm::FaceVector other = lm::embed(i < 10 ? draw_face(0, i) : draw_face(i, 0));
    const lm::Comparison result = lm::compare(first, other);
    CHECK(static_cast<bool>(result) == static_cast<bool>(gallery.verify("Ada", other)));
    CHECK(result.score == lm::compare(other, first).score);
    if (i < 10) CHECK(result.answer != lm::Sameness::different);
    if (i >= 10) of_others.insert(result.answer);
  }
  CHECK(of_others.count(lm::Sameness::same) == 0);
  CHECK(of_others.count(lm::Sameness::different) > 10);
  CHECK(lm::compare(draw_face(5, 0), draw_face(5, 1)));
  CHECK_FAILS(InputError, "from 0.001", lm::compare(first, first, 1e-6));
}

TEST_CASE("grouping is right for one person as for a thousand") {
  for (const SimulatedFaces faces :
       {SimulatedFaces{1, 200}, {2, 50}, {1000, 4}, {1, 200, 0.75F}, {2, 50, 0.75F}, {40, 5, 0.75F}}) {
    CAPTURE(faces.people);
    CHECK(faces.f_measure(lm::group(faces.draw())) > 0.97);
  }
  const auto strangers = lm::group(SimulatedFaces{300, 1}.draw());
  CHECK(std::ranges::count(strangers, std::optional<Index>()) >= 296);
  CHECK(lm::group({}).empty());
  CHECK((lm::group(SimulatedFaces{1, 1}.draw(), {.least_faces = 1}) == std::vector<std::optional<Index>>{0}));
}

TEST_CASE("training leaves out strays and duplicates, and tells of second names") {
  lm::Faces photos = lm::testing::DrawnFaces{.people = 6, .photos = 4}.draw();
  const auto add = [&](const char* person, lm::Image photo, const char* source) {
    photos.sources.resize(photos.samples.size());
    photos.samples.push_back(std::move(photo));
    photos.people.emplace_back(person);
    photos.sources.emplace_back(source);
  };
  CHECK_FALSE(notes_on(photos, 24) == Mention{"seem"});

  add("synthetic-0", draw_face(90, 0), "bystander");
  add("synthetic-0", draw_face(90, 1), "bystander again");
  add("synthetic-1", draw_face(1, 0), "copy");
  add("Pair", draw_face(91, 0), "own");
  add("Pair", draw_face(2, 7), "misfiled");
  for (const Index photo : {7, 8}) add("Alias", draw_face(3, photo), "alias");
  for (const Index photo : {0, 1, 2, 3, 4, 5}) add("Two", draw_face(92 + photo % 2, photo), "half");
  add("Far", draw_face(95, 0, {40, 48}), "far");
  const std::string notes = notes_on(photos, 24 + 1 + 2 + 6 + 1);
  for (const char* expected :
       {"left out bystander: it is unlike", "left out bystander again", "left out copy: it is a duplicate",
        "left out misfiled: it seems to show \"synthetic-2\"",
        "\"synthetic-3\" and \"Alias\" seem to be one person", "\"Two\" seem to show two people",
        "\"Far\" is unlikely ever to be named"})
    CHECK(notes == Mention{expected});

  CHECK(lm::audited(lm::portraits(photos)).samples.size() == photos.samples.size() - 4);
  CHECK(lm::audited(lm::portraits(photos), {.audit = false}).samples.size() == photos.samples.size() - 1);
}

TEST_CASE("a group photo gives the face that matches the person's other photos") {
  const lm::Image pair = frame_of({{1, {80, 100}, 90, 0, 9}, {2, {240, 100}, 90, 0, 9}});
  const lm::Faces photos{{draw_face(2, 0), pair, draw_face(3, 0), pair}, {"Ada", "Ada", "Bo", "Bo"}};
  const lm::Faces found = lm::portraits(photos);
  REQUIRE((found.people == std::vector<std::string>{"Ada", "Ada", "Bo"}));
  CHECK(lm::compare(found.samples[1], draw_face(2, 5)));
  CHECK(lm::portraits(photos, {.group_photos = false}).people.size() == 2);
}

TEST_CASE("a visit arrives, is named and leaves, and a glimpse is no visit") {
  auto staff = lm::empty_gallery();
  staff.enrol("Ada", lm::portrait(draw_face(3, 0)));
  lm::Tracker tracker;
  std::vector<std::tuple<Kind, Index, Index, std::string>> log;
  const auto record = [&](const std::vector<lm::TrackEvent>& events) {
    for (const lm::TrackEvent& event : events)
      log.emplace_back(event.kind, event.track, event.seen.frame, event.person.value_or(""));
  };
  for (int frame = 0; frame < 30; ++frame) {
    std::vector<lm::testing::Figure> figures;
    if (frame < 2) figures.push_back({3, {250, 100}, 90, 0, 8});
    // Ada is hidden for two frames, and later a stranger takes her place.
    if (frame >= 10 && frame != 14 && frame != 15)
      figures.push_back({frame < 20 ? 3 : 900, {5.0 * frame + 20, 100}, 90, 0.01 * frame, 9});
    record(tracker.watch(staff, frame_of(figures), frame / 25.0));
    CHECK(tracker.faces().size() == figures.size());
  }
  record(tracker.finish());
  CHECK((log == decltype(log){{Kind::arrived, 1, 10, ""},
                              {Kind::named, 1, 12, "Ada"},
                              {Kind::arrived, 2, 20, ""},
                              {Kind::left, 1, 19, "Ada"},
                              {Kind::left, 2, 29, ""}}));
}

TEST_CASE("a long stay gives a stranger no further chances, and a poor start does not bar a name") {
  const SimulatedFaces faces{2, 1, 1};
  auto staff = lm::empty_gallery();
  staff.enrol("Ada", faces.draw()[0]);
  const double threshold = staff.thresholds()[0];
  const auto ask = [&](const lm::EmbeddingTemplate& pooled, Index tries) {
    return staff.identify(lm::FaceBatch({lm::EncodedSample{pooled}}), {.tries = tries}).front();
  };
  const auto is_named = [&](lm::detail::PooledFrames& track, double score, int frames) {
    lm::FaceVector frame = faces.draw()[1];
    const std::vector<float> ada = faces.draw()[0].identity;
    for (std::size_t i = 0; i < ada.size(); ++i)
      frame.identity[i] = static_cast<float>(score * double{ada[i]} +
                                             std::sqrt(1 - score * score) * double{frame.identity[i]});
    for (; frames > 0; --frames) {
      track.add(frame.code(), 10);
      if (track.name(ask, 10)) return true;
    }
    return false;
  };
  const double offset = lm::similarity(faces.draw()[0], faces.draw()[1]);
  lm::detail::PooledFrames track;
  CHECK_FALSE(is_named(track, 0, 200));
  CHECK_FALSE(is_named(track, threshold - offset + 0.05, 30));  // each of these frames would be named alone
  CHECK(is_named(track, 0.85, 10));
}

TEST_SUITE_END();

}  // namespace everyday_test
