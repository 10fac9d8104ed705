#include <csignal>
#include <optional>
#include <sstream>
#include <thread>

#if defined(_WIN32)
#include <windows.h>
#else
#include <sys/wait.h>

#include "support/limits.hpp"
#endif

#include <lineament/core/random.hpp>
#include <lineament/execution/threads.hpp>
#include <lineament/serial/model_file.hpp>

#include "support/checks.hpp"
#include "support/folder.hpp"
#include "support/property.hpp"

namespace serial_test {

using lm::Index;
namespace fs = std::filesystem;

TEST_SUITE_BEGIN("serial");

TEST_CASE("the checksum is XXH64") {
  const auto of = [](std::string_view text) { return lm::detail::checksum(std::as_bytes(std::span(text))); };
  CHECK(of("") == 0xef46db3751d8e999);
  CHECK(of("abc") == 0x44bc2cf5ad770999);
  CHECK(of("Nobody inspects the spammish repetition") == 0xfbcea83c8a378bf1);
}

namespace {

using Record = std::tuple<std::string, std::vector<Index>, lm::Matrix<float>, bool>;

Record record(Index columns = 3) { return {"name", {1, -2}, lm::Random(0).normal(2, columns), true}; }

}  // namespace

TEST_CASE("values come back from memory, a stream and a file") {
  check_property([](const std::vector<std::string>& words, std::int64_t number) {
    const std::tuple value{words, number};
    RC_ASSERT(lm::load<std::remove_const_t<decltype(value)>>(lm::to_bytes(value)) == value);
  });

  std::stringstream stream;
  lm::save(record(), stream);
  stream << "rest";
  CHECK((lm::load<Record>(stream) == record()));
  CHECK(stream.get() == 'r');

  const Folder folder;
  lm::save(record(), folder / "m");
  CHECK((lm::load<Record>(folder / "m") == record()));
}

TEST_CASE("a file of any length around the buffer's has the checksum of its bytes, and loads") {
  const Folder folder;
  for (std::size_t length = lm::detail::buffer_size - 42; length < lm::detail::buffer_size - 22; ++length) {
    const std::string value(length, 'x');
    lm::save(value, folder / "m");
    CHECK((lm::load<std::string>(folder / "m") == value));
    const lm::Bytes bytes = lm::to_bytes(value);
    const std::uint64_t sum = lm::detail::checksum(std::span(bytes).first(bytes.size() - 8));
    CHECK(std::memcmp(&sum, &bytes[bytes.size() - 8], 8) == 0);
  }
}

TEST_CASE("every cut and every flipped bit of a model is refused") {
  lm::Bytes bytes = lm::to_bytes(record());
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    CHECK_THROWS_AS(lm::load<Record>(std::span(bytes).first(i)), lm::FileError);
    for (int bit = 0; bit < 8; ++bit) {
      bytes[i] ^= std::byte{1} << bit;
      CHECK_THROWS_AS(lm::load<Record>(bytes), lm::FileError);
      bytes[i] ^= std::byte{1} << bit;
    }
  }
}

TEST_CASE("a length is checked before anything is allocated for it") {
  const lm::Bytes huge = lm::to_bytes(std::tuple{Index{1} << 27, Index{1} << 27});
  CHECK_FAILS(FileError, "a length that fits", lm::load<lm::Matrix<float>>(huge));
  CHECK_FAILS(FileError, "a length that fits", lm::load<std::string>(huge));
  CHECK_FAILS(FileError, "at most 2048 pixels a side", lm::load<lm::Size>(huge));
}

TEST_CASE("a bad model file is named, with the cause") {
  Folder folder;
  lm::save(record(), folder / "whole");
  std::string bytes = content_of(folder / "whole");
  CHECK_FAILS(FileError, "cut: the model is cut short",
              lm::load<Record>(folder.write("cut", bytes.substr(0, 50))));
  CHECK_FAILS(FileError, "long: the model is damaged", lm::load<Record>(folder.write("long", bytes + "x")));
  CHECK_FAILS(FileError, "none: expected a lineament model, but it is empty",
              lm::load<Record>(folder.write("none", "")));
  CHECK_FAILS(FileError, "text: it is not a lineament model",
              lm::load<Record>(folder.write("text", "%YAML:1.0")));
  CHECK_FAILS(FileError, "absent: cannot open it", lm::load<Record>(folder / "absent"));
  CHECK_FAILS(FileError, "got a folder", lm::load<Record>(folder.path()));
  bytes[8] = 99;
  CHECK_FAILS(FileError, "newer lineament", lm::load<Record>(folder.write("new", bytes)));
}

TEST_CASE("saves to one file at once each leave a whole model") {
  const Folder folder;
  lm::ThreadPool pool(4);
  lm::Threads(pool).for_each(100, [&](Index i) {
    lm::save(record(1000 + i), folder / "m");
    const auto loaded = lm::load<Record>(folder / "m");
    CHECK((loaded == record(std::get<2>(loaded).cols())));
  });
  CHECK(folder.entries() == 1);
}

TEST_CASE("changes made under a file lock are never lost, from the first save on and over several") {
  const Folder folder;
#if defined(_WIN32)
  const char* const alias = "./count";  // not "COUNT": Wine can create two cases of one name at once
#else
  const char* const alias = "link";
  fs::create_symlink("count", folder / alias);
#endif
  lm::ThreadPool(4).for_each(40, [&](Index task) {
    const fs::path path = folder / (task % 2 == 0 ? "count" : alias);
    const lm::FileLock lock(path);
    for (int save = 0; save < 3; ++save) lm::save(fs::exists(path) ? lm::load<Index>(path) + 1 : 1, path);
  });
  CHECK(lm::load<Index>(folder / "count") == 120);
  fs::remove(folder / "link");
  CHECK(folder.entries() == 1);
}

TEST_CASE("a save that throws leaves the old file, under a name in any script") {
  struct Broken {
    mutable int passes = 0;
    void save(lm::Writer& out) const {
      out.write(record(50'000));
      if (++passes == 2) throw lm::FileError("broken");
    }
  };
  const Folder folder;
  const fs::path path = folder / lm::path_of("模型 نموذج 🙂");
  lm::save(record(), path);
  CHECK_FAILS(FileError, "模型 نموذج 🙂: broken", lm::save(Broken{}, path));
  CHECK((lm::load<Record>(path) == record()));
  CHECK(folder.entries() == 1);
  CHECK(fs::directory_iterator(folder.path())->path().filename().u16string() == u"模型 نموذج 🙂");
  CHECK_FAILS(FileError, "not an ordinary file", lm::save(record(), folder.path()));
}

#if defined(_WIN32)
TEST_CASE("a save waits for a reader, and a lock holds for a name in any case") {
  const Folder folder;
  lm::save(record(), folder / "m");
  std::ifstream reader(folder / "m");
  std::thread closer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    reader.close();
  });
  lm::save(record(5), folder / "m");
  closer.join();
  CHECK((lm::load<Record>(folder / "m") == record(5)));

  std::optional<lm::FileLock> first(std::in_place, folder / "New");
  const lm::FileLock second(folder / "nEW", [&] { first.reset(); });
  CHECK(!first);
}
#else
TEST_CASE("the old file survives a save that fails") {
  const Folder folder;
  lm::save(record(), folder / "m");

  SUBCASE("on a full disk") {
    limit_file_size(1000, SIG_IGN);
    const std::string message = message_of<lm::FileError>([&] { lm::save(record(1000), folder / "m"); });
    limit_file_size(RLIM_INFINITY, SIG_DFL);
    CHECK(message == Mention{"m: cannot write it"});
    CHECK(folder.entries() == 1);
  }
  SUBCASE("in a crash") {
    const std::size_t whole = lm::to_bytes(record(20'000)).size();
    for (const std::size_t written :
         {std::size_t{0}, std::size_t{1000}, lm::detail::buffer_size, whole - 8, whole - 1}) {
      const pid_t child = fork();
      if (child == 0) {
        limit_file_size(written, [](int /*signal*/) { std::raise(SIGKILL); });
        lm::save(record(20'000), folder / "m");
        _exit(0);
      }
      int status = 0;
      waitpid(child, &status, 0);
      CHECK(WIFSIGNALED(status));
    }
  }
  CHECK((lm::load<Record>(folder / "m") == record()));
  lm::save(record(), folder / "m");
  CHECK(folder.entries() == 1);  // what a crash left is gone
}

TEST_CASE("saving keeps a symbolic link") {
  const Folder folder;
  lm::save(record(), folder / "target");
  fs::create_symlink("target", folder / "link");
  lm::save(record(5), folder / "link");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(std::get<2>(lm::load<Record>(folder / "target")).cols() == 5);
}

TEST_CASE("a first save through a link writes the link's target") {
  const Folder folder;
  fs::create_directory(folder / "volume");
  fs::create_symlink("volume/m", folder / "inner");
  fs::create_symlink("inner", folder / "link");
  lm::save(record(), folder / "link");
  CHECK((fs::is_symlink(folder / "link") && fs::is_symlink(folder / "inner")));
  CHECK((lm::load<Record>(folder / "volume/m") == record()));
  fs::create_symlink("loop", folder / "loop");
  CHECK_FAILS(FileError, "cannot write it", lm::save(record(), folder / "loop"));
}

TEST_CASE("a new model is private, and one that is replaced keeps its owner and permissions") {
  const Folder folder;
  const fs::path path = folder / "m";
  const auto access = [&] {
    struct stat found {};
    REQUIRE(::stat(path.c_str(), &found) == 0);
    return std::tuple{found.st_uid, found.st_gid, found.st_mode & 0777U};
  };
  lm::save(record(), path);
  CHECK(std::get<2>(access()) == 0600);
  if (::geteuid() == 0) REQUIRE(::chown(path.c_str(), 1234, 4321) == 0);
  REQUIRE(::chmod(path.c_str(), 0640) == 0);
  const auto before = access();
  lm::save(record(5), path);
  CHECK((access() == before));

  if (::geteuid() != 0) return;
  fs::permissions(folder.path(), fs::perms::all);
  const OrdinaryUser outside_the_group;
  CHECK_FAILS(FileError, "its group could no longer read it", lm::save(record(), path));
  CHECK((access() == before));
}

#endif

TEST_SUITE_END();

}  // namespace serial_test
