// Who gets a name, in many small galleries, as Markdown tables:  lineament_naming FOLDER
// docs/development.md gives the folder's layout.
#include <algorithm>
#include <array>
#include <exception>
#include <filesystem>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/eval/splits.hpp>
#include <lineament/eval/summary.hpp>
#include <lineament/execution/threads.hpp>
#include <lineament/io/face_list.hpp>
#include <lineament/io/read_portraits.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "support/worn.hpp"

namespace lm = lineament;
namespace fs = std::filesystem;
using lm::Index;

namespace {

/// Pooled over galleries.
struct Tally {
  Eigen::Array2d known = Eigen::Array2d::Zero();  // those named rightly, and all
  Eigen::Array2d strangers = Eigen::Array2d::Zero();
  Eigen::Array2d verified = Eigen::Array2d::Zero();  // strangers who pass for the first person
  double worst = 0;

  void add(const lm::AnyRecogniser& gallery, const lm::Faces& probes, const lm::Execution& policy) {
    const auto answers = gallery.identify(probes.samples, policy);
    const auto claims = gallery.verify(gallery.people().front().name, probes.samples, policy);
    Eigen::Array2d named = Eigen::Array2d::Zero();
    for (std::size_t i = 0; i < answers.size(); ++i) {
      if (gallery.knows(probes.people[i])) {
        known += Eigen::Array2d(answers[i].person == probes.people[i], 1);
      } else {
        named += Eigen::Array2d(answers[i].person.has_value(), 1);
        verified += Eigen::Array2d(static_cast<bool>(claims[i]), 1);
      }
    }
    strangers += named;
    worst = std::max(worst, named[0] / named[1]);
  }

  static std::string percent(const Eigen::Array2d& part) {
    return lm::detail::fixed(100 * part[0] / part[1], 1);
  }
  [[nodiscard]] std::string pair() const { return percent(known) + " / " + percent(strangers); }
  [[nodiscard]] std::string with_worst() const { return pair() + " (" + percent({worst, 1}) + ')'; }
};

lm::Faces joined(lm::Faces first, const lm::Faces& second) {
  lm::join_for_testing(first, second);
  return first;
}

lm::Faces resized(lm::Faces set, lm::Size through) {
  for (lm::Image& image : set.samples)
    image = lm::to_image(lm::resampled(lm::resampled(lm::to_grey(image), through), image.size()));
  return set;
}

/// Some photos each of some people at random, and then all the other photos.
std::pair<lm::Faces, lm::Faces> draw(const lm::Faces& all, Index people, Index photos, lm::Random& random) {
  lm::Groups albums = lm::members_of(lm::number_people(all.people));
  random.shuffle(albums);
  std::array<std::vector<Index>, 2> parts;
  for (std::vector<Index>& own : albums) {
    random.shuffle(own);
    const Index taken = std::ssize(own) >= photos && people-- > 0 ? photos : 0;
    parts[0].insert(parts[0].end(), own.begin(), own.begin() + taken);
    parts[1].insert(parts[1].end(), own.begin() + taken, own.end());
  }
  return {lm::subset(all, parts[0]), lm::subset(all, parts[1])};
}

class Tables {
 public:
  Tables(const fs::path& data, lm::Execution policy)
      : lists_(data / "protocols"), policy_(std::move(policy)) {}

  /// Of a protocol, a photo with no face counts as not named.
  void print_protocols() {
    std::cout << "| Protocol | Known / strangers named, % |\n|---|---|\n";
    for (const char* name :
         {"news-1x5",    "news-4x1",    "news-4x5",        "news-12x5",    "news-30x1",        "news-30x5",
          "news-grown",  "news-frames", "news-sunglasses", "news-mask",    "news-blur",        "news-shadow",
          "caltech-1x1", "caltech-4x1", "caltech-4x3",     "caltech-12x3", "caltech-misfiled", "mixed-1",
          "mixed-3",     "orl-1x1",     "orl-4x1",         "orl-4x5"}) {
      std::map<std::string, std::map<std::string, lm::Faces>> galleries;
      const bool crops = std::string_view(name).starts_with("orl");
      for (const auto& [line, fields] : lm::detail::read_table((lists_ / name) += ".galleries.csv"))
        add(galleries[fields.at(0)][fields.at(1)], fields.at(2), fields.at(3), crops, fields[1] == "probe");
      Tally tally;
      for (auto& [number, steps] : galleries) {
        lm::AnyRecogniser gallery = train("default", steps["train"]);
        for (Index i = 0; i < std::ssize(steps["enrol"].people); ++i)
          gallery.enrol(lm::subset(steps["enrol"], {i}));
        tally.add(gallery, steps["probe"], policy_);
      }
      std::cout << "| `" << name << "` | " << tally.pair() << " |" << std::endl;
    }
  }

  void print_sizes() const {
    std::cout << "\n| People | One photo each | Five each | Strangers verified, one each / five "
                 "|\n|---|---|---|---|\n";
    const lm::Faces strangers = portraits(read("lfw-strangers.test"));
    lm::Faces news = portraits(both("lfw-photos"));
    std::vector<Index> others;
    for (Index i = 0; i < std::ssize(strangers.people); ++i) {
      if (std::ranges::count(news.people, lm::detail::at(strangers.people, i)) == 0) others.push_back(i);
    }
    for (const Index people : {1, 2, 4, 8, 14, 15, 30, 60}) {
      const Tally one = galleries(news, people, 1, lm::subset(strangers, others));
      const Tally five = galleries(news, people, 5, lm::subset(strangers, others));
      std::cout << "| " << people << " | " << one.with_worst() << " | " << five.with_worst() << " | "
                << Tally::percent(one.verified) << " / " << Tally::percent(five.verified) << " |"
                << std::endl;
    }
  }

  /// Everybody is seen by the same camera.
  void print_cameras() const {
    std::cout
        << "\n| Camera | 1 person, 1 photo | 4 people, 1 each | 6 people, 3 each |\n|---|---|---|---|\n";
    const auto print = [&](const std::string& title, const lm::Faces& set) {
      std::cout << "| " << title;
      for (const auto& [people, photos] : {std::pair{1, 1}, {4, 1}, {6, 3}})
        std::cout << " | " << galleries(set, people, photos).with_worst();
      std::cout << " |" << std::endl;
    };
    const lm::Faces caltech = both("caltech");
    const std::vector<std::pair<const char*, lm::degrade::Change>> changes{
        {"Caltech", [](lm::MarkedPhoto& /*photo*/, lm::Random& /*random*/) {}},
        {"With grey levels times 1.6",
         [](lm::MarkedPhoto& photo, lm::Random& /*random*/) { photo.grey *= 1.6F; }},
        {"With noise", lm::degrade::add_noise},
        {"With heavy compression", lm::degrade::compress},
        {"Blurred", lm::degrade::blur},
        {"With few pixels", lm::degrade::shrink},
        {"All in one style of sunglasses", lm::degrade::add_sunglasses},
        {"All in one style of mask", lm::degrade::add_mask}};
    for (const auto& [title, change] : changes) print(title, portraits(faces::changed(caltech, change, 3)));
    print("Yale B crops, well lit", read("yaleb-dark.train"));
    lm::Faces turning = both("umist-pose");
    for (lm::Image& image : turning.samples)
      image = lm::to_image(lm::resampled(lm::to_grey(image), {92, 112}));
    print("UMIST crops, enlarged, up to profile", turning);
  }

  /// Where a held-out calibration does not speak for the probes. All are crops.
  void print_mismatches() const {
    std::cout
        << "\n| Strangers named, % | Newcomers from another camera | Strangers given from another camera | "
           "Blurred probes | A blurred template |\n|---|---|---|---|---|\n";
    const lm::Faces orl = both("orl-first5");
    const lm::Faces yale_b = read("yaleb-dark.train");
    const lm::Faces news = read("lfw-strangers.train");
    const lm::Faces news_blurred = resized(read("lfw-strangers.test"), {10, 10});
    for (const char* method : {"default", "eigenfaces", "fisherfaces", "lbph", "msvd-psa"}) {
      std::array<Tally, 4> tallies;
      tallies[2].add(train(method, news), news_blurred, policy_);
      lm::Random random(0);
      for (int round = 0; round < 5; ++round) {
        const auto [staff, rest] = draw(orl, 20, 5, random);
        const auto [newcomers, their_camera] = draw(yale_b, 2, 3, random);
        std::array copies{train(method, staff), train(method, staff)};
        copies[0].enrol(newcomers);
        tallies[0].add(copies[0], their_camera, policy_);
        const auto [couple, others] = draw(orl, 2, 5, random);
        tallies[1].add(lm::train_method(method, couple, draw(news, 60, 2, random).first, {}, policy_), others,
                       policy_);
        copies[1].enrol("blurred", resized(draw(staff, 1, 1, random).first, {8, 8}).samples);
        tallies[3].add(copies[1], resized(rest, {8, 8}), policy_);
      }
      std::cout << "| `" << method << '`';
      for (const Tally& tally : tallies) std::cout << " | " << Tally::percent(tally.strangers);
      std::cout << " |" << std::endl;
    }
  }

 private:
  [[nodiscard]] lm::Faces read(const std::string& list) const {
    return lm::read_faces(lists_ / (list + ".csv"), policy_);
  }

  [[nodiscard]] lm::Faces both(const std::string& protocol) const {
    return joined(read(protocol + ".train"), read(protocol + ".test"));
  }

  [[nodiscard]] lm::Faces portraits(const lm::Faces& photos) const {
    return lm::portraits(photos, {.everybody = false, .least_side = 28, .group_photos = false},
                         lm::face_detector(), policy_);
  }

  [[nodiscard]] lm::AnyRecogniser train(std::string_view method, const lm::Faces& people) const {
    return lm::train_method(method, people, {}, {}, policy_);
  }

  /// Twelve at random. Everybody else in the set is a stranger.
  [[nodiscard]] Tally galleries(const lm::Faces& set, Index people, Index photos,
                                const lm::Faces& more = {}) const {
    Tally tally;
    lm::Random random(0);
    for (int round = 0; round < 12; ++round) {
      const auto [enrolled, probes] = draw(set, people, photos, random);
      tally.add(train("default", enrolled), joined(probes, more), policy_);
    }
    return tally;
  }

  /// As the program does: a probe by its largest face, and any other photo only by a dominant one.
  void add(lm::Faces& set, const std::string& file, const std::string& person, bool crop, bool probe) {
    auto found = seen_.find({file, probe});
    if (found == seen_.end()) {
      std::optional<lm::Image> image = lm::read_image(lists_ / file);
      if (!crop) image = probe ? largest_face(*image) : dominant_face(*image);
      found = seen_.emplace(std::pair{file, probe}, std::move(image)).first;
    }
    if (!crop) set.framing = lm::Framing::loose();
    if (!found->second) return;
    set.samples.push_back(*found->second);
    set.people.push_back(person);
  }

  /// A flat image stands in for a face that is not found.
  [[nodiscard]] lm::Image largest_face(const lm::Image& photo) const {
    const std::vector<lm::Detection> found = lm::face_detector().detect(photo, policy_);
    if (found.empty()) return lm::to_image<float>(lm::Plane<float>::Zero(1, 1));
    return lm::align(photo,
                     std::ranges::max(found, {}, [](const lm::Detection& face) { return face.box.area(); }),
                     lm::Framing::loose());
  }

  static std::optional<lm::Image> dominant_face(const lm::Image& photo) try {
    return lm::portrait(photo);
  } catch (const lm::NoPortrait&) {
    return std::nullopt;
  }

  fs::path lists_;
  lm::Execution policy_;
  std::map<std::pair<std::string, bool>, std::optional<lm::Image>> seen_;
};

}  // namespace

int main(int count, char** words) try {
  lm::detail::require(count == 2, "expected one argument: the folder of data");
  lm::ThreadPool pool;
  Tables tables(words[1], lm::Threads(pool));
  tables.print_protocols();
  tables.print_sizes();
  tables.print_cameras();
  tables.print_mismatches();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
