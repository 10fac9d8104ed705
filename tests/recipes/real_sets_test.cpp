// Accuracy on public sets, under LINEAMENT_DATA_DIR. docs/development.md gives the folder's layout.
#include <cstdlib>

#include <lineament/eval/splits.hpp>
#include <lineament/execution/threads.hpp>
#include <lineament/face/audit.hpp>
#include <lineament/image/colour.hpp>
#include <lineament/io/read_portraits.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "support/checks.hpp"
#include "support/faces.hpp"
#include "support/folder.hpp"
#include "support/visits.hpp"

namespace real_sets_test {

TEST_SUITE_BEGIN("real_sets");

namespace {

const char* const data_dir = std::getenv("LINEAMENT_DATA_DIR");
const bool no_data = data_dir == nullptr || *data_dir == '\0';

lm::Faces read(const std::string& list) {
  return lm::read_faces(std::filesystem::path(data_dir) / "protocols" / list);
}

lm::AnyRecogniser train(std::string_view method, const std::string& protocol, bool calibrate) {
  static lm::ThreadPool pool;
  return lm::train_method(method, read(protocol + ".train.csv"), lm::Faces{},
                          lm::TrainOptions{.calibrate = calibrate}, lm::Threads(pool));
}

double rank_one(std::string_view method, const std::string& protocol) {
  return faces::tally(train(method, protocol, false), read(protocol + ".test.csv")).ranked_first;
}

/// The probes of people who are enrolled, or of those who are not.
lm::Faces probes_of(const lm::AnyRecogniser& gallery, const lm::Faces& all, bool enrolled) {
  lm::Faces chosen;
  for (std::size_t i = 0; i < all.people.size(); ++i) {
    if (gallery.knows(all.people[i]) != enrolled) continue;
    chosen.samples.push_back(all.samples[i]);
    chosen.people.push_back(all.people[i]);
  }
  return chosen;
}

}  // namespace

TEST_CASE("rank-1 accuracy" * doctest::skip(no_data)) {
  CHECK(rank_one("default", "orl-one") > 0.98);
  CHECK(rank_one("default", "yaleb-dark") > 0.96);
  CHECK(rank_one("default", "lfw-crops") > 0.97);
  CHECK(rank_one("alsr", "orl-8x8-first5") > 0.95);
  CHECK(rank_one("eigenfaces", "orl-first5") > 0.88);
  CHECK(rank_one("fisherfaces", "orl-first5") > 0.94);
  CHECK(rank_one("lbph", "orl-first5") > 0.96);
  CHECK(rank_one("lbph", "lfw-crops") > 0.42);
  CHECK(rank_one("msvd-psa", "orl-first5") > 0.97);
  CHECK(rank_one("2dpca", "orl-first5") > 0.91);
  CHECK(rank_one("tom-2dpca", "orl-inverted") > 0.88);
  CHECK(rank_one("tom-2dpca", "orl-8x8-first5") > 0.85);
  CHECK(rank_one("lma", "yale") > 0.92);
  CHECK(rank_one("lma", "umist-pose") > 0.85);
  CHECK(rank_one("kpca", "orl-first5") > 0.87);
  CHECK(rank_one("klda", "orl-first5") > 0.94);
  CHECK(rank_one("pca-svm", "orl-first5") > 0.91);
}

TEST_CASE("every method names many known people and few strangers" * doctest::skip(no_data)) {
  const lm::Faces probes = read("orl-strangers.test.csv");
  const lm::Faces tiny = read("orl-8x8-strangers.test.csv");
  for (const std::string_view method : lm::BuiltInMethods::methods) {
    INFO(std::string(method));
    const lm::AnyRecogniser gallery = train(method, "orl-strangers", true);
    CHECK(faces::tally(gallery, probes_of(gallery, probes, true)).named > 0.4);
    CHECK(faces::tally(gallery, probes_of(gallery, probes, false)).misnamed < 0.045);
    CHECK(faces::tally(gallery, probes_of(gallery, tiny, false)).misnamed < 0.045);
  }
}

TEST_CASE("the eigenfaces model of 200 faces is small" * doctest::skip(no_data)) {
  CHECK(lm::to_bytes(train("eigenfaces", "orl-first5", true)).size() < 1'000'000);
}

TEST_CASE("the default rejects strangers from a gallery of one or two people" * doctest::skip(no_data)) {
  const lm::Faces people = read("lfw-strangers.train.csv");
  const lm::Faces strangers =
      probes_of(train("lbph", "lfw-strangers", false), read("lfw-strangers.test.csv"), false);
  for (const lm::Index size : {1, 2}) {
    double named = 0;
    for (lm::Index first = 0; first < 200; first += 20) {
      const auto gallery =
          lm::train_method("default", lm::subset(people, lm::detail::numbers_from(first, 10 * size)));
      named += faces::tally(gallery, strangers).misnamed / 10;
    }
    CHECK(named < 0.015);
  }
}

TEST_CASE("people are named in whole photos" * doctest::skip(no_data)) {
  const std::filesystem::path lists = std::filesystem::path(data_dir) / "protocols";
  const lm::Faces probes = lm::read_portraits(lists / "caltech.test.csv", {.group_photos = false});
  CHECK(probes.people.size() > 333);
  CHECK(faces::tally(lm::train_method("default", lm::read_portraits(lists / "caltech.train.csv")), probes)
            .ranked_first > 0.99);
}

TEST_CASE("the default names 1 to 60 people from assorted photos, and few strangers" *
          doctest::skip(no_data)) {
  const auto portraits = [](const char* list) {
    return lm::read_portraits(std::filesystem::path(data_dir) / "protocols" / list, {.group_photos = false});
  };
  const lm::Faces people = portraits("lfw-photos.train.csv");
  const lm::Faces probes = portraits("lfw-photos.test.csv");
  const lm::Faces others = lm::portraits(read("lfw-strangers.test.csv"), {.everybody = false}, lm::InCrop{});
  const lm::Groups albums = lm::members_of(lm::number_people(people.people));
  const lm::Faces strangers = probes_of(lm::train_method("default", people), others, false);

  lm::AnyRecogniser gallery(lm::empty_gallery());
  double verified = 0;
  for (const lm::Index size : {1, 2, 4, 8, 14, 15, 30, 60}) {
    CAPTURE(size);
    const lm::Faces earlier = probes_of(gallery, probes, true);
    const double before = size == 1 ? 0 : faces::tally(gallery, earlier).named;
    while (gallery.size() < size) {
      const std::vector<lm::Index>& own = lm::detail::at(albums, gallery.size());
      gallery.enrol(lm::subset(people, {own.begin(), own.begin() + 5}));
    }
    CHECK(faces::tally(gallery, probes_of(gallery, probes, true)).named > 0.7);
    if (size > 1) CHECK(faces::tally(gallery, earlier).named >= before - 0.11);
    CHECK(faces::tally(gallery, strangers).misnamed <= 0.01);
    verified += faces::share_verified(gallery, gallery.people().back().name, strangers) / 8;
  }
  CHECK(verified <= 0.01);
}

TEST_CASE("one more right photo of each person does not lower naming" * doctest::skip(no_data)) {
  const lm::Faces people = read("orl-strangers.train.csv");
  const lm::Faces probes = read("orl-strangers.test.csv");
  std::array<std::vector<lm::Index>, 2> parts;
  for (lm::Index i = 0; i < 150; ++i) parts.at(i % 5 == 4 ? 1 : 0).push_back(i);
  for (const std::string_view method : lm::BuiltInMethods::methods) {
    INFO(std::string(method));
    lm::AnyRecogniser gallery = lm::train_method(method, lm::subset(people, parts[0]));
    const double before = faces::tally(gallery, probes_of(gallery, probes, true)).named;
    gallery.enrol(lm::subset(people, parts[1]));
    CHECK(faces::tally(gallery, probes_of(gallery, probes, true)).named >= before - 0.02);
    CHECK(faces::tally(gallery, probes_of(gallery, probes, false)).misnamed < 0.045);
  }
}

TEST_CASE("somebody enrolled from another camera does not attract its strangers" * doctest::skip(no_data)) {
  const lm::Faces others = read("yaleb-dark.train.csv");
  const lm::Groups albums = lm::members_of(lm::number_people(others.people));
  lm::AnyRecogniser gallery = train("default", "orl-strangers", true);
  gallery.enrol(others.people[0], lm::subset(others, albums[0]).samples);
  CHECK(faces::tally(gallery, probes_of(gallery, others, false)).misnamed < 0.02);
}

#if defined(LINEAMENT_MAGICK)
TEST_CASE("every test image decodes to what ImageMagick gives, or is refused by name" *
          doctest::skip(no_data)) {
  namespace fs = std::filesystem;
  const Folder folder;
  int decoded = 0;
  for (const auto& entry : fs::recursive_directory_iterator(fs::path(data_dir) / "formats")) {
    const fs::path& path = entry.path();
    if (!lm::is_meant_as_image(path)) continue;
    CAPTURE(path);
    const auto named = [&](const char* part) { return path.filename().string() == Mention{part}; };
    if (named("x12_") || named("dnl")) {
      CHECK_FAILS(FileError, named("dnl") ? "DNL not supported" : "precision 12", lm::read_image(path));
      continue;
    }
    // Samples are taken as stored, but inks have to be converted.
    fs::copy_file(path, folder / "in", fs::copy_options::overwrite_existing);
    const std::string command = lm::detail::text(
        "cd '", folder.path().string(), "' && '" LINEAMENT_MAGICK "' 'in[0]' -auto-orient -alpha off ",
        named("cmyk") ? "-" : "-set ", "colorspace sRGB -type TrueColor -depth 8 out.ppm");
    REQUIRE(std::system(command.c_str()) == 0);
    const lm::Image ours = lm::to_rgb(lm::read_image(path));
    const lm::Image theirs = lm::read_image(folder / "out.ppm");
    REQUIRE(ours.size() == theirs.size());
    CHECK(std::equal(ours.row(0), ours.row(0) + 3 * ours.size().area(), theirs.row(0),
                     [](int a, int b) { return std::abs(a - b) <= 1; }));
    ++decoded;
  }
  CHECK(decoded > 0);
}
#endif

TEST_CASE("training reports every mistake that is planted in 140 photos, and leaves out few right ones" *
          doctest::skip(no_data)) {
  const lm::Faces all = lm::portraits(read("caltech.test.csv"));
  lm::Groups people = lm::members_of(lm::number_people(all.people));
  std::erase_if(people, [](const std::vector<lm::Index>& own) { return own.size() < 12; });
  REQUIRE(people.size() >= 15);
  lm::Faces photos{.framing = all.framing};
  const auto add = [&](std::size_t person, std::size_t photo, std::size_t folder, const std::string& source) {
    photos.samples.push_back(lm::detail::at(all.samples, people[person][photo]));
    photos.people.push_back(lm::detail::text("folder ", folder));
    photos.sources.push_back(source);
  };
  for (std::size_t i = 0; i < 133; ++i) add(i / 10, i % 10, i >= 5 && i < 10 ? 99 : i / 10, "right");
  for (std::size_t i = 0; i < 4; ++i)
    add(i < 2 ? 14 : 5 + i, 11 - i % 2, 1 + i, lm::detail::text("misfiled ", i));
  for (std::size_t i = 0; i < 3; ++i) add(9 + i, 0, 9 + i, lm::detail::text("copy ", i));

  std::string notes;
  CHECK(lm::audited(photos, {.notify = [&](const std::string& note) { notes += note + '\n'; }})
            .samples.size() == 133);
  for (const char* found :
       {"misfiled 0", "misfiled 1", "misfiled 2", "misfiled 3", "copy 0", "copy 1", "copy 2"})
    CHECK(notes == Mention{lm::detail::text("left out ", found)});
  CHECK(notes == Mention{"\"folder 0\" and \"folder 99\" seem to be one person"});

  const lm::Faces news = lm::portraits(read("lfw-photos.train.csv"));
  CHECK(50 * lm::audited(news).samples.size() > 49 * news.samples.size());
}

TEST_CASE("of 200 visits by strangers, at most 4 are ever named" * doctest::skip(no_data)) {
  lm::Faces photos = read("orl-first5.train.csv");
  lm::join_for_testing(photos, read("orl-first5.test.csv"));
  lm::ThreadPool pool;
  const Visits visits(photos);
  CHECK(visits.run(/*known=*/false, 200, 100, lm::Threads(pool)).named <= 4);
  CHECK(visits.run(/*known=*/true, 20, 100, lm::Threads(pool)).named >= 19);
}

TEST_SUITE_END();

}  // namespace real_sets_test
