// Names the faces in a video:  video MODEL SOURCE
// MODEL was trained on photos. SOURCE is a video file, or the number of a camera.
#include <exception>
#include <iostream>
#include <map>
#include <string>
#include <utility>

#include <opencv2/videoio.hpp>

#include <lineament/face/tracker.hpp>
#include <lineament/recipes/any_recogniser.hpp>

namespace lm = lineament;

namespace {

/// No pixel is copied.
lm::ImageView view_of(const cv::Mat& frame) {
  return {frame.data, {frame.cols, frame.rows}, lm::PixelFormat::bgr8, static_cast<lm::Index>(frame.step[0])};
}

void watch(const lm::AnyRecogniser& gallery, cv::VideoCapture& video) {
  lm::Tracker tracker;
  std::map<lm::Index, std::string> names;  // of the latest tracks
  cv::Mat frame;
  for (lm::Index number = 0; video.read(frame); ++number) {
    tracker.watch(gallery, view_of(frame));
    for (const lm::TrackedFace& face : tracker.faces()) {
      const std::string name = face.identity.person.value_or("unknown");
      if (std::exchange(names[face.track], name) != name)
        std::cout << "frame " << number << ", track " << face.track << ": " << name << std::endl;
    }
    while (names.size() > 1000) names.erase(names.begin());
  }
}

}  // namespace

int main(int count, char** words) try {
  if (count != 3) throw lm::InputError("expected a model, and a video file or the number of a camera");
  const auto gallery = lm::AnyRecogniser::load(words[1]);
  const std::string source = words[2];
  const bool camera = !source.empty() && source.find_first_not_of("0123456789") == std::string::npos;
  cv::VideoCapture video = camera ? cv::VideoCapture(std::stoi(source)) : cv::VideoCapture(source);
  if (!video.isOpened()) throw lm::FileError("cannot open the video " + source);
  watch(gallery, video);
} catch (const std::exception& error) {
  std::cerr << "video: " << error.what() << '\n';
  return 2;
}
