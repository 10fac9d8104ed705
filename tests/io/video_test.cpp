#include <atomic>
#include <future>
#include <thread>

#include <netinet/in.h>
#include <sys/socket.h>

#include <lineament/io/video.hpp>
#include <lineament/serial/replace_file.hpp>

#include "support/checks.hpp"
#include "support/clips.hpp"
#include "support/folder.hpp"

namespace video_test {

using lm::Index;
using lm::detail::FileDescriptor;
using namespace std::chrono_literals;
using namespace std::string_literals;

TEST_SUITE_BEGIN("video");

namespace {

/// Black at the left and white at the right, over a lower half of noise, which gives the packets some length.
std::vector<lm::Image> scenes(Index count, lm::Size size = {64, 48}) {
  std::vector<lm::Image> frames;
  std::uint32_t noise = 1;
  while (std::ssize(frames) < count) {
    lm::Image& frame = frames.emplace_back(size, lm::PixelFormat::grey8);
    for (Index i = 0; i < size.area(); ++i) {
      noise = noise * 1664525 + 1013904223;
      const std::uint32_t side = i % size.width < size.width / 2 ? 0 : 255;
      frame.row(0)[i] = static_cast<std::uint8_t>(i < size.area() / 2 ? side : noise >> 24);
    }
  }
  return frames;
}

struct Viewing {
  std::vector<lm::Image> frames;
  std::vector<double> seconds;
  std::string fault;
};

Viewing view_all(const std::string& source, const lm::VideoOptions& options = {}) {
  Viewing seen;
  try {
    lm::Video video(source, options);
    while (const std::optional<lm::VideoFrame> frame = video.next()) {
      CHECK(frame->number == std::ssize(seen.frames));
      seen.frames.emplace_back(frame->image);
      seen.seconds.push_back(frame->seconds);
    }
    CHECK_FALSE(video.next());
  } catch (const lm::FileError& error) {
    seen.fault = error.what();
  }
  return seen;
}

/// The frames of a video that must end properly.
std::vector<lm::Image> frames_of(const std::string& source, const lm::VideoOptions& options = {}) {
  Viewing seen = view_all(source, options);
  REQUIRE(seen.fault == "");
  return std::move(seen.frames);
}

std::string encoded(const std::string& extension, const std::vector<lm::Image>& frames,
                    const std::string& options = "") {
  const Folder folder;
  return content_of(write_clip(folder / ("clip." + extension), frames, 25, options));
}

/// A named pipe that holds `content`, and stays open while the result lives.
FileDescriptor open_pipe(const std::filesystem::path& path, std::string_view content) {
  REQUIRE(::mkfifo(path.c_str(), 0600) == 0);
  FileDescriptor pipe(::open(path.c_str(), O_RDWR | O_CLOEXEC), "open the pipe");
  lm::detail::write_all(pipe, std::as_bytes(std::span(content)));
  return pipe;
}

/// Sends a reply to its first caller on the loopback, and hangs up.
class Server {
 public:
  explicit Server(std::string reply) {
    sockaddr_in place{};
    place.sin_family = AF_INET;
    place.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof place;
    REQUIRE(::bind(socket_.number(), reinterpret_cast<sockaddr*>(&place), size) == 0);
    REQUIRE(::getsockname(socket_.number(), reinterpret_cast<sockaddr*>(&place), &size) == 0);
    REQUIRE(::listen(socket_.number(), 1) == 0);
    host = "127.0.0.1:" + std::to_string(ntohs(place.sin_port));
    thread_ = std::async(std::launch::async, [this, bytes = std::move(reply)] {
      const int caller = ::accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC);
      if (caller < 0) return;
      called = true;
      ::send(caller, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      ::shutdown(caller, SHUT_WR);
      for (char request = 0; ::read(caller, &request, 1) > 0;) continue;  // unread bytes would reset the line
      ::close(caller);
    });
  }
  ~Server() { ::shutdown(socket_.number(), SHUT_RDWR); }

  std::string host;
  std::atomic<bool> called = false;

 private:
  FileDescriptor socket_{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket"};
  std::future<void> thread_;
};

}  // namespace

TEST_CASE("a video gives its frames exactly, with their times, whatever it is called") {
  const Folder folder;
  const std::vector<lm::Image> frames = scenes(5, {33, 17});
  const auto path = write_clip(folder / "-a: 'b' %d?.mkv", frames, 10, "-c:v ffv1");
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  const Viewing seen = view_all(path.filename());
  std::filesystem::current_path(before);
  CHECK(seen.fault == "");
  CHECK(seen.frames == frames);
  CHECK(seen.seconds == std::vector{0.0, 0.1, 0.2, 0.3, 0.4});
  CHECK(lm::Video(path).frame_rate() == 10);
}

TEST_CASE("a video is in colour on request") {
  const Folder folder;
  lm::Image frame({5, 3}, lm::PixelFormat::rgb8);
  for (std::uint8_t i = 0; i < 45; ++i) frame.row(0)[i] = i;
  const std::vector frames{frame, frame};
  CHECK(frames_of(write_clip(folder / "a.mkv", frames, 25, "-c:v ffv1"), {.colour = true}) == frames);
}

TEST_CASE("a video's grey has the full range") {
  const Folder folder;
  for (const std::string format : {"yuv420p", "yuvj420p", "yuv420p10le"}) {
    INFO(format);
    const lm::Image frame =
        frames_of(write_clip(folder / "a.mp4", scenes(1), 25, "-qp 0 -pix_fmt " + format)).at(0);
    CHECK(frame.row(4)[4] == 0);
    CHECK(frame.row(4)[60] >= 254);
  }
}

TEST_CASE("a video's frames are upright, with square pixels, at the size that each has") {
  Folder folder;
  std::string turned = encoded("mp4", scenes(1));
  turned.replace(turned.find("tkhd") + 44, 20, "\0\0\0\0\0\1\0\0\0\0\0\0\xFF\xFF\0\0\0\0\0\0"s);  // clockwise
  const lm::Image upright = frames_of(folder.write("turned.mp4", turned)).at(0);
  REQUIRE(upright.size() == lm::Size{48, 64});
  CHECK(upright.row(4)[44] < 30);
  CHECK(upright.row(60)[44] > 225);

  const std::string joined =
      encoded("h264", scenes(3), "-vf setsar=2") + encoded("h264", scenes(3, {32, 80}));
  const std::vector<lm::Image> frames = frames_of(folder.write("joined.h264", joined));
  REQUIRE(frames.size() == 6);
  CHECK(frames[2].size() == lm::Size{128, 48});
  CHECK(frames[3].size() == lm::Size{32, 80});
}

TEST_CASE("a variable frame rate gives each frame once, at its own time") {
  const Folder folder;
  const Viewing seen =
      view_all(write_clip(folder / "a.mkv", scenes(4), 10, "-vf setpts=N*N*100 -fps_mode vfr"));
  CHECK(seen.seconds == std::vector{0.0, 10.0, 40.0, 90.0});
}

TEST_CASE("the first video stream is read, and cover art is not one") {
  const Folder folder;
  const std::string sound = "-f lavfi -i sine=d=0.2 -map 1 -map 0 ";
  const auto frames = frames_of(write_clip(folder / "a.mkv", scenes(5), 25, sound + "-map 0 -s:v:1 128x96"));
  REQUIRE(frames.size() == 5);
  CHECK(frames[0].size() == lm::Size{64, 48});
  const auto song =
      write_clip(folder / "a.m4a", scenes(1), 25, sound + "-c:v png -disposition:v attached_pic");
  CHECK_FAILS(FileError, "a.m4a: it has no video stream", lm::Video(song));
}

TEST_CASE("what is not a video is refused by name") {
  Folder folder;
  CHECK_FAILS(FileError, "a?b.mp4: cannot open it: No such file", lm::Video(folder / "a\nb.mp4"));
  CHECK_FAILS(FileError, "expected a video, got a folder", lm::Video(folder.path()));
  CHECK_FAILS(FileError, "/dev/video9999: cannot open it: there is no such camera", lm::Video("9999"));
  CHECK_FAILS(FileError, "a.mp4: it is not a video", lm::Video(folder.write("a.mp4", "words")));
  CHECK_FAILS(FileError, "got text", lm::Video(folder.write("a.txt", std::string(5000, 'a'))));
  CHECK_FAILS(FileError, "it has no frame",
              lm::Video(folder.write("a.y4m", "YUV4MPEG2 W4 H4 F25:1 Cmono\n")));
  const std::string wide = "YUV4MPEG2 W70000 H1 F25:1 Cmono\nFRAME\n" + std::string(70000, 'a');
  CHECK_FAILS(FileError, "65535 pixels a side", lm::Video(folder.write("wide.y4m", wide)));
}

TEST_CASE("without FFmpeg, the message says how to get it") {
  Folder folder;
  const std::string path = std::getenv("PATH");
  ::setenv("PATH", folder.path().c_str(), 1);
  CHECK_FAILS(FileError, "apt install ffmpeg", lm::Video(folder.write("a.mp4", "")));
  ::setenv("PATH", path.c_str(), 1);
}

TEST_CASE("a cut is reported after the frames before it, and damage is passed over") {
  Folder folder;
  for (const std::string format : {"mp4", "mkv", "avi", "flv", "ts", "y4m"}) {
    INFO(format);
    std::string bytes = encoded(format, scenes(40), "-g 5 -bf 0 -pix_fmt yuv420p -movflags +faststart");
    const Viewing seen = view_all(folder.write("cut", bytes.substr(0, bytes.size() * 2 / 3 | 1)));
    CHECK(seen.frames.size() >= 15);
    CHECK(seen.fault ==
          Mention{lm::detail::text("cut: it is cut short after ", seen.frames.size(), " frames")});

    bytes.replace(bytes.size() / 2 + 1000, 200, 200, 'U');
    CHECK(frames_of(folder.write("damaged", bytes)).size() >= 35);
  }
}

TEST_CASE("a connection that closes midway is a cut") {
  for (const std::string format : {"mkv", "ts", "y4m"}) {
    INFO(format);
    const std::string bytes = encoded(format, scenes(20));
    const std::string part = bytes.substr(0, bytes.size() * 2 / 3 | 1);
    const std::string header =
        lm::detail::text("HTTP/1.1 200 OK\r\nContent-Length: ", bytes.size(), "\r\n\r\n");
    CHECK(frames_of("http://" + Server("HTTP/1.0 200 OK\r\n\r\n" + bytes).host).size() == 20);
    CHECK(view_all("tcp://" + Server(part).host).fault == Mention{"cut short after"});
    CHECK(view_all("http://" + Server(header + part).host).fault == Mention{"cut short after"});
  }
}

TEST_CASE("a stall is reported, but the caller's own time does not count") {
  const Folder folder;
  const FileDescriptor silent = open_pipe(folder / "silent", "");
  CHECK_FAILS(FileError, "silent: no frame came for 0.1 s", lm::Video(folder / "silent", {.timeout = 100ms}));

  const FileDescriptor pipe = open_pipe(folder / "pipe", encoded("y4m", scenes(3)));
  lm::Video video(folder / "pipe", {.timeout = 1500ms});
  CHECK(video.next());
  std::this_thread::sleep_for(1600ms);
  CHECK(video.next());
  CHECK(video.next());
  CHECK_FAILS(FileError, "pipe: it stalled", video.next());
}

TEST_CASE("a stop request ends the wait for a frame, and FFmpeg ends with the video") {
  const Folder folder;
  const FileDescriptor pipe = open_pipe(folder / "pipe", encoded("y4m", scenes(1)));
  {
    lm::StopSource stop;
    lm::Video video(folder / "pipe", {.timeout = std::chrono::milliseconds::max(), .stop = stop.get_token()});
    CHECK(video.next());
    const auto stopper = std::async(std::launch::async, [&] {
      std::this_thread::sleep_for(50ms);
      stop.request_stop();
    });
    CHECK_FALSE(video.next());
  }
  CHECK(::waitpid(-1, nullptr, WNOHANG) == -1);
}

TEST_CASE("a video comes from standard input") {
  const Folder folder;
  const std::vector<lm::Image> frames = scenes(3);
  const FileDescriptor file(::open(write_clip(folder / "a.y4m", frames).c_str(), O_RDONLY), "open it");
  const FileDescriptor before(::dup(STDIN_FILENO), "keep the input");
  ::dup2(file.number(), STDIN_FILENO);
  CHECK(view_all("-").frames == frames);
  ::dup2(before.number(), STDIN_FILENO);
}

TEST_CASE("a playlist in a file does not reach the network") {
  Folder folder;
  const Server server("");
  const std::string list =
      "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://" + server.host + "/a.ts\n#EXT-X-ENDLIST\n";
  CHECK_FAILS(FileError, "not on whitelist", lm::Video(folder.write("a.m3u8", list)));
  CHECK_FALSE(server.called);
}

TEST_CASE("no message shows a password") {
  const Server server("HTTP/1.1 404 Not Found\r\n\r\n");
  const std::string fault = view_all("http://me:se@same@" + server.host + "/a?key=sesame").fault;
  CHECK(fault == Mention{"http://***@" + server.host + "/a?***: cannot open it"});
  CHECK(fault == Mention{"404 Not Found"});
  CHECK(fault.find("same") == std::string::npos);
  CHECK(view_all("rtsp:/me:sesame@camera").fault.starts_with("***@camera: "));
  CHECK(lm::detail::VideoSource("rtsp://me:12/sesame@camera")
            .quoted("Connection to tcp://me:12?timeout=0 failed") == "Connection to *** failed");
}

TEST_SUITE_END();

}  // namespace video_test
