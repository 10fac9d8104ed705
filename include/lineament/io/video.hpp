// Frames from a video file, a camera or a stream. The program `ffmpeg`, 5.1 or later, decodes them.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <lineament/core/errors.hpp>
#include <lineament/core/text.hpp>
#include <lineament/image/view.hpp>
#include <lineament/io/child_process.hpp>
#include <lineament/serial/files.hpp>

namespace lineament {

/// How a `Video` is read.
struct VideoOptions {
  /// The longest wait for a frame, or for the source to open.
  std::chrono::milliseconds timeout = std::chrono::seconds(10);
  /// Frames are `rgb8` if this is set, and otherwise `grey8`.
  bool colour = false;
  /// Ends the video early.
  std::stop_token stop{};
};

/// One picture of a video.
struct VideoFrame {
  /// Upright, with square pixels and levels from 0 to 255. Its size changes if the video's does.
  ImageView image;
  /// From 0.
  Index number;
  /// From the start of the video.
  double seconds;
};

namespace detail {

constexpr bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

/// What follows the first `key`, if there is one.
constexpr std::string_view text_after(std::string_view text, std::string_view key) {
  return contains(text, key) ? text.substr(text.find(key) + key.size()) : "";
}

/// The whole number that follows the first `key`, or 0.
inline std::int64_t number_after(std::string_view text, std::string_view key) {
  text = trimmed(text_after(text, key));
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// The parts between the separators, without the empty ones.
inline std::vector<std::string> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find_first_of(separators), text.size());
    if (length > 0) parts.emplace_back(text.substr(0, length));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return parts;
}

/// What a user's name for a video means to FFmpeg, and how messages may speak of it.
class VideoSource {
 public:
  explicit VideoSource(const std::string& source) : name(printable(source)), address(source) {
    namespace fs = std::filesystem;
    std::error_code error;
    const bool exists = fs::exists(source, error);
    if (!exists && contains(source, ":")) hide_secrets(source);  // even those of a mistyped URL

    if (source == "-" || source == "/dev/stdin") {
      name = "standard input";
      address = "pipe:0";
      options = "-protocol_whitelist pipe";
    } else if (!exists && contains(source, "://")) {
      const std::string scheme = source.substr(0, source.find(':'));
      if (is_one_of(scheme, {"rtsp", "rtsps", "rtmp", "rtmps", "rtp", "srt", "udp"}))
        ending = "the stream was ended by the other side";
      // A reader that falls behind should not break the stream.
      if (scheme == "rtsp") options = "-rtsp_flags prefer_tcp";
      if (scheme == "udp") options = "-overrun_nonfatal 1";
    } else {
      const bool numbered =
          !exists && !source.empty() && source.find_first_not_of("0123456789") == source.npos;
      const std::string path = numbered ? "/dev/video" + source : source;
      if (numbered) name = path;
      const fs::file_status status = fs::status(path, error);
      require<FileError>(!error, name, ": cannot open it: ",
                         path.starts_with("/dev/video") ? "there is no such camera" : error.message());
      require<FileError>(!fs::is_directory(status), name, ": expected a video, got a folder");
      if (fs::is_regular_file(status)) file = path;
      if (!file.empty()) blaming(name, [&] { open_file(file); });
      if (fs::is_character_file(status)) ending = "the camera has stopped";
      address = ending.empty() ? "file:" + path : path;
      options = ending.empty() ? "-protocol_whitelist file" : "-f v4l2";
    }
  }

  /// FFmpeg's words, fit to show. It quotes URLs in pieces, so any word with a piece of a secret is hidden.
  [[nodiscard]] std::string quoted(std::string_view words) const {
    std::string result;
    for (const std::string& word : split_at(words, " ")) {
      const std::vector<std::string> pieces = split_at(word, punctuation);
      result += result.empty() ? "" : " ";
      result += std::ranges::find_first_of(pieces, secrets_) == pieces.end() ? word : "***";
    }
    return printable(result);
  }

  std::string name;            // fit to show
  std::string address;         // FFmpeg's input
  std::string_view options;    // for that input
  std::string_view ending;     // what an end means, for a source that has no proper one
  std::filesystem::path file;  // if it is an ordinary file

 private:
  static constexpr std::string_view punctuation = " \t\r\n!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";

  /// All before the last "@" is secret, and so is the query, which some cameras put in the path.
  void hide_secrets(const std::string& url) {
    const std::size_t start = contains(url, "://") ? url.find("://") + 3 : 0;
    const std::size_t host = std::max(start, url.rfind('@') + 1);
    const std::size_t query = std::max(host, std::min(url.find_first_of("?=", start), url.size()));
    secrets_ = split_at(url.substr(start, host - start) + url.substr(query), punctuation);
    name = printable(text(url.substr(0, start), host > start ? "***@" : "", url.substr(host, query - host),
                          query < url.size() ? "?***" : ""));
  }

  std::vector<std::string> secrets_;
};

/// What FFmpeg has told of a video so far. Its lines are "[part @ address] [level] words".
struct VideoLog {
  struct Frame {
    Size size;
    double seconds;
  };

  std::deque<Frame> frames;  // announced, in the order in which their pixels come
  double frame_rate = 25;    // FFmpeg's own guess where none is stated
  std::string format;        // empty until the source is open
  std::string complaint;     // the one that shows a cut, or else the first
  bool cut = false;
  bool lacks_video = false;
  bool unsized = false;           // HTTP without a length, whose every end FFmpeg takes for a failure
  std::int64_t bytes_read = 0;    // 0 if FFmpeg went to and fro
  std::int64_t packet_bytes = 0;  // of the video stream
  std::int64_t packets = 0;

  void take(std::string_view line, std::string_view address) {
    if (contains(line, " pts_time:") && contains(line, " iskey:")) {
      const Size size{static_cast<Index>(number_after(line, " s:")),
                      static_cast<Index>(number_after(text_after(line, " s:"), "x"))};
      frames.push_back({size, static_cast<double>(number_after(line, " pts:")) / 1e6});
    } else if (const auto rate = text_after(line, "config in time_base: 1/1000000,"); !rate.empty()) {
      const auto count = static_cast<double>(number_after(rate, "frame_rate:"));
      const auto seconds = static_cast<double>(number_after(rate, "/"));
      if (count > 0 && seconds > 0) frame_rate = count / seconds;
    } else if (const auto input = text_after(line, "[info] Input #0, "); !input.empty()) {
      format = input.substr(0, input.find(','));
    } else if (line.ends_with(" bytes read, 0 seeks")) {
      bytes_read = number_after(line, "Statistics:");
    } else if (contains(line, " packets read (") && packets == 0) {
      packets = number_after(line, "(video):");
      packet_bytes = number_after(line, " packets read (");
    } else if (contains(line, "[warning] Packet corrupt") &&
               is_one_of(format, {"avi", "flv", "ivf", "mov"})) {
      cut = true;  // these formats have no checksum, so the packet was short
      complaint.clear();
    } else if (!cut) {
      take_error(text_after(line, contains(line, "[fatal] ") ? "[fatal] " : "[error] "), address);
    }
  }

  /// The decoder's errors are damage, which FFmpeg passes over. Those that name the input end the reading.
  void take_error(std::string_view words, std::string_view address) {
    const bool names_input = words.starts_with(address) && words.substr(address.size()).starts_with(": ");
    if (names_input) words.remove_prefix(address.size() + 2);
    lacks_video = lacks_video || contains(words, "matches no streams");
    const bool failed = (names_input && !format.empty()) || words.starts_with("Error during demuxing") ||
                        words.starts_with("Stream ends prematurely");
    unsized = unsized || words.ends_with("should be 18446744073709551615");
    cut = (failed && !unsized) || words.starts_with("File ended prematurely") ||
          words.ends_with(": partial file");
    if (cut || complaint.empty()) complaint = words;
  }
};

/// Whether a video that FFmpeg has read to its end is cut short. In three formats it does not say so.
inline bool is_cut_short(const VideoLog& log, const std::filesystem::path& file) {
  constexpr std::int64_t y4m_header = 128;  // at most
  constexpr std::int64_t y4m_marker = 6;    // before each frame
  constexpr std::array<std::int64_t, 2> ts_packets{188, 204};
  constexpr char ts_marker = 0x47;
  if (log.cut) return true;
  if (log.format == "yuv4mpegpipe")
    return log.packets > 0 && log.bytes_read > y4m_header + log.packets * y4m_marker + log.packet_bytes;

  std::ifstream in(file, std::ios::binary);
  if (log.format == "mpegts") {
    return std::ranges::none_of(ts_packets, [&](std::int64_t size) {
      return in.is_open() ? in.seekg(-size, std::ios::end).get() == ts_marker
                          : log.bytes_read % size == 0 || log.bytes_read % (size + 4) == 0;  // with a clock
    });
  }
  if (log.format != "avi" || !in.seekg(4)) return false;
  std::uint32_t length = 0;  // of the rest; all ones if the writer could not know it
  for (int shift = 0; shift < 32; shift += 8) length |= static_cast<std::uint32_t>(in.get()) << shift;
  return length != UINT32_MAX && in.seekg(0, std::ios::end).tellg() < std::streamoff{length} + 8;
}

/// Starts FFmpeg, which announces each frame in its log and then writes the bare pixels.
inline ChildProcess start_decoder(const VideoSource& source, bool colour) {
  std::vector<std::string> arguments = split_at(
      text("ffmpeg -nostdin -hide_banner -nostats -loglevel repeat+level+verbose ", source.options, " -i"),
      " ");
  arguments.push_back(source.address);
  const std::string output = text(
      "-map 0:V:0 -map_metadata -1 -fps_mode passthrough -autoscale 0 -vf "
      "scale=w='round(iw*max(sar,1))':h='round(ih/min(sar,1))':out_range=full,format=",
      colour ? "rgb24" : "gray", ",settb=AVTB,showinfo=checksum=0 -threads 1 -f rawvideo pipe:1");
  for (std::string& word : split_at(output, " ")) arguments.push_back(std::move(word));
  try {
    return {std::move(arguments), source.address == "pipe:0"};
  } catch (const MissingProgram&) {
    fail<FileError>(source.name,
                    ": reading video needs the program ffmpeg, which is not on the PATH; install it with "
                    "\"sudo apt install ffmpeg\", or from https://ffmpeg.org/download.html");
  } catch (const FileError& error) {
    fail<FileError>(source.name, ": ", error.what());
  }
}

}  // namespace detail

/// The frames of a video, one at a time. Every fault is a `FileError` that names the source, without any
/// password.
class Video {
 public:
  /// Opens a file, a named pipe, a camera (a number, or /dev/videoN), standard input ("-") or a URL, and
  /// waits for the first frame.
  explicit Video(const std::string& source, VideoOptions options = {})
      : source_(source),
        options_(std::move(options)),
        decoder_(detail::start_decoder(source_, options_.colour)) {
    has_frame_ = receive();
  }

  /// The next frame, whose view holds until the next call. Empty at the proper end, and soon after a stop
  /// request. Throws if the video stalls or is cut short, after the frames that came before.
  std::optional<VideoFrame> next() {
    if (!std::exchange(has_frame_, false) && !receive()) return std::nullopt;
    if (options_.stop.stop_requested()) return std::nullopt;
    return VideoFrame{*image_, count_ - 1, seconds_};
  }

  /// Frames a second, as the video states it. The times of the frames may differ.
  [[nodiscard]] double frame_rate() const { return log_.frame_rate; }

 private:
  /// Reads one frame. False at the proper end, or on a stop request.
  bool receive() {
    return detail::blaming(source_.name, [&] {
      using Seconds = std::chrono::duration<double>;
      constexpr std::chrono::milliseconds glance(50);
      const auto take = [&](std::string_view line) { log_.take(line, source_.address); };
      for (Seconds waited{}; !options_.stop.stop_requested();) {
        detail::require(log_.format != "tty", "expected a video, got text");  // which FFmpeg would draw
        detail::require(waited <= options_.timeout,
                        count_ == 0 ? "no frame came" : "it stalled: no frame came", " for ",
                        Seconds(options_.timeout).count(), " s");
        const std::span<std::uint8_t> rest = room();
        const auto start = std::chrono::steady_clock::now();
        const std::optional<std::size_t> bytes = decoder_.read(rest, glance, take);
        // Any longer, and it was this program that stood still.
        waited += std::min<Seconds>(std::chrono::steady_clock::now() - start, 2 * glance);
        if (!bytes) {
          if (!options_.stop.stop_requested()) require_proper_end();  // Ctrl-C reaches FFmpeg too
          break;
        }
        filled_ += *bytes;
        if (rest.empty() || *bytes < rest.size()) continue;
        seconds_ = log_.frames.front().seconds;
        log_.frames.pop_front();
        filled_ = 0;
        ++count_;
        return true;
      }
      return false;
    });
  }

  /// What is still to be filled of the next frame. Empty until that is announced.
  std::span<std::uint8_t> room() {
    if (log_.frames.empty()) return {};
    const Size size = log_.frames.front().size;
    if (!image_ || image_->size() != size)
      image_.emplace(size, options_.colour ? PixelFormat::rgb8 : PixelFormat::grey8);
    const auto bytes = static_cast<std::size_t>(size.area() * bytes_per_pixel(image_->format()));
    return std::span(image_->row(0), bytes).subspan(filled_);
  }

  void require_proper_end() {
    using detail::require;
    const std::string words =
        log_.complaint.empty() ? "" : " (FFmpeg: " + source_.quoted(log_.complaint) + ")";
    const std::string after = count_ == 0
                                  ? " before its first frame"
                                  : detail::text(" after ", count_, count_ == 1 ? " frame" : " frames");
    require(!log_.lacks_video, "it has no video stream");
    require(count_ == 0 || source_.ending.empty(), source_.ending, after);
    require(count_ > 0 || log_.format != "mov" || !source_.file.empty(),
            "no frame can be read; an MP4 can be streamed only if its index comes first", words);
    require(!detail::is_cut_short(log_, source_.file), "it is cut short", after, log_.cut ? words : "");
    require(!log_.format.empty(),
            source_.file.empty() ? "cannot open it as a video"
                                 : "it is not a video, or has lost its header or index",
            words);
    require(count_ > 0, "it has no frame that can be read", words);
    require(decoder_.succeeded(), "FFmpeg failed", after, words);
  }

  detail::VideoSource source_;
  VideoOptions options_;
  detail::ChildProcess decoder_;
  detail::VideoLog log_;
  std::optional<Image> image_;
  std::size_t filled_ = 0;  // bytes of the next frame
  Index count_ = 0;         // of the frames received
  double seconds_ = 0;      // of the last of them
  bool has_frame_ = false;  // the first, until it is asked for
};

}  // namespace lineament
