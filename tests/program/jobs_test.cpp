// The everyday jobs, through the program, on the samples of Getting started.
#include <map>

#include <lineament/face/photos.hpp>
#include <lineament/gallery/empty.hpp>
#include <lineament/io/read_image.hpp>
#include <lineament/match/nearest_neighbour.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "support/checks.hpp"
#include "support/shell.hpp"

namespace jobs_test {

TEST_SUITE_BEGIN("program");

namespace {

/// `s/` holds the samples, and `m` is a model of their staff.
class Samples : public Shell {
 public:
  Samples() {
    static const Shell drawn;
    static const int status = drawn.run("'" LINEAMENT_SAMPLES "' s && lineament train s/staff -o m").status;
    REQUIRE(status == 0);
    std::filesystem::copy(drawn.path(), path(), std::filesystem::copy_options::recursive);
  }

  /// The command must fail, and say this.
  void refuses(const std::string& command, const char* words) const {
    const Run done = run(command);
    CAPTURE(command);
    CHECK(done.status == 2);
    CHECK(done.messages == Mention{words});
  }

  static std::vector<std::string> events_of(const Run& done) {
    std::vector<std::string> events;
    for (const Json& line : done.lines())
      events.push_back(line["event"].get<std::string>() + ' ' +
                       (line["person"].is_null() ? "-" : line["person"].get<std::string>()));
    return events;
  }
};

}  // namespace

TEST_CASE_FIXTURE(Samples, "vectors pass from embed and from a model into another model") {
  const std::vector<Json> lines = run("lineament embed s/staff/synthetic-1 --json").lines();
  REQUIRE(lines.size() == 4);
  CHECK(lines[0]["faces"][0]["embedding"].size() == 256);
  CHECK(lines[0]["faces"][0]["version"] == "lineament-1");

  REQUIRE(run("lineament embed s/staff/synthetic-1 s/unsorted/20.png --json >v && lineament enrol n "
              "synthetic-1 --vectors v")
              .status == 0);
  const std::string held = run("lineament info m synthetic-1 --json").output;
  CHECK(run("lineament info n synthetic-1 --json").output == held);
  write("held", held);
  CHECK(run("lineament enrol o Ada --vectors held && lineament verify o Ada s/staff/synthetic-1/1.png")
            .status == 0);
  refuses("lineament enrol n Bo --vectors s/door.y4m", "expected what embed --json prints");
  refuses("lineament enrol n Bo", "expected photos of Bo");
}

TEST_CASE_FIXTURE(Samples, "compare needs no model") {
  CHECK(run("lineament compare s/unsorted/0.png s/unsorted/4.png").output.starts_with("same (score 0."));
  const Run others = run("lineament compare s/unsorted/0.png s/unsorted/1.png --json");
  CHECK(others.status == 0);
  CHECK(others.lines().at(0)["answer"] != "same");
  refuses("lineament compare s/unsorted/0.png s/unsorted/20.png", "20.png: it shows 2 faces");
}

TEST_CASE_FIXTURE(Samples, "group writes a folder or a list that train reads, and replaces nothing") {
  REQUIRE(run("mkdir s/unsorted/more && mv s/unsorted/4.png s/unsorted/more/0.png && mv s/unsorted/5.png "
              "'s/unsorted/=a;\"b\".png'")
              .status == 0);
  write("s/unsorted/bad.jpg", "text");
  const Run done = run("lineament group s/unsorted --json -o sorted");
  CHECK(done.status == 2);
  std::map<int, int> sizes;
  for (const Json& line : done.lines()) {
    for (const Json& face : line["faces"]) ++sizes[face["group"]];
  }
  CHECK((sizes == std::map<int, int>{{1, 6}, {2, 6}, {3, 5}, {4, 5}}));
  CHECK(run("lineament train sorted -o g && lineament info g").output ==
        Mention{"person-001 (6 templates)\n  person-002 (6 templates)"});
  CHECK(run("find s/unsorted -type f | wc -l").output == "22\n");

  CHECK(run("lineament group s/unsorted -o lists/all.csv").messages == Mention{"left out 2 faces"});
  CHECK(run("lineament train lists/all.csv -o h && lineament info h --json").lines().at(0)["people"].size() ==
        4);
  for (const std::string taken : {"sorted", "lists/all.csv", "s/unsorted", "m"})
    refuses("lineament group s/unsorted -o " + taken, "nothing is ever replaced");
  refuses("mkdir empty && lineament group empty", "holds no image");
  CHECK(run("lineament detect s/unsorted --draw drawn; ls drawn/0.faces.png drawn/more/0.faces.png").status ==
        0);
}

TEST_CASE_FIXTURE(Samples, "a gallery is corrected") {
  const auto photos_of = [&](const std::string& person) { return run("lineament info m " + person).output; };
  REQUIRE(run("lineament rename m synthetic-0 Ada").status == 0);
  CHECK(photos_of("Ada") == "1\t0.png\n2\t10.png\n3\t15.png\n4\t5.png\n");
  CHECK(run("lineament enrol m Ada s/staff/synthetic-0").messages == Mention{"enrolled 0 photos"});
  refuses("lineament forget m Ada s/unsorted/0.png", "is not among the photos of Ada");
  refuses("lineament forget m Ada mistyped/0.png", "mistyped/0.png");
  refuses("lineament enrol Ada m s/unsorted/0.png", "expected the model first");
  refuses("lineament forget m Ada --photo 5", "no photo 5");
  CHECK(run("lineament forget m Ada s/staff/synthetic-0/10.png 15.png --photo 1").messages ==
        Mention{"erased 3 templates of Ada: #1 0.png, #2 10.png, #3 15.png"});
  CHECK(photos_of("Ada") == "1\t5.png\n");

  refuses("lineament enrol m Bo s/unsorted/20.png", "none is clearly the largest");
  refuses("lineament enrol m Bo s/unsorted/20.png --face 3", "no face 3");
  REQUIRE(run("lineament enrol m Bo s/unsorted/20.png --face 2").status == 0);
  const Json faces = run("lineament identify m s/unsorted/20.png --json").lines().at(0)["faces"];
  CHECK((faces[0]["person"].is_null() && faces[1]["person"] == "Bo"));

  refuses("lineament rename m Bo Ada", "merge");
  CHECK(run("lineament merge m Bo Ada").messages == Mention{"who now has 2 photos"});
  CHECK(run("lineament forget m Ada s/unsorted/20.png").status == 0);
  CHECK(photos_of("Ada") == "1\t5.png\n");
  refuses("lineament identify m s/unsorted --false-accept 1e-6", "needs");
}

TEST_CASE_FIXTURE(Samples, "train leaves out a bystander with any method, unless it is told to keep all") {
  REQUIRE(run("cp s/unsorted/0.png s/staff/synthetic-2/bystander.png").status == 0);
  for (const std::string method : {"default", "lbph"})
    CHECK(run("lineament train s/staff -o n --method " + method).messages ==
          Mention{"bystander.png: it is unlike the other photos"});
  CHECK(run("lineament train s/staff -o n --keep-all && lineament info n synthetic-2").output ==
        Mention{"bystander.png"});
}

TEST_CASE_FIXTURE(Samples, "enrol leaves out a bystander too") {
  REQUIRE(run("lineament enrol m Ada s/unsorted/0.png").status == 0);
  CHECK(run("lineament enrol m Ada s/unsorted/[1459].png").messages == Mention{"enrolled 1 photo of Ada"});
  CHECK(run("lineament enrol m Bo s/unsorted/[1259].png").messages ==
        Mention{"left out s/unsorted/2.png: it is unlike"});
  CHECK(run("lineament enrol m Bo s/unsorted/2.png").messages == Mention{"none of them matches"});
}

TEST_CASE_FIXTURE(Samples, "train does not drop an enrolled photo for another of the same name") {
  REQUIRE(run("cp -r s/staff new && cp s/unsorted/0.png new/synthetic-0/0.png").status == 0);
  REQUIRE(
      run("lineament forget m synthetic-0 --photo 1 && lineament enrol m synthetic-0 new/synthetic-0/0.png")
          .status == 0);
  refuses("lineament train s/staff -o m", "the source lacks 1");
  CHECK(run("rm new/synthetic-0/5.png && lineament train new -o m --keep-all").status == 0);
}

TEST_CASE_FIXTURE(Samples,
                  "train knows an enrolled photo by its content, with no file name or another framing") {
  auto gallery = lm::AnyRecogniser::load(path() / "m");
  gallery.enrol("Ada", lm::portrait(lm::read_image(path() / "s/unsorted/0.png")));
  gallery.save(path() / "m");
  REQUIRE(run("mkdir s/staff/Ada && cp s/unsorted/1.png s/staff/Ada/0.png").status == 0);
  refuses("lineament train s/staff -o m", "the source lacks 1");
  REQUIRE(run("lineament forget m Ada && lineament enrol m Ada s/unsorted/0.png").status == 0);
  refuses("lineament train s/staff -o m --method lbph", "the source lacks 1");
  CHECK(
      run("cp s/unsorted/0.png s/staff/Ada/other.png && lineament train s/staff -o m --method lbph").status ==
      0);
}

TEST_CASE_FIXTURE(Samples, "train lists all that it cannot use, saves the rest, and fails") {
  write("s/staff/synthetic-0/cut.png", content_of(path() / "s/unsorted/0.png").substr(0, 999));
  write("s/staff/Ada/text.jpg", "text");
  write("s/staff/Flat/0.pgm", "P5 64 64 255 " + std::string(4096, 'a'));
  REQUIRE(run("mkdir s/staff/Empty").status == 0);
  for (const std::string mode : {"", " --crops"}) {
    const Run done = run("rm -f n; lineament train s/staff -o n" + mode);
    CHECK(done.status == 2);
    for (const char* fault : {"cut.png", "text.jpg", "\"Ada\" has no usable", "\"Flat\" has no usable",
                              "\"Empty\" holds no image"})
      CHECK(done.messages == Mention{fault});
    CHECK(run("lineament info n").output == Mention{"people:       5"});
  }
  write("list.csv", "gone.png;Ada\ns/unsorted/0.png;Bo\nlost.png;Bo\n");
  refuses("lineament train list.csv -o o", "line 3: there is no file");
  CHECK(run("lineament info o").output == Mention{"people:       1"});
}

TEST_CASE_FIXTURE(Samples, "forget waits for a train that is running, so the person stays erased") {
  // The list is a pipe, so train is known to be at work once it can be written to.
  const Run done =
      run("mkfifo list && { lineament train list -o m & exec 3>list; lineament forget m Ada 2>waited 3>&- & "
          "until [ -s waited ]; do sleep 0.05; done; printf 's/unsorted/0.png;Ada\\ns/unsorted/1.png;Bo\\n' "
          ">&3; exec 3>&-; wait; cat waited; }");
  CHECK(done.output == Mention{"waiting for another command"});
  CHECK(run("lineament info m").output.ends_with("people:       1\n  Bo (1 template)\n"));
}

TEST_CASE_FIXTURE(Samples, "only our own outputs are replaced, and words are taken as typed") {
  const std::string draw = "lineament detect s/unsorted/0.png --draw out";
  CHECK(run(draw + " && " + draw).status == 0);
  REQUIRE(run("ffmpeg -v error -y -i s/unsorted/0.png out/0.faces.png").status == 0);
  refuses(draw, "not an earlier result");

  const std::string report = "lineament evaluate s/staff --method default --report index.html";
  CHECK(run(report + " && " + report).status == 0);
  write("index.html", "<!doctype html>\n<p>Somebody's page");
  refuses(report, "not an earlier report");

  const Json line =
      run("cp s/unsorted/0.png '[x]' && lineament identify m '[x]' --json --top 09").lines().at(0);
  CHECK((line["image"] == "[x]" && line["faces"][0]["candidates"].size() == 5));
  refuses("lineament identify m '[x]' --top 0x2", "--top");
}

TEST_CASE_FIXTURE(Samples, "a name is found however it is typed, and nothing invisible is kept") {
  REQUIRE(run("lineament rename m synthetic-0 'Zoe\u0308\u202E\u202C'").status == 0);
  CHECK(run("lineament info m").output == Mention{"  Zo\u00EB ("});
  CHECK(run("lineament verify m 'Z\u200Boe\u0308' s/staff/synthetic-0/0.png").status == 0);
  refuses("lineament enrol m 'Zo\u00CB' s/unsorted/0.png", "differ only in case");
  refuses("lineament rename m synthetic-1 'Zo\u00CB'", "differ only in case");
  CHECK(run("lineament rename m 'Zo\u00EB' 'Zo\u00CB' && lineament forget m 'ZoE\u0308'").status == 0);
}

TEST_CASE_FIXTURE(Samples, "watch logs each visit, and ends it when the video is cut") {
  const Run whole = run("lineament watch m s/door.y4m --json");
  CHECK(whole.status == 0);
  CHECK((events_of(whole) == std::vector<std::string>{"arrived -", "named synthetic-1", "left synthetic-1",
                                                      "arrived -", "named synthetic-3", "left synthetic-3",
                                                      "arrived -", "left -"}));
  CHECK(whole.lines().at(3)["seconds"] == 3.5);

  const Run cut = run("head -c 500000 s/door.y4m | lineament watch m - --json");
  CHECK(cut.status == 2);
  CHECK(cut.messages == Mention{"cut short"});
  CHECK((events_of(cut) == std::vector<std::string>{"arrived -", "named synthetic-1", "left synthetic-1"}));
  CHECK(cut.lines().at(0).contains("time"));
  const Run paused = run(
      "ffmpeg -v error -i s/door.y4m -vf 'trim=end=2,setpts=PTS+gte(N\\,10)*600/TB' -fps_mode passthrough "
      "-c:v ffv1 "
      "-metadata title='[error] File ended prematurely' paused.mkv && lineament watch m paused.mkv --json");
  CHECK(paused.status == 0);
  CHECK(std::ranges::count(events_of(paused), "left synthetic-1") == 2);
  refuses("mkfifo quiet && lineament watch m quiet --timeout 0.2", "quiet: ");
}

TEST_CASE_FIXTURE(Shell, "info describes a model that the program cannot run") {
  auto gallery = lm::empty_gallery(lm::pipeline(lm::NearestNeighbour<lm::Cosine>{}), lm::Threshold{0.4}, 3);
  gallery.enrol("Ada", lm::Vector<float>::Ones(3));
  gallery.save(path() / "own.lmt");
  CHECK(run("lineament info own.lmt").output ==
        Mention{"0.4, as its maker stated\npeople:       1\n  Ada (1 template)"});
  const Json described = run("lineament info own.lmt --json").lines().at(0);
  CHECK((described["stages"] == "float: nearest(cosine)" && described["runs_here"] == false &&
         described["dimension"] == 3));
}

TEST_SUITE_END();

}  // namespace jobs_test
