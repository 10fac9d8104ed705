// Finding and naming faces in photos, as Markdown tables:  lineament_photo_accuracy FOLDER
// docs/development.md gives the folder's layout.
#include <algorithm>
#include <exception>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <map>
#include <numbers>
#include <string>
#include <vector>

#include <lineament/io/face_folder.hpp>
#include <lineament/io/face_list.hpp>
#include <lineament/io/read_portraits.hpp>
#include <lineament/recipes/any_recogniser.hpp>
#include <lineament/skin/detectors.hpp>

namespace lm = lineament;
namespace fs = std::filesystem;
using lm::Index;

namespace {

struct Scene {
  lm::Image image;
  std::vector<lm::Shape> eyes;  // a pair for each face
};

double percent(Index part, Index whole) {
  return 100 * static_cast<double>(part) / static_cast<double>(whole);
}

std::vector<Scene> read_scenes(const fs::path& list) {
  std::map<std::string, std::vector<lm::Shape>> eyes;
  for (const auto& [line, fields] : lm::detail::read_table(list)) {
    auto& faces = eyes[fields[0]];
    if (fields.size() == 5)
      faces.push_back(
          {{std::stod(fields[1]), std::stod(fields[2])}, {std::stod(fields[3]), std::stod(fields[4])}});
  }
  std::vector<Scene> scenes;
  for (const auto& [path, faces] : eyes) scenes.push_back({lm::read_image(list.parent_path() / path), faces});
  return scenes;
}

/// A hit holds both eyes, and is under five eye distances wide.
bool hits(lm::Box box, const lm::Shape& eyes) {
  const auto inside = [&](lm::Point eye) {
    return intersection(box, box_of(lm::Similarity{eye})).area() > 0;
  };
  return inside(eyes[0]) && inside(eyes[1]) &&
         static_cast<double>(box.width) < 5 * (eyes[1] - eyes[0]).length();
}

template <class Change>
void print_recall(const std::string& title, const std::vector<Scene>& scenes, lm::Search search,
                  const Change& change) {
  Index faces = 0;
  Index missed = 0;
  Index false_faces = 0;
  for (const Scene& scene : scenes) {
    auto [image, eyes] = change(scene);
    faces += std::ssize(eyes);
    for (const lm::Detection& found : lm::face_detector().searching(search).detect(image)) {
      const auto hit =
          std::ranges::find_if(eyes, [&](const lm::Shape& pair) { return hits(found.box, pair); });
      hit == eyes.end() ? void(++false_faces) : void(eyes.erase(hit));
    }
    missed += std::ssize(eyes);
  }
  std::cout << "| " << title << " | " << percent(faces - missed, faces) << " | " << false_faces << " |"
            << std::endl;
}

Scene moved(const Scene& scene, double zoom, double degrees) {
  const lm::Size size = zoomed(scene.image.size(), zoom);
  const lm::Similarity place =
      lm::Similarity::of(centre_of(scene.image.size()), 1 / zoom, degrees * std::numbers::pi / 180);
  Scene result{lm::to_image(lm::Cutout(scene.image, bounds_of(scene.image), zoom).view(place, size)), {}};
  for (const lm::Shape& eyes : scene.eyes)
    result.eyes.push_back((lm::Similarity{centre_of(size)} * place.inverse())(eyes));
  return result;
}

void print_detection(const fs::path& data) {
  const std::vector<Scene> scenes = read_scenes(data / "protocols/cmu-mit.eyes.csv");
  const auto toned = [](float gain, float haze) {
    return [=](const Scene& scene) {
      return Scene{lm::to_image<float>(haze + gain * lm::to_grey(scene.image).array()), scene.eyes};
    };
  };
  std::cout << "| Scenes | Faces found, % | False faces |\n|---|---|---|\n";
  print_recall("CMU+MIT", scenes, {}, toned(1, 0));
  print_recall("With an eighth of the light", scenes, {}, toned(0.125F, 0));
  print_recall("With an eighth of the contrast", scenes, {}, toned(0.125F, 0.45F));

  // For tilt and size, the faces are those that were found in the Caltech probes as they are.
  std::vector<Scene> portraits;
  for (const lm::Image& photo : lm::read_faces(data / "protocols/caltech.test.csv").samples) {
    const std::vector<lm::Detection> found = lm::face_detector().detect(photo);
    if (found.size() != 1) continue;
    const lm::Anatomy face = lm::Anatomy::of(found[0].points);
    portraits.push_back({photo, {{face.left_eye(), face.right_eye()}}});
  }
  for (const int tilt : {20, 30}) {
    int side = 1;
    print_recall(lm::detail::text("Caltech, turned by ", tilt, "°"), portraits, {},
                 [&](const Scene& scene) { return moved(scene, 0.5, tilt * (side = -side)); });
  }
  for (const Index side : {24, 16, 12}) {
    print_recall(lm::detail::text("Caltech, with faces of ", side, " pixels"), portraits, {side},
                 [&](const Scene& scene) {
                   return moved(
                       scene,
                       static_cast<double>(side) / 2.4 / (scene.eyes[0][1] - scene.eyes[0][0]).length(), 0);
                 });
  }
}

/// Whole probes are shrunk into the cells of 640x480 frames. A cell's largest face answers for it.
void print_crowd(const lm::AnyRecogniser& gallery, const lm::Faces& probes, lm::Size grid) {
  const lm::Size cell{640 / grid.width, 480 / grid.height};
  const std::vector<Index> order = lm::Random(0).permutation(std::ssize(probes.people));
  const Index tiles = std::ssize(order) / grid.area() * grid.area();
  Index first = 0;
  Index named = 0;
  Index misnamed = 0;
  for (Index start = 0; start < tiles; start += grid.area()) {
    lm::Plane<float> frame = lm::Plane<float>::Constant(480, 640, 0.5F);
    const auto place = [&](Index i) {
      return lm::Box{i % grid.width * cell.width, i / grid.width * cell.height, cell.width, cell.height};
    };
    for (Index i = 0; i < grid.area(); ++i) {
      const lm::Image& photo = lm::detail::at(probes.samples, lm::detail::at(order, start + i));
      const lm::Size size =
          zoomed(photo.size(), std::min({centre_of(cell).x / centre_of(photo.size()).x,
                                         centre_of(cell).y / centre_of(photo.size()).y, 1.0}));
      frame.block(place(i).y, place(i).x, size.height, size.width) = lm::grey_at(photo, size);
    }
    const std::vector<lm::SeenFace> faces = lm::identify_faces(gallery, lm::to_image(frame));
    for (Index i = 0; i < grid.area() && !faces.empty(); ++i) {
      const lm::SeenFace& face = *std::ranges::max_element(
          faces, {}, [&](const lm::SeenFace& seen) { return overlap(seen.place.box, place(i)); });
      if (!same_face(face.place.box, place(i))) continue;
      const bool right = face.identity.candidates[0].person ==
                         lm::detail::at(probes.people, lm::detail::at(order, start + i));
      first += Index{right};
      (right ? named : misnamed) += Index{face.identity.person.has_value()};
    }
  }
  std::cout << "| " << grid.area() << " | " << percent(first, tiles) << " | " << percent(named, tiles)
            << " | " << percent(misnamed, tiles) << " |" << std::endl;
}

void print_skin(const fs::path& data) {
  Index both = 0;
  Index marked = 0;
  for (const fs::path& photo : lm::detail::visible_entries(data / "skin/photos")) {
    const auto white = [](const lm::Image& mask) { return (lm::to_grey(mask).array() > 0.5F).eval(); };
    const auto found = white(lm::skin_model().mask(lm::read_image(photo)));
    const auto truth = white(lm::read_image(data / "skin/masks" / photo.stem() += ".png"));
    both += (found && truth).count();
    marked += found.count() + truth.count();
  }
  std::cout << "\nSkin, F1 over all pixels: " << percent(2 * both, marked) << "%\n";
}

}  // namespace

int main(int count, char** words) try {
  lm::detail::require(count == 2, "expected one argument: the folder of data");
  const fs::path data = words[1];
  std::cout << std::fixed << std::setprecision(1);
  print_detection(data);

  const auto gallery = lm::train_method("default", lm::read_portraits(data / "protocols/caltech.train.csv"));
  const lm::Faces probes = lm::read_faces(data / "protocols/caltech.test.csv");
  std::cout << "\n| People in the frame | Ranked first, % | Named rightly, % | Named wrongly, % "
               "|\n|---|---|---|---|\n";
  for (const lm::Size grid : {lm::Size{1, 1}, {2, 1}, {5, 2}, {5, 4}}) print_crowd(gallery, probes, grid);
  print_skin(data);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
