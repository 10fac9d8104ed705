// Draws synthetic people to try the program on:  samples FOLDER
// The new folder gets staff/ with a folder for each person, unsorted/ with loose photos, and the video
// door.y4m.
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>

#include <lineament/io/write_image.hpp>
#include <lineament/testing/drawn_scenes.hpp>

namespace lm = lineament;
namespace fs = std::filesystem;
using lm::testing::DrawnScene;

namespace {

void write_photo(const fs::path& folder, lm::Index number, const DrawnScene& scene) {
  fs::create_directories(folder);
  lm::write_image(folder / (std::to_string(number) + ".png"), scene.draw());
}

DrawnScene photo_of(lm::Index person, lm::Index photo) {
  const auto step = static_cast<double>(photo);
  return {{240, 240}, {{person, {120, 120}, 150 - 20 * step, 0.1 * step - 0.2, photo}}};
}

/// Two of the staff walk past in turn, and then a stranger.
void write_video(const fs::path& path) {
  std::ofstream video(path, std::ios::binary);
  video << "YUV4MPEG2 W320 H240 F10:1 Cmono\n";
  for (const lm::Index person : {1, 3, 100}) {
    for (int step = 0; step < 35; ++step) {
      DrawnScene scene{{320, 240}};
      if (step < 20) scene.figures = {{person, {70.0 + 9 * step, 120}, 90.0 + step, 0.01 * step, 9}};
      const lm::Image frame = scene.draw();
      video << "FRAME\n" << std::string(frame.row(0), frame.row(0) + frame.size().area());
    }
  }
  if (!video.flush()) throw lm::FileError("cannot write " + path.string());
}

}  // namespace

int main(int count, char** words) try {
  if (count != 2 || fs::exists(words[1])) throw lm::InputError("expected the name of a new folder");
  const fs::path folder = words[1];
  for (lm::Index i = 0; i < 20; ++i) {
    write_photo(folder / "staff" / ("synthetic-" + std::to_string(i % 5)), i, photo_of(i % 5, i / 5));
    write_photo(folder / "unsorted", i, photo_of(10 + i % 4, i / 4));
  }
  write_photo(folder / "unsorted", 20,
              {{400, 240}, {{10, {100, 120}, 120, 0, 9}, {11, {300, 120}, 120, 0, 9}}});
  write_video(folder / "door.y4m");
} catch (const std::exception& error) {
  std::cerr << "samples: " << error.what() << '\n';
  return 2;
}
