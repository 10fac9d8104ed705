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

std::atomic<bool>
    interrupted;  // NOLINT(*-avoid-non-const-global-variables): a signal handler can reach no other

class EventLog {
 public:
  /// A source that is no file is taken to be live, and its events get the time of day too.
  explicit EventLog(const Arguments& arguments) : json_(arguments.json) {
    std::error_code unknown;
    live_ = !std::filesystem::is_regular_file(arguments.source, unknown);
  }

  /// `now` is the time of the latest frame.
  void print(const std::vector<lm::TrackEvent>& events, double now) const {
    for (const lm::TrackEvent& event : events) {
      const std::string time = live_ ? time_of_day(now - event.seen.seconds) : "";
      std::cout << (json_ ? as_line(event, time) : as_words(event, time)) << std::flush;
    }
    require<lm::FileError>(std::cout.good(), "cannot write to standard output");
  }

 private:
  static std::string time_of_day(double seconds_ago) {
    const std::time_t then = std::time(nullptr) - std::lround(seconds_ago);
    return text(
        std::put_time(std::gmtime(&then), "%FT%TZ"));  // NOLINT(concurrency-mt-unsafe): one thread prints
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
        time.empty() ? text(std::fixed, std::setprecision(2), event.seen.seconds, " s") : time;
    const bool arrives = event.kind == lm::TrackEvent::Kind::arrived;
    return text(when, ": visit ", event.track, ' ', describe(event.kind),
                arrives ? "" : ": " + event.person.value_or("unknown"), '\n');
  }

  bool json_;
  bool live_ = false;
};

}  // namespace

Status watch(const Arguments& arguments, const lm::Execution& policy) {
  const lm::AnyRecogniser gallery = load_for_probing(arguments);
  require(gallery.quality().framing.has_value(), arguments.model,
          " was trained on crops, so it cannot watch a video: train it without --crops");
  const Finder finder = finder_for(arguments);
  lm::Video video(arguments.source,
                  {.timeout = std::chrono::milliseconds(std::lround(1000 * arguments.timeout))});
  lm::Tracker tracker({.patience = std::lround(arguments.patience * video.frame_rate())});
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int /*number*/) { interrupted = true; });

  // However the video ends, each visit does too.
  const EventLog log(arguments);
  double now = 0;
  std::optional<std::string> fault;
  try {
    for (std::optional<lm::VideoFrame> frame; !interrupted && (frame = video.next());) {
      now = frame->seconds;
      log.print(tracker.watch(gallery, frame->image, now, finder, policy), now);
    }
  } catch (const lm::FileError& error) {
    if (!interrupted) fault = error.what();
  }
  log.print(tracker.finish(), now);
  if (fault) throw lm::FileError(*fault);
  return done;
}

}  // namespace program
