// From photos to named faces:  demo [FOLDER [PHOTO...]]
// The folder holds one folder of photos for each person. Without one, the people are synthetic.
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include <lineament/io/annotate.hpp>
#include <lineament/io/read_portraits.hpp>
#include <lineament/io/write_image.hpp>
#include <lineament/recipes/standard.hpp>
#include <lineament/testing/drawn_scenes.hpp>

namespace lm = lineament;

namespace {

using Staff = lm::Recogniser<lm::Standard>;

Staff train_on(const lm::Faces& portraits) {
  Staff staff = lm::train(lm::Standard{}, portraits);
  std::cout << "Trained on " << portraits.samples.size() << " photos of " << staff.size() << " people.\n";
  return staff;
}

/// Says who each face is, and returns their labels.
std::vector<lm::Annotation> show(const Staff& staff, const lm::Image& photo) {
  std::vector<lm::Annotation> labels;
  for (const auto& [place, aligned, identity] : lm::identify_faces(staff, photo)) {
    labels.push_back({place.box, identity.person.value_or("unknown"), identity.person.has_value()});
    std::cout << "  " << place.box.size() << " at " << place.box.x << ',' << place.box.y << ": "
              << labels.back().label << "  (closest: " << identity.candidates[0].person << ", score "
              << identity.candidates[0].score << ")\n";
  }
  return labels;
}

void on_drawings() {
  std::cout << "These people are SYNTHETIC drawings. Name a folder of photos to try real ones.\n";
  const Staff staff = train_on(lm::portraits(lm::testing::DrawnFaces{.people = 30}.draw()));
  std::cout << "A new photo of synthetic-1 to synthetic-5, one of them far away, and two strangers:\n";
  const lm::testing::DrawnScene party{.figures = {{1, {90, 120}, 120, 0.25, 9},
                                                  {2, {250, 100}, 90, 0, 9},
                                                  {3, {520, 130}, 130, -0.3, 9},
                                                  {4, {330, 350}, 150, 0.1, 9},
                                                  {5, {385, 70}, 44, 0, 9},
                                                  {100, {120, 350}, 110},
                                                  {101, {530, 360}, 100, 0.2}}};
  const lm::Image photo = party.draw();
  lm::write_image("party.faces.png", lm::annotate(photo, show(staff, photo)));
  std::cout << "Wrote party.faces.png\n";
}

/// With no photo given, the last of every fifth person who has several is kept out of training for that.
void on_photos(const std::string& folder, std::vector<std::string> photos) {
  const std::vector<lm::FaceFile> files = lm::list_faces(folder);
  const bool holding_back = photos.empty();
  std::vector<lm::FaceFile> training;
  for (std::size_t i = 0, albums = 0; i < files.size(); ++i) {
    const bool last = i > 0 && files[i].person == files[i - 1].person &&
                      (i + 1 == files.size() || files[i].person != files[i + 1].person);
    if (holding_back && last && albums++ % 5 == 0) {
      photos.push_back(files[i].path.string());
    } else {
      training.push_back(files[i]);
    }
  }
  const auto say = [](const std::string& note) { std::cout << note << '\n'; };
  const Staff staff = train_on(lm::read_portraits(training, {.everybody = false, .notify = say}));
  for (const std::string& photo : photos) {
    say(lm::printable(photo) + ':');
    show(staff, lm::read_image(photo));
  }
}

}  // namespace

int main(int count, char** words) try {
  count > 1 ? on_photos(words[1], {words + 2, words + count}) : on_drawings();
} catch (const std::exception& error) {
  std::cerr << "demo: " << error.what() << '\n';
  return 2;
}
