// The laws of a `Detector`.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <lineament/detect/detection.hpp>
#include <lineament/testing/laws.hpp>

namespace lineament::testing {

/// `photo` shows a face that the detector finds.
template <Detector Detect>
[[nodiscard]] BrokenLaws check_detector(const Detect& detector, const Image& photo) {
  const std::vector<Detection> faces = detector.detect(photo, Execution());
  laws::Report report;
  report.check("a face is found", [&] { return !faces.empty(); });
  report.check("boxes lie inside the image, and scores are finite", [&] {
    return std::ranges::all_of(faces, [&](const Detection& face) {
      return visible_part(face.box, photo) == face.box && std::isfinite(face.score);
    });
  });
  report.check("faces are sorted by score, and then by place",
               [&] { return std::ranges::is_sorted(faces, comes_before); });
  report.check("calls may run together, and do not depend on the thread count", [&] {
    ThreadPool pool(3);
    const Execution threads = Threads(pool);
    return detector.detect(photo, threads) == faces &&
           std::ranges::count(
               threads.collect(3, [&](Index /*call*/) { return detector.detect(photo, threads); }), faces) ==
               3;
  });
  report.check("a view with padded rows gives what its copy does", [&] {
    const ImageView view = photo.view().crop({1, 0, photo.size().width - 1, photo.size().height});
    return detector.detect(view, Execution()) == detector.detect(Image(view), Execution());
  });
  return std::move(report).broken();
}

}  // namespace lineament::testing
