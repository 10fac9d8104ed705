// Runs the built program, as a user would.
#include <set>
#include <sstream>

#include <lineament/io/read_image.hpp>
#include <lineament/testing/drawn_scenes.hpp>

#include "support/checks.hpp"
#include "support/faces.hpp"
#include "support/shell.hpp"

namespace program_test {

TEST_SUITE_BEGIN("program");

namespace {

/// A folder with `staff/`, a model `m` of them, and new photos `N.pgm`; people 3 and 4 are staff.
class Office : public Shell {
 public:
  Office() {
    const lm::Faces& staff = faces::staff();
    for (std::size_t i = 0; i < staff.samples.size(); ++i) {
      write(lm::detail::text("staff/", staff.people[i], '/', i, ".pgm"), lm::encode_pgm(staff.samples[i]));
    }
    for (const int person : {3, 4, 500, 501}) {
      write(std::to_string(person) + ".pgm", lm::encode_pgm(lm::testing::draw_face(person, 10, faces::size)));
    }
    REQUIRE(run("lineament train staff -o m --crops").status == 0);
  }
};

}  // namespace

TEST_CASE_FIXTURE(Office, "identify prints a line for each image in order, and goes on past a bad one") {
  write("bad.jpg", "text");
  const Run done = run("lineament identify m ./3.pgm bad.jpg 500.pgm --crops --json --top 2");
  CHECK(done.status == 2);
  const std::vector<Json> lines = done.lines();
  REQUIRE(lines.size() == 3);
  CHECK(lines[0]["image"] == "./3.pgm");
  CHECK(lines[0]["faces"][0]["box"] == Json{0, 0, 46, 56});
  CHECK(lines[0]["faces"][0]["person"] == "synthetic-3");
  CHECK(lines[1]["error"].get<std::string>() == Mention{"bad.jpg: expected a JPEG"});
  CHECK(lines[1]["faces"].empty());
  CHECK(lines[2]["faces"][0]["person"].is_null());
  CHECK(lines[2]["faces"][0]["reason"].get<std::string>() == Mention{"stranger"});
  CHECK(lines[2]["faces"][0]["candidates"].size() == 2);

  const Run plain = run("lineament identify m 3.pgm 500.pgm --crops");
  CHECK(plain.status == 0);
  CHECK(plain.output == Mention{"3.pgm: synthetic-3\n"});
  CHECK(plain.output == Mention{"500.pgm: unknown"});
}

TEST_CASE_FIXTURE(Office, "verify exits with 0, 1 or 2") {
  CHECK(run("lineament verify m synthetic-3 3.pgm --crops").status == 0);
  CHECK(run("lineament verify m synthetic-3 4.pgm --crops").status == 1);
  CHECK(run("lineament verify m Ada 3.pgm --crops").status == 2);
}

TEST_CASE_FIXTURE(Office, "a name stays text through enrol, identify, info and forget") {
  const std::string before = content_of(path() / "m");
  const std::string name = R"(Zoë "Z" \ <b>)";
  CHECK(run("lineament enrol m '" + name + "' 500.pgm --crops").status == 0);
  CHECK(run("lineament identify m 500.pgm --crops --json").lines().at(0)["faces"][0]["person"] == name);
  CHECK(run("lineament info m --json").lines().at(0)["people"].back()["person"] == name);
  CHECK(run("lineament forget m '" + name + "'").status == 0);
  CHECK((content_of(path() / "m") == before));

  CHECK(run("lineament enrol m twin 3.pgm --crops").messages == Mention{"3.pgm matches synthetic-3"});
  CHECK(run("lineament forget m synthetic-4").messages == Mention{"still derive from their photos"});
}

TEST_CASE_FIXTURE(Office, "two enrolments at once lose neither person") {
  CHECK(run("lineament enrol m Ada 500.pgm --crops & lineament enrol m Bo 501.pgm --crops; wait").status ==
        0);
  CHECK(run("lineament info m").output == Mention{"people:       22"});
}

TEST_CASE_FIXTURE(Office, "enrol creates a model that does not exist, even twice at once") {
  const Run first =
      run("lineament enrol new Ada 500.pgm --crops & lineament enrol new Bo 501.pgm --crops; wait");
  CHECK(first.messages == Mention{"created the model new"});
  CHECK(run("lineament info new").output == Mention{"people:       2"});
  CHECK(run("lineament verify new Ada 500.pgm --crops").status == 0);
  CHECK(run("lineament enrol other Ada absent.pgm").status == 2);
  CHECK_FALSE(std::filesystem::exists(path() / "other"));
  CHECK(run("lineament enrol no/such Ada 500.pgm").messages == Mention{"there is no folder"});
}

TEST_CASE_FIXTURE(Office, "a model of the earlier default says what training again gains") {
  std::filesystem::copy_file(LINEAMENT_KEPT_MODELS "/default.lmt", path() / "old");
  const Run described = run("lineament info old");
  CHECK(described.output == Mention{"format:       1"});
  CHECK(described.messages == Mention{"training again gains the new one"});
  CHECK(run("lineament forget old Zoë && lineament train staff -o old --crops").messages ==
        Mention{"has gained the new default"});
  CHECK(run("lineament info old").messages.empty());
}

TEST_CASE_FIXTURE(Office, "training again does not lose somebody who was enrolled by hand") {
  REQUIRE(run("lineament enrol m Ada 500.pgm --crops").status == 0);
  CHECK(run("lineament train staff -o m --crops").messages == Mention{"\"Ada\" was enrolled in m"});
  CHECK(run("lineament info m").output == Mention{"Ada"});
  CHECK(run("mkdir staff/Ada && cp 500.pgm staff/Ada && lineament train staff -o m --crops").status == 0);
}

TEST_CASE_FIXTURE(Office, "training again keeps a known person's further photos, and says what it replaces") {
  CHECK(run("lineament enroll m synthetic-3 3.pgm --crops").messages != Mention{"warning"});
  const std::string train = "lineament train staff -o m --crops --method lbph";
  CHECK(run(train).messages == Mention{"5 photos in all, but the source lacks 1"});
  CHECK(run("cp 3.pgm staff/synthetic-3/new.pgm && rm -r staff/synthetic-9 && " + train).messages ==
        Mention{"in place of a model of default that had 1 other person"});
  CHECK(run("lineament enrol m synthetic-4 500.pgm --crops").messages == Mention{"none of them matches"});
}

TEST_CASE_FIXTURE(Office, "a command that fails says why, and changes no file") {
  const std::string model = content_of(path() / "m");
  const std::string photo = content_of(path() / "3.pgm");
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {"enrol m Ada 500.pgm absent.pgm --crops", "absent.pgm: cannot open it"},
           {"enrol m 500.pgm 501.pgm --crops", "name before the images"},
           {"verify m 3.pgm synthetic-3 --crops", "name before the images"},
           {"train m -o staff --crops", "got the folder staff"},
           {"train m -o other --crops", "got a model"},
           {"forget m Ada", "nobody called \"Ada\""},
           {"train staff -o m --crops --method eigen", "eigenfaces,fisherfaces"},
           {"train staff -o m --crops --false-accept 0.0001", "500 strangers"},
           {"train staff -o 3.pgm --crops", "is not a lineament model"},
           {"identify m 3.pgm", "was trained on crops"},
           {"detect 3.pgm --smallest 4", "12"},
           {"identify 3.pgm m --crops", "3.pgm: it is not a lineament model"},
           {"evaluate staff --crops --report 3.pgm", "ends in .html"},
           {"evaluate staff --crops --false-accept 2", "expected a false-accept rate"},
           {"evaluate staff --test staff --crops", "no probe is a new photo"},
           {"identify m", "IMAGE is required"}}) {
    const Run done = run("lineament " + command);
    CHECK_MESSAGE(done.status == 2, done.messages);
    CHECK(done.messages == Mention{cause});
  }
  CHECK((content_of(path() / "m") == model));
  CHECK((content_of(path() / "3.pgm") == photo));
}

#if !defined(LINEAMENT_SANITIZED)  // sanitizers reserve terabytes
TEST_CASE_FIXTURE(Office, "input past a limit is refused within 300 MB") {
  write("wide.pgm", "P5 60000 60000 255\n");
  std::filesystem::resize_file(write("long.pgm", "P5 9 9 255\n"), 2'000'000'000);
  std::filesystem::resize_file(write("deep.pbm", "P4 16000 16000\n"), 40'000'000);
  std::filesystem::resize_file(write("long.csv", "a;b\n"), 300'000'000);
  write("wide.csv", "a" + std::string(8'000'000, ',') + "b");
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {"detect wide.pgm --threads 1", "wide.pgm: expected an image of 1 to 65535 pixels a side"},
           {"detect long.pgm --threads 1", "long.pgm: expected a file of at most"},
           {"detect deep.pbm --threads 1", "deep.pbm: there is not enough memory"},
           {"train long.csv -o x --threads 1", "long.csv: expected a file of at most"},
           {"train wide.csv -o x --threads 1", "wide.csv: line 1: expected at most"},
           {"identify m 3.pgm --crops --threads 1000000", "1 to 4096 threads"}}) {
    const Run done = run("ulimit -v 280000; lineament " + command);
    CHECK(done.status == 2);
    CHECK(done.messages == Mention{cause});
  }
}
#endif

TEST_CASE_FIXTURE(Office, "with too few people the user is told what to do") {
  const Run trained = run(
      "mkdir few && mv staff/synthetic-[34] few && lineament train few -o m --crops --method fisherfaces");
  CHECK(trained.status == 0);
  CHECK(trained.messages == Mention{"--strangers"});
  const Json face = run("lineament identify m 3.pgm --crops --json").lines().at(0)["faces"][0];
  CHECK(face["person"].is_null());
  CHECK(face["candidates"][0]["person"] == "synthetic-3");
}

TEST_CASE_FIXTURE(Office, "every command has help") {
  for (const std::string command :
       {"train", "enrol", "forget", "identify", "verify", "upscale", "evaluate", "info"}) {
    CHECK(run("lineament --help").output == Mention{command});
    CHECK(run("lineament " + command + " --help").output == Mention{"Usage: lineament " + command});
  }
}

TEST_CASE_FIXTURE(Office, "upscale writes a face for each image, and replaces no input or other result") {
  const std::string tiny = lm::encode_pgm(lm::testing::draw_face(3, 10, {8, 8}));
  write("in/a.b.pgm", tiny);
  write("other/a.b.png", tiny);
  CHECK(run("lineament upscale m in/a.b.pgm -o out").messages == Mention{"--method alsr"});
  REQUIRE(run("lineament train staff -o m --crops --method alsr").status == 0);

  const Run done = run("lineament upscale m absent.pgm in/a.b.pgm -o out/new");
  CHECK(done.status == 2);
  CHECK(done.messages == Mention{"an estimate"});
  CHECK(run("lineament upscale m in/a.b.pgm -o out/new --format pgm").status == 0);
  CHECK(content_of(path() / "out/new/a.b.pgm").starts_with("P5\n48 64\n255\n"));
  CHECK((lm::read_image(path() / "out/new/a.b.png") == lm::read_image(path() / "out/new/a.b.pgm")));

  CHECK(run("lineament upscale m in/a.b.pgm -o in/../in --format pgm").messages ==
        Mention{"would replace the input"});
  CHECK(run("lineament upscale m in/a.b.pgm other/a.b.png -o out").messages ==
        Mention{"would replace the result"});
  CHECK(run("ln in/a.b.pgm out && lineament upscale m in/a.b.pgm -o out --format pgm").messages ==
        Mention{"not an earlier result"});
  CHECK(content_of(path() / "in/a.b.pgm") == tiny);
}

TEST_CASE_FIXTURE(Office, "evaluate compares methods as a table, as JSON and as a page") {
  const Run folded =
      run("lineament evaluate --method lbph staff --method eigenfaces --crops --json --report r.html");
  CHECK(folded.status == 0);
  const std::vector<Json> lines = folded.lines();
  REQUIRE(lines.size() == 2);
  CHECK(lines[0]["method"] == "lbph");
  CHECK(lines[0]["rank1"]["value"] > 0.9);
  CHECK(lines[0]["strangers_named"]["trials"] == 48);  // 4 people in each of 3 folds
  CHECK(content_of(path() / "r.html") == Mention{"<h2>eigenfaces</h2>"});
  CHECK(content_of(path() / "r.html") == Mention{"evaluate --method lbph staff --method eigenfaces"});
  CHECK(lines[0]["people"].size() == 20);
  CHECK(lines[0]["naming_by_rate"][0]["false_accept"] == 0.01);
  CHECK(lines[0]["naming_by_rate"][0]["named"] == lines[0]["named"]);

  write("probes.csv", "3.pgm;synthetic-\uFF13\nstaff/synthetic-0/0.pgm;synthetic-0\n");
  const Run tested = run("lineament evaluate staff --test probes.csv --method default --crops");
  CHECK(tested.output == Mention{"100.0 (20.7-100.0)"});
  CHECK(tested.messages == Mention{"1 probe that is a copy"});
}

TEST_CASE_FIXTURE(Office, "from photos to named faces") {
  using lm::testing::DrawnScene;
  const auto photo = [&](const std::string& name, const DrawnScene& scene) {
    write(name, lm::encode_pgm(scene.draw()));
  };
  for (lm::Index i = 0; i < 60; ++i)
    photo(lm::detail::text("photos/synthetic-", i / 3, '/', i, ".pgm"),
          {{160, 160}, {{i / 3, {80, 80}, 100, 0, i % 3}}});
  const DrawnScene party{{320, 240}, {{3, {80, 100}, 100, 0.2, 9}, {500, {230, 130}, 90, -0.2, 9}}};
  photo("party.pgm", party);
  photo("photos/synthetic-0/two.pgm", party);
  photo("photos/synthetic-0/none.pgm", {});
  photo("photos/Faceless/none.pgm", {});
  photo("new.pgm", {{200, 200}, {{500, {90, 100}, 110}}});

  const Run trained = run("lineament train photos -o p");
  REQUIRE(trained.status == 2);  // for the person who is left out
  CHECK(trained.messages == Mention{"none.pgm: no face was found"});
  CHECK(trained.messages == Mention{"two.pgm: it shows 2 faces"});
  CHECK(trained.messages == Mention{"\"Faceless\" has no usable photo, and is not enrolled"});

  const auto names = [&](const std::string& arguments) {
    std::set<std::string> seen;
    const Json line = run("lineament identify p --json " + arguments).lines().at(0);
    for (const Json& face : line["faces"])
      seen.insert(face["person"].is_null() ? "?" : face["person"].get<std::string>());
    return seen;
  };
  CHECK(names("party.pgm --draw out") == std::set<std::string>{"synthetic-3", "?"});
  CHECK(lm::read_image(path() / "out/party.faces.png").size() == party.size);
  CHECK(names("photos/synthetic-0/none.pgm").empty());
  photo("crop.pgm", {{80, 90}, {{4, {40, 42}, 90, 0, 9}}});
  CHECK(names("crop.pgm --crops") == std::set<std::string>{"synthetic-4"});

  const Json found = run("lineament detect party.pgm --json").lines().at(0)["faces"];
  REQUIRE(found.size() == 2);
  CHECK(found[0]["points"].size() == 5);
  CHECK_FALSE(found[0].contains("person"));
  CHECK(found[0]["score"] > found[1]["score"]);
  CHECK(run("lineament detect party.pgm --smallest 120").output == "party.pgm: no face\n");

  CHECK(run("lineament verify p synthetic-4 crop.pgm").status == 0);
  CHECK(run("lineament verify p synthetic-3 party.pgm").messages == Mention{"party.pgm: it shows 2 faces"});
  CHECK(run("lineament enrol p Ada party.pgm").status == 2);
  CHECK(run("lineament enrol p Ada photos/synthetic-0/none.pgm --crops").status == 2);
  CHECK(run("lineament enrol p Ada new.pgm party.pgm").messages ==
        Mention{"enrolled 2 photos"});  // the first finds her
  CHECK(names("party.pgm") == std::set<std::string>{"synthetic-3", "Ada"});
  CHECK(run("lineament evaluate photos --method lbph").messages == Mention{"photos with no dominant face"});

#if defined(LINEAMENT_VIDEO)
  std::string clip = "YUV4MPEG2 W320 H240 F25:1 Cmono\n";
  for (int frame = 0; frame < 12; ++frame) {
    const lm::Image image = DrawnScene{{320, 240}, {{3, {80.0 + 9 * frame, 120}, 100, 0, 9}}}.draw();
    clip.append("FRAME\n").append(image.row(0), image.row(0) + image.size().area());
  }
  write("clip.y4m", clip);
  CHECK(run("'" LINEAMENT_VIDEO "' p clip.y4m").output ==
        "frame 0, track 0: unknown\nframe 1, track 0: synthetic-3\n");
#endif
}

#if defined(LINEAMENT_SIMULATOR)
TEST_CASE_FIXTURE(Office, "the simulated core gives the same answers, and its cycles") {
  const std::string command = "lineament identify m 3.pgm 500.pgm --crops --json";
  const Run simulated = run(command + " --device fpga-sim");
  CHECK(simulated.messages == Mention{"products on the device"});
  std::vector<Json> lines = simulated.lines();
  for (Json& line : lines) {
    CHECK(line["device_cycles"] > 0);
    line.erase("device_cycles");
  }
  CHECK(lines == run(command).lines());
}
#endif

TEST_SUITE_END();

}  // namespace program_test
