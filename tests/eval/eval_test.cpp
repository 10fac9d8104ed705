#include <map>
#include <set>

#include <lineament/eval/summary.hpp>
#include <lineament/io/html_report.hpp>
#include <lineament/io/read_portraits.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "support/checks.hpp"
#include "support/faces.hpp"
#include "support/property.hpp"

namespace eval_test {

using doctest::Approx;
using lm::Index;

TEST_SUITE_BEGIN("eval");

namespace {

/// Four known probes and two strangers, against three people. The genuine scores are 9, 6, 5 and 2, and the
/// fourteen impostors' are 8, 7, 5, 4, 3, 3, 3 and seven of 1.
lm::Trials paper_case() {
  const lm::Matrix<double> scores{{9, 7, 1, 3, 8, 1}, {1, 6, 5, 4, 1, 3}, {1, 1, 5, 2, 3, 1}};
  const std::vector<lm::Person> gallery{{"a"}, {"b"}, {"c"}};
  const std::vector<std::string> probes{"a", "b", "c", "c", "x", "y"};
  lm::Trials trials;
  trials.add(scores, gallery, probes);
  return trials;
}

std::vector<Index> any_labels() {
  std::vector<Index> labels;
  for (Index person = 0, people = any_from(2, 30); person < people; ++person)
    labels.insert(labels.end(), lm::detail::to_size(any_from(1, 6)), person);
  return labels;
}

std::set<Index> people_in(const std::vector<Index>& samples, lm::Labels labels) {
  std::set<Index> people;
  for (const Index i : samples) people.insert(lm::detail::at(labels, i));
  return people;
}

/// The staff, tested on clear and tiny photos of them and on strangers. Some probes bear the wrong name.
struct Door {
  lm::Faces all = faces::staff();
  lm::Faces probes = faces::probes();
  lm::Split split;

  Door() {
    for (const std::size_t i : {0U, 1U, 2U}) probes.people[i] = "synthetic-7";
    lm::join_for_testing(probes, faces::reduced(faces::probes(), 9));
    lm::join_for_testing(probes, faces::draw({.people = 40, .photos = 1, .first_person = 1000}));
    probes.people[10] = "twin";
    split = lm::join_for_testing(all, probes);
  }
};

std::size_t occurrences(const std::string& page, const std::string& words) {
  std::size_t count = 0;
  for (auto place = page.find(words); place != std::string::npos; place = page.find(words, place + 1))
    ++count;
  return count;
}

/// It has no `tag()`, so a gallery with it cannot be saved.
struct Untagged {
  static lm::Plane<float> filter(const lm::Plane<float>& image) { return image; }
};

}  // namespace

TEST_CASE("ranks, with a tie counted against the probe") {
  const std::vector<lm::Estimate> cmc = paper_case().cmc(3);
  CHECK(cmc[0].value == 0.25);
  CHECK(cmc[1].value == 0.75);
  CHECK(cmc[2].value == 1);
  CHECK(cmc[0].trials == 4);
}

TEST_CASE("the errors of verification") {
  const lm::Trials trials = paper_case();
  CHECK(trials.false_accept(5).value == Approx(2.0 / 14));
  CHECK(trials.false_reject(5).value == 0.5);
  CHECK(trials.threshold_for(0) == 8);
  CHECK(trials.threshold_for(3.0 / 14) == 4);
  CHECK(trials.verification(0).value == 0.25);
  CHECK(trials.verification(3.0 / 14).value == 0.75);
  CHECK(trials.verification(1).value == 1);

  // FRR stays at 1/4 from a threshold of 2 to just under 5, while FAR falls from 7/14 to 3/14.
  const lm::Estimate eer = trials.equal_error();
  CHECK(eer.value == Approx(0.25));
  CHECK((eer.low < eer.value && eer.value < eer.high));
  const std::vector<lm::OperatingPoint> curve = trials.roc();
  CHECK(curve.front().false_accept == 1);
  CHECK(curve.back().false_reject == 1);
  for (const lm::OperatingPoint& point : curve) {
    CHECK(point.false_accept == Approx(trials.false_accept(point.threshold).value));
    CHECK(point.false_reject == Approx(trials.false_reject(point.threshold).value));
  }
}

TEST_CASE("the EER is 0 for scores that separate, and a half for scores that are all alike") {
  const std::vector<lm::Person> gallery{{"a"}, {"b"}};
  const std::vector<std::string> probes{"a", "b"};
  for (const double impostor : {0.0, 1.0}) {
    lm::Trials trials;
    trials.add(lm::Matrix<double>{{1, impostor}, {impostor, 1}}, gallery, probes);
    CHECK(trials.equal_error().value == impostor / 2);
  }
  CHECK(lm::Trials().equal_error().trials == 0);
}

TEST_CASE("the open-set measures") {
  const lm::Trials trials = paper_case();
  CHECK(trials.false_alarm(3).value == 0.5);
  CHECK(trials.alarm_threshold_for(0) == 8);
  CHECK(trials.alarm_threshold_for(0.5) == 3);
  CHECK(trials.detection(3).value == 0.25);
  CHECK(trials.detection(9).value == 0);
}

TEST_CASE("an interval is Wilson's, and is wider when a person's trials go together") {
  const lm::Estimate even = lm::estimate(std::vector<lm::Count>(10, {8, 10}));
  CHECK(even.low == Approx(0.7112).epsilon(1e-4));
  CHECK(even.high == Approx(0.8666).epsilon(1e-4));

  std::vector<lm::Count> lumpy(8, {10, 10});
  lumpy.resize(10, {0, 10});
  CHECK(lm::estimate(lumpy).value == 0.8);
  CHECK(lm::estimate(lumpy).low == Approx(0.4734).epsilon(1e-3));  // as for 9 trials
  CHECK(lm::estimate(std::vector<lm::Count>(10, {5, 5})).low == Approx(0.7225).epsilon(1e-4));
}

TEST_CASE("folds test each sample once, and keep people together or apart as asked") {
  check_property([] {
    const std::vector<Index> labels = any_labels();
    const lm::Groups people = lm::members_of(labels);
    const Index folds = any_from(2, std::min<Index>(5, std::ssize(people)));
    for (const lm::SplitBy by : {lm::SplitBy::image, lm::SplitBy::person}) {
      std::vector<int> tested(labels.size());
      for (const lm::Split& split : lm::k_fold(labels, folds, by, 7)) {
        for (const Index i : split.test) ++lm::detail::at(tested, i);
        RC_ASSERT(split.train.size() + split.test.size() == labels.size());
        RC_ASSERT(people_in(split.train, labels).size() +
                      (by == lm::SplitBy::person ? people_in(split.test, labels).size() : 0) ==
                  people.size());
      }
      for (const std::vector<Index>& photos : people) {
        for (const Index i : photos)
          RC_ASSERT(lm::detail::at(tested, i) == int{by == lm::SplitBy::person || photos.size() > 1});
      }
    }
    RC_ASSERT(people_in(lm::hold_out(labels, 0.9).train, labels).size() == people.size());
    for (const lm::Split& split : lm::open_set_folds(labels, folds)) {
      RC_ASSERT(people_in(split.train, labels).size() >= std::min<std::size_t>(15, people.size()));
      for (const Index i : split.test) RC_ASSERT(!std::ranges::binary_search(split.train, i));
    }
  });
  const std::vector<Index> labels = lm::number_people(faces::staff().people);
  CHECK(lm::hold_out(labels, 0.25).test.size() == 20);
  CHECK(people_in(lm::hold_out(labels, 0.25, lm::SplitBy::person).test, labels).size() == 5);
}

TEST_CASE("an evaluation finds a mislabelled probe, and its page keeps names as text") {
  lm::Faces all = faces::staff();
  for (std::size_t i = 0; i < 4; ++i) all.people[i] = "<script>\"&";
  lm::Faces probes = lm::subset(faces::probes(), {0, 2, 4});
  probes.people[0] = "synthetic-7";
  probes.samples.push_back(all.samples[9]);
  probes.people.push_back(all.people[9]);
  lm::Split split = lm::join_for_testing(all, probes);
  CHECK(lm::drop_copies(all, split) == 1);

  const std::array results{lm::evaluate(
      "lbph", [](const lm::Faces& some) { return lm::train_method("lbph", some); }, all, {split})};
  CHECK(results[0].trials.rank(1).value == Approx(2.0 / 3));
  CHECK(results[0].misnamed.value == Approx(1.0 / 3));
  CHECK(lm::percent(results[0].strangers_named) == "-");
  REQUIRE(results[0].confusions.size() == 1);
  CHECK(results[0].confusions[0].probe == 80);
  CHECK(results[0].confusions[0].mistaken_for == 0);

  const std::string page = lm::html_report(results, all, "<b>");
  CHECK(page == Mention{"&#60;script&#62;&#34;&#38;"});
  CHECK(page.find("<script") == std::string::npos);
  CHECK(page.find("<b>") == std::string::npos);
  CHECK(lm::detail::base64("fo\xFF"
                           "b") == "Zm//Yg==");
}

TEST_CASE_FIXTURE(Door, "each person's results and the misses agree with a recount") {
  lm::AnyRecogniser gallery = lm::train_method("lbph", faces::staff());
  const lm::EvaluationOptions options{.rates = {},
                                      .faceless = {{"a.jpg", "synthetic-3"}, {"b.jpg", "nobody"}}};
  const lm::Evaluation result =
      lm::evaluate("lbph", [&](const lm::Faces& /*some*/) { return gallery; }, all, {split}, options, {});
  const std::vector<lm::Identification> answers = gallery.identify(probes.samples);

  std::map<std::pair<std::string, std::string>, Index> counts;  // by the truth and the answer
  for (std::size_t i = 0; i < answers.size(); ++i)
    ++counts[{gallery.knows(probes.people[i]) ? probes.people[i] : "stranger",
              answers[i].person.value_or("")}];
  REQUIRE(result.people.size() == 20);
  Index named = 0;
  for (const lm::PersonResult& own : result.people) {
    CHECK(own.probes() == std::ranges::count(probes.people, own.person));
    CHECK(own.named == counts[{own.person, own.person}]);
    CHECK(own.not_named == counts[{own.person, ""}]);
    CHECK(own.strangers_named == counts[{"stranger", own.person}]);
    CHECK(own.faceless == Index{own.person == "synthetic-3"});
    named += own.named;
  }
  CHECK(std::ranges::is_sorted(result.people, std::greater{}, &lm::PersonResult::mistake_share));
  CHECK(counts[{"stranger", "synthetic-5"}] >= 1);
  const auto seventh = std::ranges::find(result.people, "synthetic-7", &lm::PersonResult::person);
  CHECK(seventh->misnamed == 3);
  CHECK(seventh->mistaken_for == "synthetic-0");
  CHECK(seventh->mistaken_times == 2);

  CHECK(result.named.value == Approx(static_cast<double>(named) / 79));
  CHECK(result.named_of_all_photos.value == Approx(static_cast<double>(named) / 80));
  CHECK(result.faceless.size() == 1);
  CHECK(result.naming_by_rate.empty());
  CHECK(result.stages == gallery.model().kind().stages);

  REQUIRE(std::ssize(result.misses) == 79 - named);
  CHECK(result.misses.front().verdict == lm::Verdict::match);
  CHECK(result.misses.back().verdict != lm::Verdict::match);
  for (const lm::Miss& miss : result.misses) {
    const lm::Identification& answer = lm::detail::at(answers, miss.probe - 80);
    CHECK(answer.person != lm::detail::at(all.people, miss.probe));
    CHECK(miss.verdict == answer.verdict);
    CHECK(miss.best == answer.candidates.front());
  }
}

TEST_CASE_FIXTURE(Door, "naming at each rate is what the gallery answers at that rate") {
  for (const std::string method : {"default", "eigenfaces"}) {
    lm::AnyRecogniser gallery = lm::train_method(method, faces::staff());
    const lm::Evaluation result =
        lm::evaluate(method, [&](const lm::Faces& /*some*/) { return gallery; }, all, {split});
    // 20 people make 190 pairs, which vouch for 1% but not for 0.5%. The default ships its evidence.
    REQUIRE(result.naming_by_rate.size() == (method == "default" ? 7 : 4));
    CHECK(result.naming_by_rate.front().named.value < result.naming_by_rate.back().named.value);
    const lm::FaceBatch encoded = gallery.encode(probes.samples);
    for (const lm::NamingAtRate& point : result.naming_by_rate) {
      gallery.set_false_accept(point.false_accept);
      const std::vector<lm::Identification> answers = gallery.identify(encoded);
      double right = 0;
      double wrong = 0;
      double strangers = 0;
      for (std::size_t i = 0; i < answers.size(); ++i) {
        if (!answers[i].person) continue;
        ++(!gallery.knows(probes.people[i])        ? strangers
           : answers[i].person == probes.people[i] ? right
                                                   : wrong);
      }
      CHECK(point.named.value == Approx(right / 79));
      CHECK(point.misnamed.value == Approx(wrong / 79));
      CHECK(point.strangers_named.value == Approx(strangers / 41));
    }
  }
}

TEST_CASE_FIXTURE(Door, "a gallery with no calibration has no rates, and its stages need no tags") {
  const auto train = [](const lm::Faces& some) {
    return lm::train(lm::pipeline(lm::Resize{}, Untagged{}, lm::NearestNeighbour<lm::Euclidean>{}), some,
                     {.calibrate = false});
  };
  const std::array results{lm::evaluate("own", train, all, {split})};
  CHECK(results[0].naming_by_rate.empty());
  CHECK(results[0].misses.size() == 79);
  CHECK(lm::html_report(results, all, "") == Mention{"No rate was tried"});
}

TEST_CASE("the photos with no face are those that are not among the faces") {
  const lm::Faces kept{.people = {"ada"}, .sources = {"a.jpg"}};
  const std::vector<lm::FacelessPhoto> photos =
      lm::faceless_photos({{"a.jpg", "ada"}, {"b.jpg", "bo"}}, kept);
  REQUIRE(photos.size() == 1);
  CHECK(photos[0].source == "b.jpg");
  CHECK(photos[0].person == "bo");
}

TEST_CASE("the page caps its lists, and keeps all that users wrote as text") {
  const std::string hostile = "<x>\"'&";
  lm::Faces all = lm::subset(faces::staff(), {0});
  all.people = all.sources = {hostile};
  lm::Evaluation result{hostile};
  result.stages = hostile;
  result.false_accept = 0.005;
  result.people.assign(1000,
                       {.person = hostile, .misnamed = 1, .mistaken_for = hostile, .mistaken_times = 1});
  result.misses.assign(50'000, {0, lm::Verdict::too_small, {hostile, 0.25}});
  result.faceless.assign(130, {hostile, hostile});
  result.naming_by_rate = {{0.005, {0.625, 0.5, 0.75, 8}}};
  const lm::RunDetails run{hostile, {"lineament", hostile}, hostile, 7, 3, {{hostile, hostile}}};

  const std::string page = lm::html_report(std::array{result}, all, run);
  CHECK(occurrences(page, "<x") == 0);
  CHECK(occurrences(page, "\"'&") == 0);
  CHECK(occurrences(page, "<img") == 50);
  CHECK(page.size() < 400'000);
  for (const char* words :
       {"Not shown: 900 more", "Not shown: 49950 more", "Not shown: 30 more", "too small: the face",
        "Named, of all photos", "<td>62.5<small>50.0-75.0", "<dt>Seed<dd>7", "<dt>Threads<dd>3",
        "<dt>False-accept rate<dd>0.5%", "Training photos with no usable face: 1"})
    CHECK(page == Mention{words});
}

TEST_CASE("a command's words are quoted for a shell") {
  using lm::detail::shell_word;
  CHECK(shell_word("--test=a/b.csv") == "--test=a/b.csv");
  CHECK(shell_word("") == "''");
  CHECK(shell_word("Zoë's $HOME") == R"('Zoë'\''s $HOME')");
  CHECK(shell_word("a\n1'\xFF") == R"($'a\0121\047\377')");
}

TEST_SUITE_END();

}  // namespace eval_test
