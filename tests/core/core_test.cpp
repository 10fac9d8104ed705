#include <numeric>

#include <lineament/core/labels.hpp>
#include <lineament/core/random.hpp>
#include <lineament/core/text.hpp>
#include <lineament/match/top_k.hpp>

#include "support/checks.hpp"
#include "support/property.hpp"

namespace core_test {

using lm::Index;

TEST_SUITE_BEGIN("core");

TEST_CASE("random numbers follow SplitMix64, and have the right moments") {
  CHECK(lm::Random(0).bits() == 0xe220a8397b1dcdaf);
  const lm::Matrix<double> normal = lm::Random(1).normal<double>(100, 400);
  CHECK(std::abs(normal.mean()) < 0.02);
  CHECK(normal.cwiseAbs2().mean() == doctest::Approx(1).epsilon(0.02));

  std::vector<Index> sorted(50);
  std::iota(sorted.begin(), sorted.end(), 0);
  const std::vector<Index> shuffled = lm::Random(2).permutation(50);
  CHECK(shuffled != sorted);
  CHECK(std::ranges::is_permutation(shuffled, sorted));
}

TEST_CASE("labels are numbered from 0 with none left out") {
  using Labels = std::vector<Index>;
  CHECK(lm::count_classes(Labels{1, 0, 1}, 3) == 2);
  CHECK(lm::count_classes(Labels{2}, 1, 2) == 3);
  CHECK_FAILS(InputError, "no sample has 1", lm::count_classes(Labels{0, 2, 2}, 3));
  CHECK_FAILS(InputError, "got -1", lm::count_classes(Labels{-1}, 1));
  CHECK_FAILS(InputError, "each of 3 samples, got 1", lm::count_classes(Labels{0}, 3));
}

TEST_CASE("a balanced subset keeps to its limit, and shows how its classes vary") {
  check_property([] {
    const Index classes = any_from(1, 40);
    const Index each = any_from(8, 30);
    const Index most = any_from(16, 400);
    std::vector<Index> labels;
    for (Index i = 0; i < classes * each; ++i) labels.push_back(i % classes);
    const std::vector<Index> chosen = lm::balanced_subset(labels, most);
    RC_ASSERT(std::ranges::adjacent_find(chosen, std::greater_equal{}) == chosen.end());
    RC_ASSERT(std::ssize(chosen) <= most && 2 * std::ssize(chosen) > std::min(most, classes * each));
    const lm::Groups groups =
        lm::members_of(lm::Selection(labels, chosen, [](Index /*label*/) { return true; }).labels);
    RC_ASSERT(std::ranges::count_if(groups, [](const auto& members) { return members.size() < 8; }) <= 1);
  });
}

TEST_CASE("large classes take the room in a balanced subset that small ones leave") {
  std::vector<Index> labels = lm::detail::numbers_from(0, 50);
  for (Index i = 0; i < 1000; ++i) labels.push_back(50 + i % 2);
  const std::vector<Index> chosen = lm::balanced_subset(labels, 450);
  CHECK(chosen.size() == 450);
  for (const Index label : {50, 51})
    CHECK(std::ranges::count(chosen, label, [&](Index i) { return lm::detail::at(labels, i); }) == 200);
}

TEST_CASE("the top k are the start of the sorted scores, with ties in order") {
  check_property([] {
    const lm::Matrix<float> scores = (3 * lm::Random(0).normal(any_from(1, 200), 1)).array().round();
    lm::TopK all;
    for (Index i = 0; i < scores.rows(); ++i) all.push_back({i, scores(i)});
    std::sort(all.begin(), all.end());
    const Index top = any_from(1, 20);
    all.resize(std::min(all.size(), lm::detail::to_size(top)));
    RC_ASSERT(lm::top_k_in(scores, top).front() == all);
  });
}

TEST_CASE("printable text keeps any script, and loses controls and bad bytes") {
  CHECK(lm::printable("Zoë 李 🙂") == "Zoë 李 🙂");
  CHECK(lm::printable("a\x1b[2J\n\xff\xc0\x80\xed\xa0\x80") == "a?[2J???????");
  check_property([](const std::string& bytes) {
    const std::string shown = lm::printable(bytes);
    RC_ASSERT(lm::printable(shown) == shown);
  });
}

TEST_SUITE_END();

}  // namespace core_test
