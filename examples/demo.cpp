// Train, identify and reject:  demo [FOLDER]
// The folder holds one folder of face crops for each person. Without one, the faces are synthetic.
#include <algorithm>
#include <exception>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <lineament/io/read_faces.hpp>
#include <lineament/recipes/standard.hpp>
#include <lineament/testing/drawn_faces.hpp>

namespace lm = lineament;

namespace {

using Views = lm::Labelled<std::vector<lm::ImageView>>;

struct Split {
  Views training;
  Views known;      // a photo of each trained person that training does not see
  Views strangers;  // people that training does not see at all
};

/// Up to a quarter of the people become strangers, as long as enough are left to calibrate with.
Split split(const lm::Faces& faces) {
  std::map<std::string, std::vector<lm::ImageView>> albums;
  for (std::size_t i = 0; i < faces.samples.size(); ++i) albums[faces.people[i]].push_back(faces.samples[i]);
  const lm::Index people = std::ssize(albums);
  lm::Index places = std::max(people - people / 4, lm::Evidence::people_needed(lm::default_false_accept));

  Split result;
  for (const auto& [person, photos] : albums) {
    const bool trained = places-- > 0;
    for (const lm::ImageView& photo : photos) {
      const bool held_back = photos.size() > 1 && &photo == &photos.back();
      Views& part = trained ? (held_back ? result.known : result.training) : result.strangers;
      part.samples.push_back(photo);
      part.people.push_back(person);
    }
  }
  return result;
}

void show(const char* title, const Views& probes, const std::vector<lm::Identification>& results) {
  if (results.empty()) return;
  int first = 0;
  int named = 0;
  int misnamed = 0;
  std::cout << '\n' << title << ":\n";
  for (std::size_t i = 0; i < results.size(); ++i) {
    const lm::Candidate& best = results[i].candidates.front();
    const bool right = best.person == probes.people[i];
    first += static_cast<int>(right);
    (right ? named : misnamed) += static_cast<int>(results[i].person.has_value());
    if (i % (results.size() / 5 + 1) != 0) continue;
    std::cout << "  " << probes.people[i] << " -> " << results[i].person.value_or("unknown")
              << "  (closest: " << best.person << ", score " << best.score << ")\n";
  }
  std::cout << "  Of " << results.size() << ": " << first << " ranked first, " << named << " named rightly, "
            << misnamed << " named wrongly.\n";
}

void run(const lm::Faces& faces) {
  const Split parts = split(faces);
  const auto gallery = lm::train(lm::Standard{}, parts.training);
  std::cout << "Trained on " << parts.training.samples.size() << " photos of " << gallery.people().size()
            << " people.\n";
  if (!gallery.calibration().can_name()) std::cout << "Note: " << gallery.calibration().advice() << ".\n";

  show("New photos of enrolled people", parts.known, gallery.identify(parts.known.samples));
  show("Photos of strangers", parts.strangers, gallery.identify(parts.strangers.samples));
}

}  // namespace

int main(int count, char** words) try {
  if (count > 1) {
    run(lm::read_faces(words[1]));
  } else {
    std::cout << "These faces are SYNTHETIC drawings. Name a folder of face crops to try real ones.\n";
    run(lm::testing::DrawnFaces{.people = 40, .photos = 7}.draw());
  }
} catch (const std::exception& error) {
  std::cerr << "demo: " << error.what() << '\n';
  return 2;
}
