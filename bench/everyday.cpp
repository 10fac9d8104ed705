// How well comparing, grouping, the audit and the tracker do on public sets, as Markdown tables:
// lineament_everyday FOLDER docs/development.md gives the folder's layout.
#include <algorithm>
#include <array>
#include <exception>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <lineament/eval/splits.hpp>
#include <lineament/execution/threads.hpp>
#include <lineament/face/compare.hpp>
#include <lineament/face/group.hpp>
#include <lineament/io/read_portraits.hpp>
#include <lineament/recipes/standard.hpp>

#include "support/face_vectors.hpp"
#include "support/planted.hpp"
#include "support/visits.hpp"

namespace lm = lineament;
using lm::Index;
using lm::detail::at;

namespace {

/// Both parts of a protocol, less the photos with no dominant face.
struct Set {
  std::string name;
  lm::Faces photos{};
  std::vector<lm::FaceVector> vectors{};
  lm::Groups people{};

  Set(const std::filesystem::path& folder, std::string protocol) : name(std::move(protocol)) {
    for (const char* part : {".train.csv", ".test.csv"}) {
      for (const lm::FaceFile& file : lm::list_faces(folder / "protocols" / (name + part))) add(file);
    }
    people = lm::members_of(lm::number_people(photos.people));
  }

  void add(const lm::FaceFile& file) try {
    lm::Image photo = lm::read_image(file.path);
    vectors.push_back(lm::embed(photo));
    photos.samples.push_back(std::move(photo));
    photos.people.push_back(file.person);
  } catch (const lm::NoPortrait& error) {
    std::cerr << file.path.filename().string() << ": " << error.what() << '\n';
  }
};

void compare_pairs(const Set& set) {
  std::array<Eigen::Array3d, 2> answers{Eigen::Array3d::Zero(),
                                        Eigen::Array3d::Zero()};  // of one person, and of two
  for (std::size_t i = 0; i < set.vectors.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      ++answers[set.photos.people[i] == set.photos.people[j] ? 0 : 1]
               [static_cast<Index>(lm::compare(set.vectors[i], set.vectors[j]).answer)];
  }
  for (const Eigen::Array3d& counts : answers)
    std::cout << " | " << std::setprecision(2) << 100 * counts[0] / counts.sum() << " / "
              << 100 * counts[1] / counts.sum();
}

void group_folders(const Set& set) {
  lm::Random random(0);
  for (const Index people : {Index{1}, Index{2}, Index{12}, std::ssize(set.people)}) {
    std::vector<std::optional<Index>> groups;
    std::vector<Index> labels;
    for (Index folder = 0; folder < 12; ++folder) {
      std::vector<lm::FaceVector> faces;
      const std::vector<Index> order = random.permutation(std::ssize(set.people));
      for (Index k = 0; k < people; ++k) {
        for (const Index i : at(set.people, at(order, k))) faces.push_back(at(set.vectors, i));
        labels.resize(groups.size() + faces.size(), folder * people + k);
      }
      const Index before = std::ssize(groups);
      for (const std::optional<Index> group : lm::group(faces))
        groups.push_back(group ? std::optional(before + *group) : group);
    }
    std::cout << " | " << std::setprecision(1) << 100 * pairwise_f(groups, labels);
  }
}

/// The share of right photos that are left out, and of strays that are, with so many photos in each folder.
void audit_folders(const Set& set) {
  const lm::Faces portraits = lm::portraits(set.photos);
  for (const Index each : {3, 10}) {
    std::vector<Index> chosen;
    for (const std::vector<Index>& own : set.people)
      chosen.insert(chosen.end(), own.begin(), own.begin() + std::min(each, std::ssize(own)));
    const lm::Faces clean = lm::subset(portraits, chosen);
    const double kept =
        static_cast<double>(lm::audited(clean).samples.size()) / static_cast<double>(chosen.size());
    std::cout << " | " << std::setprecision(1) << 100 * (1 - kept) << " / "
              << 100 * share_of_bystanders_found(clean, 12);
  }
}

void watch_visits(const Set& set, const lm::Execution& policy) {
  const Visits visits(set.photos);
  const VisitTally known = visits.run(/*known=*/true, 50, 100, policy);
  const VisitTally strangers = visits.run(/*known=*/false, 200, 100, policy);
  std::cout << " | " << known.named << " | " << std::setprecision(1) << static_cast<double>(known.tracks) / 50
            << " | " << strangers.named << " | " << strangers.in_some_frame;
}

}  // namespace

int main(int count, char** words) try {
  if (count != 2) throw lm::InputError("expected the folder of the data");
  lm::ThreadPool pool;
  std::vector<Set> sets;
  for (const char* protocol : {"lfw-photos", "caltech", "orl-first5", "yale"})
    sets.emplace_back(words[1], protocol);
  const auto table = [&](const std::string& titles, const auto& row) {
    std::cout << "| Set | " << titles << " |\n|---|---|";
    for (auto cells = std::ranges::count(titles, '|'); cells > 0; --cells) std::cout << "---|";
    for (const Set& set : sets) {
      std::cout << "\n| `" << set.name << '`' << std::fixed;
      row(set);
      std::cout << " |" << std::flush;
    }
    std::cout << "\n\n";
  };
  table("One person: same / different, % | Two people: same / different, %", compare_pairs);
  table("1 person | 2 | 12 | All", group_folders);
  table("3 photos each | 10 each", audit_folders);
  table(
      "Known people named, of 50 | Tracks for each | Strangers named, of 200 | Strangers who match in some "
      "frame",
      [&](const Set& set) { watch_visits(set, lm::Threads(pool)); });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
