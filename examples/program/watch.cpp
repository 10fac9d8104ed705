// The command `watch`.
#include <atomic>
#include <chrono>
#include <cmath>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include <lineament/face/tracker.hpp>
#include <lineament/io/video.hpp>

#include "finder.hpp"
#include "json.hpp"
#include "messages.hpp"
#include "model.hpp"

namespace program {
namespace {

std::atomic<bool> interrupted;

class EventLog {
 public:
  /// A source that is no file is taken to be live, and its events get the time of day too.
  explicit EventLog(const Arguments& arguments) : json_(arguments.json) {
    std::error_code unknown;
    live_ = !std::filesystem::is_regular_file(arguments.source, unknown);
  }

  void print(const std::vector<lm::TrackEvent>& events) const {
    for (const lm::TrackEvent& event : events) {
      const std::string time = live_ ? time_of_day(event.seen.seconds) : "";
      std::cout << (json_ ? as_line(event, time) : as_words(event, time)) << std::flush;
    }
    require<lm::FileError>(std::cout.good(), "cannot write to standard output");
  }

 private:
  [[nodiscard]] std::string time_of_day(double seconds) const {
    const std::time_t then = start_ + std::lround(seconds);
    return text(std::put_time(std::gmtime(&then), "%FT%TZ"));
  }

  static std::string as_line(const lm::TrackEvent& event, const std::string& time) {
    Json line{{"event", describe(event.kind)},
              {"visit", event.track},
              {"person", or_null(event.person)},
              {"frame", event.seen.frame},
              {"seconds", rounded(event.seen.seconds, 1e3)},
              {"box", as_json(event.seen.box)}};
    if (!time.empty()) line["time"] = time;
    return line_of(line);
  }

  static std::string as_words(const lm::TrackEvent& event, const std::string& time) {
    const std::string when =
        text(time, time.empty() ? "" : ", ", std::fixed, std::setprecision(2), event.seen.seconds, " s");
    const bool arrives = event.kind == lm::TrackEvent::Kind::arrived;
    return text(when, ": visit ", event.track, ' ', describe(event.kind),
                arrives ? "" : ": " + lm::printable(event.person.value_or("unknown")), '\n');
  }

  bool json_;
  bool live_ = false;
  std::time_t start_ = std::time(nullptr);
};

}  // namespace

Status watch(const Arguments& arguments, const lm::Execution& policy) {
  const lm::AnyRecogniser gallery = load_for_probing(arguments);
  require(gallery.quality().framing.has_value(), arguments.model,
          " was trained on crops, so it cannot watch a video: train it without --crops");

  const Finder finder = finder_for(arguments);
  lm::Video video(text(arguments.source),
                  {.timeout = std::chrono::milliseconds(std::lround(1000 * arguments.timeout))});
  lm::Tracker tracker({.patience = std::lround(arguments.patience * video.frame_rate()),
                       .longest_gap = arguments.patience + 2 / video.frame_rate()});
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int /*number*/) { interrupted = true; });

  // However the video ends, each visit does too.
  const EventLog log(arguments);

  std::optional<std::string> fault;
  lm::Index frames = 0;
  try {
    for (std::optional<lm::VideoFrame> frame; !interrupted && (frame = video.next()); ++frames) {
      log.print(tracker.watch(gallery, frame->image, frame->seconds, finder, policy));
    }
  } catch (const lm::FileError& error) {
    if (!interrupted) fault = error.what();
  }
  log.print(tracker.finish());
  if (fault) throw lm::FileError(*fault);
  say("watched ", count_of(frames, "frame", "frames"),
      frames == 1 ? ", which is too few for a visit: for a photo, use identify" : "");
  return done;
}

}  // namespace program
