#include <stb_image.h>

#include <lineament/face/portraits.hpp>
#include <lineament/image/orientation.hpp>
#include <lineament/io/annotate.hpp>
#include <lineament/io/child_process.hpp>
#include <lineament/io/names.hpp>
#include <lineament/io/netpbm.hpp>
#include <lineament/io/read_faces.hpp>
#include <lineament/io/write_image.hpp>
#include <lineament/recipes/standard.hpp>
#include <lineament/testing/drawn_faces.hpp>

#include "encoders.hpp"
#include "support/checks.hpp"
#include "support/folder.hpp"
#include "support/property.hpp"
#if !defined(_WIN32)
#include "support/limits.hpp"
#endif

namespace io_test {

using lm::Index;
using lm::PixelFormat;
using namespace std::string_literals;

TEST_SUITE_BEGIN("io");

namespace {

const lm::Image face = lm::testing::draw_face(0, 0, {23, 28});

lm::Image decode(const std::string& bytes) { return lm::decode_image(std::as_bytes(std::span(bytes))); }

/// The largest difference from `face`, in levels of 255.
double error_of(const std::string& bytes) {
  const lm::Image image = decode(bytes);
  REQUIRE(image.size() == face.size());
  return 255 * (lm::to_grey<double>(image) - lm::to_grey<double>(face)).cwiseAbs().maxCoeff();
}

/// The face in every channel but a fourth, which is given.
lm::Image spread(PixelFormat format, std::uint8_t fourth = 255) {
  lm::Image image(face.size(), format);
  const Index channels = bytes_per_pixel(format);
  for (Index i = 0; i < face.size().area() * channels; ++i)
    image.row(0)[i] = i % channels == 3 ? fourth : face.row(0)[i / channels];
  return image;
}

std::vector<int> levels(const std::string& bytes) {
  const lm::Image grey = lm::to_image(lm::to_grey(decode(bytes)));
  return {grey.row(0), grey.row(0) + grey.size().area()};
}

/// Two pixels, black then white.
const std::string gif = "GIF89a\2\0\1\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\2\0\1\0\0\2\2\x44\x0a\0;"s;

}  // namespace

TEST_CASE("alpha, palette, deep and CMYK pixels give what the plain copy gives") {
  std::vector<std::uint8_t> palette;
  for (int i = 0; i < 3 * 256; ++i) palette.push_back(static_cast<std::uint8_t>(i / 3));
  const std::vector<std::uint16_t> deep = [] {
    std::vector<std::uint16_t> values(face.row(0), face.row(0) + face.size().area());
    for (std::uint16_t& value : values) value = static_cast<std::uint16_t>(value * 257);
    return values;
  }();
  CHECK(error_of(lm::encode_pgm(face)) == 0);
  CHECK(error_of(encoders::png(face.row(0), face.size(), PNG_FORMAT_GRAY)) == 0);
  CHECK(error_of(encoders::png(spread(PixelFormat::rgba8, 100).row(0), face.size(), PNG_FORMAT_RGBA)) == 0);
  CHECK(error_of(encoders::png(face.row(0), face.size(), PNG_FORMAT_RGB_COLORMAP, palette.data())) == 0);
  CHECK(error_of(encoders::png(deep.data(), face.size(), PNG_FORMAT_LINEAR_Y)) == 0);
  CHECK(error_of(encoders::bmp(spread(PixelFormat::rgb8))) == 0);
  CHECK(error_of(encoders::jpeg(face, JCS_GRAYSCALE)) < 2.5);
  CHECK(error_of(encoders::jpeg(spread(PixelFormat::rgb8), JCS_RGB, 0, true)) < 2.5);
  CHECK(error_of(encoders::jpeg(spread(PixelFormat::rgba8), JCS_CMYK)) < 2.5);

  lm::Image black_only = spread(PixelFormat::rgba8);
  for (Index i = 0; i < 4 * face.size().area(); ++i)
    black_only.row(0)[i] = i % 4 == 3 ? face.row(0)[i / 4] : 255;
  CHECK(error_of(encoders::jpeg(black_only, JCS_CMYK)) < 2.5);
  CHECK(levels(gif) == std::vector{0, 255});
}

TEST_CASE("every kind of Netpbm is read") {
  for (const std::string& file :
       {"P1 2 1 10"s, "P2\n# note\n2 1\n15\n0 15\n"s, "P3 2 1 1 0 0 0 1 1 1"s, "P4 2 1\n\x80"s,
        "P5 2 1 65535\n\0\0\xff\xff"s, "P5\r\n2 1\r\n255\r\n\0\xff"s, "P6 2 1 255\n\0\0\0\xff\xff\xff"s,
        "P7\nWIDTH 2\nHEIGHT 1\nDEPTH 2\nMAXVAL 3\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\0\3\3\3"s}) {
    CHECK_MESSAGE(levels(file) == (std::vector{0, 255}), file);
  }
  CHECK(levels("P5 2 1 255\n\n ") == std::vector{10, 32});
  CHECK_FAILS(FileError, "at most 15, got 16", decode("P2 1 1 15 16"));
  CHECK_FAILS(FileError, "cut short", decode("P5 16000 16000 255\n"));
  CHECK_FAILS(FileError, "got 99999x99999", decode("P5 99999 99999 255\n"));
}

TEST_CASE("a phone's portrait comes out upright") {
  for (int tag = 1; tag <= 8; ++tag) {
    const int inverse = tag == 6 || tag == 8 ? 14 - tag : tag;
    CHECK_MESSAGE(error_of(encoders::jpeg(lm::upright(face, inverse), JCS_GRAYSCALE, tag)) < 2.5, tag);
  }
}

TEST_CASE("a cut image is an error, and a damaged one never crashes") {
  for (const std::string& whole :
       {encoders::jpeg(face, JCS_GRAYSCALE, 1), encoders::jpeg(face, JCS_GRAYSCALE, 0, true),
        encoders::png(face.row(0), face.size(), PNG_FORMAT_GRAY), encoders::bmp(spread(PixelFormat::rgb8)),
        lm::encode_pgm(face), gif}) {
    for (std::size_t length = 0; length + 4 < whole.size(); length += 7)
      CHECK_THROWS_AS(decode(whole.substr(0, length)), lm::FileError);
    check_property([&] {
      std::string damaged = whole;
      lm::detail::at(damaged, any_from(0, std::ssize(whole) - 1)) = static_cast<char>(any_from(0, 255));
      try {
        RC_ASSERT(decode(damaged).size().area() > 0);
      } catch (const lm::FileError& error) {
        RC_ASSERT(*error.what() != '\0');
      }
    });
  }
}

TEST_CASE("a webcam's JPEG gives the pixels of a clean one") {
  for (const bool progressive : {false, true}) {
    const std::string clean = encoders::jpeg(spread(PixelFormat::rgb8), JCS_RGB, 0, progressive, 1);
    std::string padded = clean;
    for (std::size_t at = padded.size() - 2; at > clean.find("\xFF\xDA"); --at) {
      if (padded[at] == '\xFF' && (padded[at + 1] & 0xF8) == 0xD0) padded.insert(at, 12, '\0');
    }
    REQUIRE(padded != clean);
    CHECK(decode(padded) == decode(clean));
    CHECK(decode(clean.substr(0, clean.size() - 2)) == decode(clean));
    for (std::size_t length = 0; length + 2 < clean.size(); ++length)
      CHECK_THROWS_AS(decode(clean.substr(0, length)), lm::FileError);
  }
}

TEST_CASE("a host's settings for stb do not reach ours, nor ours the host's") {
  const std::string bmp = encoders::bmp(spread(PixelFormat::rgb8));
  stbi_set_flip_vertically_on_load(1);
  CHECK(error_of(bmp) == 0);
  const std::string pgm = "P5 1 2 255\nab";
  int width = 0;
  int height = 0;
  stbi_uc* const theirs = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(pgm.data()),
                                                static_cast<int>(pgm.size()), &width, &height, nullptr, 1);
  CHECK((theirs != nullptr && theirs[0] == 'b'));
  stbi_image_free(theirs);
  stbi_set_flip_vertically_on_load(0);
}

TEST_CASE("a file is read by its content, and an unreadable one is named with the cause") {
  Folder folder;
  CHECK((lm::read_image(folder.write("face.jpg", lm::encode_pgm(face))) == face));
  CHECK_FAILS(
      FileError,
      "a.png: expected a JPEG, PNG, WebP, HEIC, AVIF, TIFF, GIF, BMP or Netpbm image, got an empty file",
      lm::read_image(folder.write("a.png", "")));
  CHECK_FAILS(FileError, "WebP", lm::read_image(folder.write("b.jpg", "RIFF....WEBPVP8 ")));
  CHECK_FAILS(FileError, "c.jpg: cannot open it", lm::read_image(folder / "c.jpg"));
}

TEST_CASE("crops are kept in grey, and shrunk only beyond their budget") {
  Folder folder;
  const lm::Image large = lm::testing::draw_face(0, 0, {100, 300});
  const std::vector<lm::FaceFile> files{
      {folder.write("colour", encoders::bmp(spread(PixelFormat::rgb8))), "Ada"},
      {folder.write("large", lm::encode_pgm(large)), "Ada"}};
  CHECK((lm::read_crops(files).samples[1] == large));
  const lm::Faces crops = lm::read_crops(files, {.most_bytes = 1000});
  CHECK((crops.samples[0] == face));
  CHECK(relative_error(wide(lm::to_grey(crops.samples[1])),
                       wide(lm::resampled(lm::to_grey(large), {100, 128}))) < 0.005);
}

TEST_CASE("a folder gives its people in order, without the litter") {
  Folder folder;
  const std::vector<lm::FaceFile> expected{{folder.write("Ada/1.PGM", lm::encode_pgm(face)), "Ada"},
                                           {folder.write("Ada/trip/no extension", gif), "Ada"},
                                           {folder.write(u8"李/1.gif", gif), "李"}};
  for (const char* litter : {".DS_Store", "README.txt", "Ada/Thumbs.db", "Ada/._1.PGM", "__MACOSX/Ada/1.jpg"})
    folder.write(litter, "litter");
  CHECK((lm::list_faces(folder.path()) == expected));
  CHECK((lm::read_faces(folder.path()).samples[0] == face));

#if !defined(_WIN32)
  SUBCASE("a linked folder") {
    std::filesystem::create_directory_symlink("../Ada/trip", folder / "李/more");
    CHECK(lm::list_faces(folder.path()).size() == 4);
    std::filesystem::create_directory_symlink(".", folder / "李/loop");
    CHECK_FAILS(FileError, "symbolic links", lm::list_faces(folder.path()));
  }
#endif
  SUBCASE("a damaged photo") {
    folder.write("Ada/2.jpg", "\xFF\xD8\xFF");
    CHECK_FAILS(FileError, "2.jpg: cannot decode the JPEG", lm::read_faces(folder.path()));
  }
  SUBCASE("a person with no photo") {
    folder.write("Bo/notes.txt", "");
    CHECK_FAILS(FileError, "\"Bo\" holds no image", lm::read_faces(folder.path()));
  }
  SUBCASE("a photo of nobody") {
    folder.write("loose.gif", gif);
    CHECK_FAILS(FileError, "loose.gif is in none", lm::read_faces(folder.path()));
    CHECK(lm::read_strangers(folder.path()).samples.size() == 4);
  }
}

#if !defined(_WIN32)
TEST_CASE("what the user may not read is reported, and the rest of the folder is listed") {
  const OrdinaryUser user;
  Folder folder;
  folder.write("Ada/1.gif", gif);
  folder.write("Bo/1.gif", gif);
  std::filesystem::permissions(folder.write("Ada/notes.txt", "private"), {});
  std::filesystem::permissions(folder / "Bo", {});
  std::string faults;
  CHECK(lm::list_faces(folder.path(), lm::Unnamed::error, [&](const std::string& fault) {
          faults += fault;
        }).size() == 1);
  CHECK(faults == Mention{"notes.txt"});
  CHECK(faults == Mention{"Bo: Permission denied"});
  CHECK_FAILS(FileError, "notes.txt", lm::list_faces(folder.path()));
  CHECK_FAILS(FileError, "notes.txt", lm::list_images(folder.path()));
  std::filesystem::permissions(folder / "Bo", std::filesystem::perms::owner_all);
}

TEST_CASE("an image that does not fit on the disk leaves no file") {
  const Folder folder;
  limit_file_size(100, SIG_IGN);
  const std::string message = message_of<lm::FileError>([&] { lm::write_image(folder / "a.png", face); });
  limit_file_size(RLIM_INFINITY, SIG_DFL);
  CHECK(message == Mention{"cannot write it"});
  CHECK(folder.entries() == 0);
}
#endif

TEST_CASE("a list from Windows or Excel gives what a clean one gives") {
  Folder folder;
  const std::vector<lm::FaceFile> expected{{folder.write("a/1.gif", gif), "Ada L"},
                                           {folder.write("b/2.gif", gif), "Bo"}};
  std::string utf16 = "\xFF\xFE";
  for (const char c : "a/1.gif\tAda L\r\nb/2.gif\tBo\r\n"s) utf16 += {c, '\0'};
  for (const std::string& list :
       {"a/1.gif;Ada L\nb/2.gif;Bo\n"s,
        "\xEF\xBB\xBF"
        "a\\1.gif;Ada L\r\nb\\2.gif;Bo"s,
        "a/1.gif,Ada L\rb/2.gif,Bo\r"s, "sep=;\n\"a/1.gif\"; \"Ada L\" ;;\n;;\n\nb/2.gif;Bo\xC2\xA0;;\n"s,
        "# staff\npath;person\na/1.gif;Ada L\nb/2.gif;Bo\n"s,
        "Name,Age,File name\nAda L,36,a/1.gif\nBo,,b/2.gif\n"s,
        ",path,person\n0,a/1.gif,Ada L\n1,b/2.gif,Bo\n"s, ";a/1.gif;Ada L\n;b/2.gif;Bo\n"s,
        "Photo,Full name,Class\na/1.gif,Ada L,5B\nb/2.gif,Bo,5B\n"s,
        "class,path,person\n5B,a/1.gif,Ada L\n,b/2.gif,Bo\n"s,
        "# a, b\n# c, d\n# e, f\n# g, h\nperson;path\nAda L;a/1.gif\n# Cy; left\nBo;b/2.gif\n"s, utf16,
        "Ada L;a\\1.gif\nBo;b/2.gif\n"s}) {
    CHECK_MESSAGE((lm::list_faces(folder.write("list.csv", list)) == expected), list);
  }
}

TEST_CASE("an error in a list gives the line") {
  Folder folder;
  folder.write("1.gif", gif);
  const auto read = [&](const std::string& list) { return lm::list_faces(folder.write("list.csv", list)); };
  CHECK_FAILS(FileError, "list.csv: line 3: there is no file", read("1.gif;Ada\n\n2.gif;Bo\n"));
  CHECK_FAILS(FileError, "line 2: expected path;person", read("1.gif;Ada\n1.gif\n"));
  CHECK_FAILS(FileError, "line 1: expected 2 fields, got 3", read("1.gif,Lovelace, Ada\n"));
  CHECK_FAILS(FileError, "save the list as UTF-8", read("1.gif;Zo\xEB\n"));
  CHECK_FAILS(FileError, "line 3: the row begins with #", read("person;path\nAda;1.gif\n#7;1.gif\n"));
  CHECK_FAILS(FileError, "line 1: the row begins with #", read("#7;1.gif\nAda;1.gif\n"));
  CHECK(read("#1.gif;Bo\n1.gif;#7\n").at(0).person == "#7");
  CHECK_FAILS(FileError, "could be the person", read("path;label;name\n1.gif;5B;Ada\n"));
  CHECK_FAILS(FileError, "could be the person", read("Photo,First name,Name\n1.gif,Ada,Smith\n"));
  CHECK_FAILS(FileError, "a column headed", read("Photo,Student,Class\n1.gif,Ada,5B\n"));
  CHECK_FAILS(FileError, "title the columns", read("Datei;Name\n1.gif;Ada\n"));
  CHECK_FAILS(FileError, "line 2: expected a path and a person", read("path,person\n#N/A,Bo\n1.gif,Ada\n"));
  CHECK_FAILS(FileError, "error #REF!", read("1.gif,#REF!\n"));
  CHECK_FAILS(FileError, "line 2: expected at most", read("1.gif;Ada\n" + std::string(70'000, ';')));
  CHECK_FAILS(FileError, "line 4000001: expected at most", read(std::string(4'000'001, '\n')));
  CHECK(read("1.gif;Zoë A\n1.gif;Zoe\u0308\u00A0A\n")[1].person == "Zoë A");
  CHECK_FAILS(FileError, "it holds no face", read("\n"));
  CHECK_FAILS(FileError, "got an image", lm::list_faces(folder / "1.gif"));
  CHECK(read("1.gif,\"Lovelace, \"\"Ada\"\"\"\n")[0].person == "Lovelace, \"Ada\"");
}

TEST_CASE("names that read the same are one name, in any script") {
  CHECK(lm::normal_name(" Zoe\u0308\u3000 Nguye\u0302\u0303n") == "Zo\u00EB Nguy\u1EC5n");
  CHECK(lm::normal_name("\u1100\u1175\u11B7 \u0438\u0306") == "\uAE40 \u0439");
  CHECK(lm::normal_name("\uFEFFA\u200Bda \u202E\u202C") == "Ada");
  CHECK(lm::normal_name("\u0639\u200C\u0631") == "\u0639\u200C\u0631");
  CHECK(lm::normal_name("\u200B\u3164\u200D").empty());
  CHECK(lm::printable("a\u202Eb\u202C") == "a?b?");

  Folder folder;
  folder.write("1.gif", gif);
  const auto read = [&](const std::string& list) { return lm::list_faces(folder.write("list.csv", list)); };
  for (const lm::FaceFile& file : read("1.gif;Ada\n1.gif;A\u200Bda\n1.gif;A\u200Dda\n1.gif;\uFF21da\n"))
    CHECK(file.person == "Ada");
  CHECK(read("\xFE\xFF\0001\0.\0g\0i\0f\0;\xD8\x42\xDF\xB7"s).at(0).person == "\U00020BB7");
  CHECK_FAILS(FileError, "cut short or damaged", read("\xFE\xFF\xD8\x42"));
  CHECK_FAILS(FileError, "line 1: expected a name of 1", read("1.gif;\u200B\n"));
  CHECK_FAILS(FileError, "differ only in case", read("1.gif;Émile\n1.gif;émile\n"));

  CHECK(read("1.gif;Weiß\n1.gif;Weiss\n").size() == 2);

  auto gallery = lm::empty_gallery();
  const std::string decomposed = "Zoe\u0308 C\u030C";  // as an earlier version took it from a folder on macOS
  gallery.enrol(decomposed, lm::portrait(lm::testing::draw_face(1, 0)));
  CHECK(lm::name_in(gallery, "Zo\u00EB \u010C\u200B") == decomposed);
  CHECK(lm::name_in(gallery, "Zoe\u0301") == "Zo\u00E9");
  CHECK_FAILS(InputError, "differ only in case", lm::name_in(gallery, "Zoë č"));
}

TEST_CASE("another program gets its arguments as they are, and its output and log come back") {
  const std::vector<std::string> arguments{LINEAMENT_REPEAT, "李 a", "", "\"quoted\" \\\" $HOME %PATH%",
                                           "end\\"};
  lm::detail::ChildProcess child(arguments, false);
  std::vector<std::string> log{arguments[0]};
  std::string output;
  std::array<std::uint8_t, 3> room{};
  const auto keep = [&](std::string_view line) { log.emplace_back(line); };
  while (const auto count = child.read(room, std::chrono::milliseconds(50), keep))
    output.append(room.data(), room.data() + *count);
  CHECK(child.succeeded());
  CHECK((output == "李 a" && log == arguments));
  CHECK(!lm::detail::ChildProcess({LINEAMENT_REPEAT}, false).succeeded());
  CHECK_THROWS_AS(lm::detail::ChildProcess({"no-such-program"}, false), lm::detail::MissingProgram);
}

TEST_CASE("annotations stay inside the image, and a label that the font lacks becomes a number") {
  const lm::Image photo = lm::to_image<float>(lm::Plane<float>::Constant(60, 90, 0.5F));
  const auto drawn = [&](lm::Box box, const std::string& label) {
    return lm::annotate(photo, std::vector<lm::Annotation>{{box, label}});
  };
  const lm::Box box{20, 20, 30, 30};
  CHECK(drawn(box, "").row(20)[3 * 25 + 1] == 224);
  CHECK(drawn(box, "").row(35)[3 * 35 + 1] == 128);
  CHECK(drawn(box, "Zoë Łuk") == drawn(box, "Zoe Luk"));
  CHECK(drawn(box, "Zoe") != drawn(box, "Ada"));
  CHECK(drawn(box, "张伟") == drawn(box, "#1"));
  CHECK(drawn({80, -5, 30, 30}, std::string(1024, 'W')).size() == photo.size());
}

TEST_SUITE_END();

}  // namespace io_test
