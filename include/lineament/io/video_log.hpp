// Reads FFmpeg's log, which announces each frame and shows how the video ended.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include <lineament/core/text.hpp>
#include <lineament/core/types.hpp>
#include <lineament/io/video_source.hpp>

namespace lineament::detail {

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
  bool corrupt = false;  // some packet
  bool lacks_video = false;
  bool unsized = false;           // HTTP without a length, whose every end FFmpeg takes for a failure
  std::int64_t bytes_read = 0;    // 0 if FFmpeg went to and fro
  std::int64_t packet_bytes = 0;  // of the video stream
  std::int64_t packets = 0;

  /// The log quotes the video's own titles too, at the level `info` and indented. So only the start of a line
  /// says what it is.
  void take(std::string_view line, std::string_view address) {
    const bool of_frames = line.starts_with("[Parsed_showinfo_");
    while (line.starts_with('[') && contains(line.substr(0, line.find(']')), " @ "))
      line = text_after(line, "] ");
    if (of_frames) {
      take_frame(line);
    } else if (line.starts_with("[info] Input #0, ")) {
      const std::string_view input = text_after(line, ", ");
      format = input.substr(0, input.find(','));
    } else if (line.starts_with("[verbose] ")) {
      take_totals(line);
    } else if (line.starts_with("[warning] Packet corrupt")) {
      corrupt = true;
    } else if (!cut && (line.starts_with("[error] ") || line.starts_with("[fatal] "))) {
      take_error(text_after(line, "] "), address);
    }
  }

  void take_frame(std::string_view line) {
    if (contains(line, " pts_time:") && contains(line, " iskey:")) {
      const Size size{static_cast<Index>(number_after(line, " s:")),
                      static_cast<Index>(number_after(text_after(line, " s:"), "x"))};
      frames.push_back({size, static_cast<double>(number_after(line, " pts:")) / 1e6});
    } else if (const auto rate = text_after(line, "config in time_base: 1/1000000,"); !rate.empty()) {
      const auto count = static_cast<double>(number_after(rate, "frame_rate:"));
      const auto seconds = static_cast<double>(number_after(rate, "/"));
      if (count > 0 && seconds > 0) frame_rate = count / seconds;
    }
  }

  void take_totals(std::string_view line) {
    if (line.ends_with(" bytes read, 0 seeks")) {
      bytes_read = number_after(line, "Statistics:");
    } else if (contains(line, " packets read (") && packets == 0) {
      packets = number_after(line, "(video):");
      packet_bytes = number_after(line, " packets read (");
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
  // These formats have no checksum, so a corrupt packet was a short one.
  if (log.corrupt && is_one_of(log.format, {"avi", "flv", "ivf", "mov"})) return true;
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

}  // namespace lineament::detail
