// Frames from a video file, a camera or a stream. The program `ffmpeg`, 5.1 or later, decodes them.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/core/errors.hpp>
#include <lineament/core/stop_token.hpp>
#include <lineament/image/view.hpp>
#include <lineament/io/child_process.hpp>
#include <lineament/io/video_log.hpp>

namespace lineament {

/// How a `Video` is read.
struct VideoOptions {
  /// The longest wait for a frame, or for the source to open.
  std::chrono::milliseconds timeout = std::chrono::seconds(10);
  /// Frames are `rgb8` if this is set, and otherwise `grey8`.
  bool colour = false;
  /// Ends the video early.
  StopToken stop{};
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

/// Starts FFmpeg, which announces each frame in its log and then writes the bare pixels. Left alone, it would
/// study a live source for five seconds first.
inline ChildProcess start_decoder(const VideoSource& source, bool colour) {
  std::vector<std::string> arguments =
      split_at(text("ffmpeg -nostdin -hide_banner -nostats -loglevel repeat+level+verbose ",
                    source.file.empty() ? "-analyzeduration 500000 " : "", source.options, " -i"),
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
