// The name of a video: a file, a camera, standard input or a URL.
#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <lineament/core/text.hpp>
#include <lineament/serial/files.hpp>

namespace lineament::detail {

constexpr bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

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
    std::error_code unknown;
    const bool exists = std::filesystem::exists(path_of(source), unknown);
    if (!exists && contains(source, ":")) hide_secrets(source);  // even those of a mistyped URL

    if (source == "-" || source == "/dev/stdin") {
      name = "standard input";
      address = "pipe:0";
      options = "-protocol_whitelist pipe";
    } else if (!exists && contains(source, "://")) {
      take_scheme(source.substr(0, source.find(':')));
    } else if (!exists && !source.empty() && source.find_first_not_of("0123456789") == source.npos) {
#if !defined(__linux__)
      fail<FileError>(name, ": a camera is opened by its number only on Linux: pipe it in from ffmpeg");
#endif
      take_path(name = "/dev/video" + source);
    } else {
      take_path(source);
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

  void take_scheme(const std::string& scheme) {
    if (is_one_of(scheme, {"rtsp", "rtsps", "rtmp", "rtmps", "rtp", "srt", "udp"}))
      ending = "the stream was ended by the other side";
    // A reader that falls behind should not break the stream.
    if (scheme == "rtsp") options = "-rtsp_flags prefer_tcp";
    if (scheme == "udp") options = "-overrun_nonfatal 1";
  }

  void take_path(const std::string& path) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::file_status status = fs::status(path_of(path), error);
    require<FileError>(!error, name, ": cannot open it: ",
                       path.starts_with("/dev/video") ? "there is no such camera" : error.message());
    require<FileError>(!fs::is_directory(status), name, ": expected a video, got a folder");
    if (fs::is_regular_file(status)) file = path_of(path);
    if (!file.empty()) blaming(name, [&] { open_file(file); });
    if (fs::is_character_file(status)) ending = "the camera has stopped";
    address = ending.empty() ? "file:" + path : path;
    options = ending.empty() ? "-protocol_whitelist file" : "-f v4l2";
  }

  /// All before the last "@" is secret, and so is the query, which some cameras put in the path. RTMP's path
  /// is a key.
  void hide_secrets(const std::string& url) {
    const std::size_t start = contains(url, "://") ? url.find("://") + 3 : 0;
    const std::size_t host = std::max(start, url.rfind('@') + 1);
    const std::size_t query = std::max(
        host,
        std::min(url.starts_with("rtmp") ? url.find('/', host) : url.find_first_of("?=", start), url.size()));
    secrets_ = split_at(url.substr(start, host - start) + url.substr(query), punctuation);
    name = printable(text(url.substr(0, start), host > start ? "***@" : "", url.substr(host, query - host),
                          query < url.size() ? "?***" : ""));
  }

  std::vector<std::string> secrets_;
};

}  // namespace lineament::detail
