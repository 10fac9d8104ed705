#include <atomic>

#include <lineament/execution/threads.hpp>
#include <lineament/recipes/fisherfaces.hpp>
#include <lineament/recipes/lbph.hpp>

#include "support/checks.hpp"
#include "support/faces.hpp"

namespace gallery_test {

using lm::Index;
using lm::Verdict;

TEST_SUITE_BEGIN("gallery");

namespace {

const lm::Recogniser<lm::Fisherfaces>& trained() {
  static const auto gallery = lm::train(lm::Fisherfaces{}, faces::staff());
  return gallery;
}

lm::Image photo(Index person, Index number = 10) {
  return lm::testing::draw_face(person, number, faces::size);
}
std::vector<lm::Image> photos_of(Index person) {
  return faces::draw({.people = 1, .first_person = person}).samples;
}
lm::Image blank() { return lm::to_image<float>(lm::Plane<float>::Zero(56, 46)); }

bool holds(const lm::Bytes& bytes, std::string_view text) {
  return std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()).find(text) !=
         std::string_view::npos;
}

/// Does the integer products with plain loops, as a device would.
struct PlainDevice : lm::Serial {
  std::atomic<int>* jobs;

  void multiply(const lm::IntegerProduct& job) const {
    ++*jobs;
    const lm::IntegerRows& rows = job.weights;
    std::vector<std::int8_t> codes(lm::detail::to_size(rows.depth));
    for (Index i = 0; i < std::ssize(job.sums); ++i) {
      const Index row = i % rows.count;
      rows.copy(row, 0, rows.depth, codes.data());
      const auto input = job.inputs.subspan(lm::detail::to_size(i / rows.count * rows.depth));
      job.sums[lm::detail::to_size(i)] =
          std::inner_product(codes.begin(), codes.end(), input.begin(), rows.bias(row));
    }
  }
};

}  // namespace

TEST_CASE("a probe gets a name and ranked candidates; a stranger gets the candidates only") {
  const lm::Identification known = trained().identify(photo(3), lm::Top{7});
  CHECK(known.person == "synthetic-3");
  CHECK(known.candidates.size() == 7);
  CHECK(std::ranges::is_sorted(known.candidates, std::greater{}, &lm::Candidate::score));

  const lm::Identification unknown = trained().identify(photo(500), lm::Top{99});
  CHECK(!unknown.person);
  CHECK(unknown.verdict == Verdict::stranger);
  CHECK(unknown.candidates.size() == 20);
  CHECK_FAILS(InputError, "at least 1 candidate", trained().identify(photo(3), lm::Top{0}));
}

TEST_CASE("verify accepts the person alone, at a lower threshold than identify") {
  CHECK(trained().verify("synthetic-3", photo(3)));
  CHECK(!trained().verify("synthetic-4", photo(3)));
  CHECK(trained().thresholds("synthetic-3")[lm::Condition::clear] <
        trained().thresholds()[lm::Condition::clear]);
  CHECK_FAILS(InputError, "nobody called \"Ada\"", trained().verify("Ada", photo(3)));
}

TEST_CASE("answers are the same singly, in a batch, on threads and on a device") {
  const auto& probes = faces::probes().samples;
  const std::vector<lm::Identification> batch = trained().identify(probes);
  lm::ThreadPool pool(3);
  std::vector<lm::Identification> singly(probes.size());
  pool.for_each(std::ssize(probes),
                [&](Index i) { lm::detail::at(singly, i) = trained().identify(lm::detail::at(probes, i)); });
  CHECK((singly == batch));
  CHECK((trained().identify(probes, lm::Threads(pool)) == batch));

  std::atomic<int> jobs = 0;
  CHECK((trained().identify(probes, PlainDevice{{}, &jobs}) == batch));
  CHECK(jobs > 0);
  CHECK(trained().identify(std::vector<lm::Image>{}).empty());
}

TEST_CASE("somebody enrolled from a steady camera must be matched closely, even where the threshold is low") {
  using lm::detail::ImpostorDistribution;
  const ImpostorDistribution lax(lm::Vector<double>::LinSpaced(ImpostorDistribution::levels, 0, 0.1), 1);
  const lm::Calibration calibration({.people = 20}, 0.01, {{1}, {{0, lm::detail::Against::all, lax}}});
  lm::Recogniser<lm::Fisherfaces> gallery(trained().model(), lm::detail::Roster(trained().people()),
                                          calibration, {});
  gallery.enrol("Ada", faces::draw({.people = 1, .first_person = 600}).samples);
  gallery = lm::load<decltype(gallery)>(lm::to_bytes(gallery));

  const std::vector<lm::Image>& strangers = faces::strangers().samples;
  CHECK((gallery.score(strangers).row(20).cast<double>().array() > gallery.thresholds()[lm::Condition::clear])
            .count() > 50);
  CHECK(std::ranges::count(gallery.identify(strangers), std::optional<std::string>("Ada"),
                           &lm::Identification::person) <= 4);
  CHECK(std::ranges::count(gallery.verify("Ada", strangers), Verdict::match, &lm::Verification::verdict) <=
        4);
  CHECK(gallery.identify(photo(600)).person == "Ada");
}

TEST_CASE("a control image scores as its image does") {
  const std::array controls{lm::control_image_of(lm::thumbnail_of(photo(0)), {92, 112})};
  const lm::Plane<float> large = lm::Resize{}.filter(controls[0].tones);
  const lm::ImageView image(large.data(), {64, 64}, lm::PixelFormat::grey_float);
  const auto check = [&](const auto& model) {
    const lm::Matrix<float> plain = model.score(lm::ImageBatch(image), {});
    CHECK((model.score_controls(controls, {}) - plain).norm() <= 0.03F * plain.norm());
  };
  check(trained().model().store());  // whose stages are affine
  check(lm::train(lm::Lbph{}, faces::staff(), {.calibrate = false}).model().store());
}

TEST_CASE("noise and blank images are never named, and NaN is an error") {
  auto lax = trained();
  lax.set_false_accept(0.5);
  lm::Random random(0);
  for (int i = 0; i < 50; ++i) {
    CHECK(!lax.identify(lm::to_image<float>(0.5F + 0.3F * random.normal(56, 46).array())).person);
  }
  CHECK(lax.identify(blank()).verdict == Verdict::featureless);

  lm::Plane<float> damaged = lm::to_grey(photo(3));
  damaged(5, 5) = std::numeric_limits<float>::quiet_NaN();
  CHECK_FAILS(InputError, "finite",
              lax.identify(lm::ImageView(damaged.data(), faces::size, lm::PixelFormat::grey_float)));
}

TEST_CASE("enrolment adds a person with no refit, and raises the threshold") {
  auto gallery = trained();
  const lm::Enrolment report = gallery.enrol("Zoë 李", photos_of(40));
  CHECK(report.new_person);
  CHECK(report.lookalikes.empty());
  CHECK(gallery.identify(photo(40)).candidates[0].person == "Zoë 李");
  CHECK(gallery.verify("synthetic-3", photo(3)).score == trained().verify("synthetic-3", photo(3)).score);
  CHECK(gallery.thresholds()[lm::Condition::clear] > trained().thresholds()[lm::Condition::clear]);

  CHECK(!gallery.enrol("Zoë 李", photo(40)).new_person);
  CHECK(gallery.people().back().templates() == 6);
}

TEST_CASE("one face under two names is reported, and then names neither") {
  auto gallery = trained();
  const lm::Enrolment report = gallery.enrol("twin", photo(3, 0));
  REQUIRE(report.lookalikes.size() == 1);
  CHECK(report.lookalikes[0].other.person == "synthetic-3");
  CHECK(gallery.identify(photo(3, 0)).verdict == Verdict::ambiguous);
}

TEST_CASE("an enrolment that fails changes nothing") {
  auto gallery = trained();
  CHECK_FAILS(InputError, "sample 2 of \"Ada\"", gallery.enrol("Ada", std::vector{photo(40), blank()}));
  CHECK_FAILS(InputError, "got none", gallery.enrol("Ada", std::vector<lm::Image>{}));
  CHECK_FAILS(InputError, "at least 32 pixels", gallery.enrol("Ada", lm::testing::draw_face(40, 0, {8, 8})));
  for (const char* name : {"", " Ada", "A\nda", "\xff"})
    CHECK_FAILS(InputError, "expected a name", gallery.enrol(name, photo(40)));
  CHECK((lm::to_bytes(gallery) == lm::to_bytes(trained())));
}

TEST_CASE("a model trained on small photos enrols photos of that size") {
  auto gallery = lm::train(lm::Fisherfaces{}, lm::testing::DrawnFaces{.people = 15, .size = {20, 24}}.draw());
  gallery = lm::load<decltype(gallery)>(lm::to_bytes(gallery));
  CHECK(gallery.enrol("Ada", lm::testing::draw_face(40, 0, {18, 22})).new_person);
  CHECK_FAILS(InputError, "at least 15 pixels", gallery.enrol("Ada", lm::testing::draw_face(40, 1, {8, 8})));
}

TEST_CASE("forgetting leaves no trace but the fit, and says so") {
  auto gallery = trained();
  gallery.enrol("Ada", photos_of(40));
  CHECK(!gallery.forget("Ada").shaped_the_fit);
  CHECK((lm::to_bytes(gallery) == lm::to_bytes(trained())));

  const lm::Erasure report = gallery.forget("synthetic-3");
  CHECK(report.templates == 4);
  CHECK(report.shaped_the_fit);
  CHECK(holds(lm::to_bytes(trained()), "synthetic-3"));
  CHECK(!holds(lm::to_bytes(gallery), "synthetic-3"));
  CHECK(!gallery.identify(photo(3)).person);
  CHECK(gallery.identify(photo(4)).person == "synthetic-4");

  while (!gallery.people().empty()) gallery.forget(gallery.people().front().name);
  gallery = lm::load<decltype(gallery)>(lm::to_bytes(gallery));
  CHECK(gallery.identify(photo(4)).verdict == Verdict::empty_gallery);
  gallery.enrol("Ada", photos_of(4));
  CHECK(gallery.identify(photo(4)).candidates[0].person == "Ada");
}

TEST_CASE("with too few people nobody is named, until strangers are given") {
  const lm::Faces few = faces::draw({.people = 3, .photos = 4});
  const auto alone = lm::train(lm::Fisherfaces{}, few);
  const lm::Identification result = alone.identify(photo(1));
  CHECK(result.verdict == Verdict::uncalibrated);
  CHECK(result.candidates[0].person == "synthetic-1");
  CHECK(!alone.verify("synthetic-1", photo(1)));
  CHECK(alone.calibration().advice() == Mention{"15 people to train on, or 34 strangers"});

  const auto helped =
      lm::train(lm::Fisherfaces{}, few, faces::draw({.people = 40, .photos = 2, .first_person = 100}));
  CHECK(helped.people().size() == 3);
  CHECK(helped.identify(photo(1)).person == "synthetic-1");
  CHECK(faces::tally(helped, faces::strangers()).misnamed <= 0.02);
  CHECK_FAILS(InputError, "both a person to enrol and a stranger",
              lm::train(lm::Fisherfaces{}, few, faces::staff()));
}

TEST_CASE("a rate that the data cannot vouch for is an error that says what it needs") {
  CHECK_FAILS(InputError, "or 500 strangers",
              lm::train(lm::Fisherfaces{}, faces::staff(), {.false_accept = 1e-4}));
  auto gallery = trained();
  CHECK_FAILS(InputError, "from 1e-9 to 0.5", gallery.set_false_accept(0));
  CHECK_FAILS(InputError, "or 500 strangers", gallery.set_false_accept(1e-4));
  CHECK((gallery.thresholds() == trained().thresholds()));
  gallery.set_false_accept(0.1);
  CHECK(gallery.thresholds()[lm::Condition::clear] < trained().thresholds()[lm::Condition::clear]);

  const auto loaded = lm::load<decltype(gallery)>(lm::to_bytes(gallery));
  CHECK(loaded.calibration().false_accept() == 0.1);
  CHECK((loaded.thresholds() == gallery.thresholds()));
}

TEST_CASE("a model file takes at most 4 bytes a coefficient") {
  const auto directions = lm::detail::to_size(trained().model().dimension());
  const std::size_t coefficients = (directions + 1) * 64 * 64 + directions * faces::staff().samples.size();
  CHECK(lm::to_bytes(trained()).size() <= 4 * coefficients);
}

TEST_CASE("training leaves out blank photos and those under two names, and says so") {
  lm::Faces untidy = faces::staff();
  untidy.samples.insert(untidy.samples.end(), {blank(), photo(5), photo(5)});
  untidy.people.insert(untidy.people.end(), {"synthetic-0", "synthetic-5", "synthetic-6"});
  std::vector<std::string> notes;
  const auto gallery = lm::train(lm::Fisherfaces{}, untidy,
                                 {.notify = [&](const std::string& note) { notes.push_back(note); }});
  CHECK((lm::to_bytes(gallery) == lm::to_bytes(trained())));
  REQUIRE(notes.size() == 3);
  CHECK(notes[0] == "left out sample 81 (synthetic-0): it is one flat tone");

  untidy.people[80] = "Ada";
  CHECK_FAILS(InputError, "\"Ada\" has no usable sample", lm::train(lm::Fisherfaces{}, untidy));
}

TEST_CASE("training reports its progress, and can be stopped") {
  const lm::StopSource source;
  Index rounds = 0;
  const auto watch = [&](const lm::Progress& progress) {
    if (progress.step == "calibrating" && ++rounds == 3) source.request_stop();
  };
  CHECK_THROWS_AS(
      lm::train(lm::Fisherfaces{}, faces::staff(), {.progress = watch, .stop = source.get_token()}),
      lm::Cancelled);
  CHECK(rounds == 3);
}

TEST_CASE("a name is the same however it is spaced, and one that is nearly another is refused") {
  auto gallery = trained();
  gallery.enrol("Ada L", photo(40));
  CHECK_FAILS(InputError, "differ only in case, spacing", gallery.enrol("ada\xC2\xA0 L", photo(41)));
  gallery.enrol("Zoë Č", photo(42));
  CHECK_FAILS(InputError, "a full stop", gallery.enrol("Ada L.", photo(40)));
  CHECK(!gallery.enrol("Zoë\u00A0Č", photo(42, 11)).new_person);
  CHECK(gallery.enrol("Zoé Č", photo(43)).new_person);
  CHECK(gallery.forget("Ｚoë  Č").templates == 2);
  lm::Faces slipped = faces::staff();
  slipped.people[1] = "synthetic-\uFF10";
  CHECK((lm::to_bytes(lm::train(lm::Fisherfaces{}, slipped)) == lm::to_bytes(trained())));
  slipped = faces::staff();
  slipped.people[0] = "Synthetic-0";
  CHECK_FAILS(InputError, "\"Synthetic-0\" and \"synthetic-0\"", lm::train(lm::Fisherfaces{}, slipped));
}

TEST_CASE("enrolling many people at once is enrolling each, or nobody") {
  lm::Faces many = faces::draw({.people = 4, .photos = 3, .first_person = 18, .first_photo = 5});
  auto together = trained();
  auto in_turn = trained();
  CHECK(together.enrol(many).new_person);
  for (std::size_t first = 0; first < 12; first += 3)
    in_turn.enrol(many.people[first], std::span(many.samples).subspan(first, 3));
  CHECK((lm::to_bytes(together) == lm::to_bytes(in_turn)));

  auto unchanged = trained();
  many.people.back() = "Synthetic-20";
  CHECK_FAILS(InputError, "differ only in case", unchanged.enrol(many));
  many.framing = lm::Framing{};
  CHECK_FAILS(InputError, "framed as in training", unchanged.enrol(many));
  many.people.pop_back();
  CHECK_FAILS(InputError, "a name for each", unchanged.enrol(many));
  CHECK((lm::to_bytes(unchanged) == lm::to_bytes(trained())));
}

TEST_CASE("counts of templates that cannot be right are refused") {
  const lm::Bytes bytes = lm::to_bytes(lm::Person{"Ada", 1, 1 << 30});
  CHECK_FAILS(FileError, "templates that fit in the file", lm::load<lm::Person>(bytes));
  CHECK_FAILS(InputError, "to have 1 templates, got 2", (lm::Revision{0, {0}, {}, 1}.require_valid(3, 2)));
}

TEST_CASE("a roster is a list of people, through any changes") {
  lm::Random random(0);
  lm::detail::Roster roster;
  std::vector<lm::Person> plain;
  for (Index step = 0; step < 300; ++step) {
    const Index i = random.below(roster.size() + 1);
    if (i < roster.size() && random.below(6) == 0) {
      roster.revise(lm::Revision::of_all(i, roster[i].templates()), {},
                    [](const lm::TemplateCounts& /*after*/) {});
      plain.erase(plain.begin() + i);
      continue;
    }
    if (i == roster.size()) plain.push_back({lm::detail::text("Person ", step * step), 1});
    lm::Person& person = lm::detail::at(plain, i);
    ++person.added;
    if (step % 3 == 0) person.floor = 0.25;
    roster.enrol({{i, person}}, {}, [](const lm::TemplateCounts& /*after*/) {});

    lm::TemplateCounts counts;
    for (Index j = 0; j < std::ssize(plain); ++j) {
      CHECK((roster[j] == lm::detail::at(plain, j)));
      CHECK(roster.find_like(lm::detail::lower_case(roster[j].name)) == j);
      counts.add(roster[j].count(), 1);
    }
    CHECK((lm::to_bytes(roster.counts()) == lm::to_bytes(counts)));
  }
}

TEST_CASE("past the limit of a fit, everybody is still enrolled, and strangers are still rejected") {
  const lm::Faces many = faces::draw({.people = 60, .photos = 4});
  const auto gallery = lm::train(lm::Fisherfaces{}, many, {.most_fitted = 120});
  CHECK(gallery.model().dimension() == 29);
  CHECK(std::ranges::count(gallery.people(), 4, &lm::Person::trained) == 30);
  CHECK(std::ranges::count(gallery.people(), 4, &lm::Person::added) == 30);
  const faces::Tally known =
      faces::tally(gallery, faces::draw({.people = 60, .photos = 1, .first_photo = 10}));
  CHECK(known.ranked_first > 0.9);
  CHECK(known.misnamed == 0);
  CHECK(faces::tally(gallery, faces::strangers()).misnamed <= 0.02);
}

TEST_CASE("training and calibration give the same bytes on threads") {
  lm::ThreadPool pool(3);
  CHECK((lm::to_bytes(lm::train(lm::Fisherfaces{}, faces::staff(), {}, lm::Threads(pool))) ==
         lm::to_bytes(trained())));
}

TEST_CASE("a failed fit leaves a recipe as it was, and a second fit is a fresh one") {
  const lm::Fisherfaces recipe;
  CHECK_FAILS(InputError, "lbph", lm::train(recipe, faces::draw({.people = 1})));
  CHECK(lm::train(recipe, faces::draw({.people = 3})).model().dimension() == 2);
  CHECK((lm::to_bytes(lm::train(recipe, faces::staff())) == lm::to_bytes(trained())));
}

TEST_SUITE_END();

}  // namespace gallery_test
