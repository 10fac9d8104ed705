// A real board under Linux: registers through UIO, and memory through u-dma-buf.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <lineament/fpga/device.hpp>
#include <lineament/serial/posix.hpp>

namespace lineament::fpga {

/// Where `open_device` finds the hardware.
struct LinuxOptions {
  /// The names of the two UIO devices, as in /sys/class/uio/*/name, and of the u-dma-buf device.
  std::string core = "lineament";
  std::string dma = "lineament-dma";  ///< The UIO name of the DMA.
  std::string buffer = "udmabuf0";    ///< The name of the u-dma-buf.

  /// Whether the DMA's UIO device has the interrupt of its channel from the core. Otherwise waits poll.
  bool interrupt = false;

  LinkOptions link{};  ///< How the driver uses the DMA.

  /// What holds sys/ and dev/.
  std::filesystem::path root = "/";
};

inline detail::FileDescriptor open_device_file(const std::filesystem::path& path, int access) {
  return detail::blaming<DeviceError>(path.string(), [&] {
    return detail::FileDescriptor(::open(path.c_str(), access | O_CLOEXEC), "open it");
  });
}

/// In decimal, or in hex after 0x.
inline std::uint64_t read_attribute(const std::filesystem::path& path) {
  std::uint64_t value = 0;
  std::ifstream in(path);
  in.unsetf(std::ios::basefield);
  detail::require<DeviceError>(static_cast<bool>(in >> value), "cannot read a number from ", path.string());
  return value;
}

/// A device file, mapped from its start, and locked against other programs.
class Mapping {
 public:
  Mapping(const std::filesystem::path& path, std::size_t length)
      : file_(open_device_file(path, O_RDWR)),
        start_(detail::blaming<DeviceError>(path.string(), [&] { return map(file_, length); }),
               Unmap{length}) {}

  [[nodiscard]] int file() const { return file_.number(); }
  [[nodiscard]] std::span<std::byte> bytes() const {
    return {static_cast<std::byte*>(start_.get()), start_.get_deleter().length};
  }

 private:
  struct Unmap {
    std::size_t length;
    void operator()(void* start) const { ::munmap(start, length); }
  };

  static void* map(const detail::FileDescriptor& file, std::size_t length) {
    detail::require<FileError>(::flock(file.number(), LOCK_EX | LOCK_NB) == 0, "it is already in use");
    void* const start = ::mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
    detail::require_call(start != MAP_FAILED, "map it");
    return start;
  }

  detail::FileDescriptor file_;
  std::unique_ptr<void, Unmap> start_;
};

/// The `Registers` in the first map of the UIO device with this name.
class Uio {
 public:
  Uio(const std::filesystem::path& root, std::string_view name, bool interrupt)
      : Uio(root, find(root / "sys/class/uio", name), interrupt, name) {}

  [[nodiscard]] Word read(Word offset) const { return at(offset); }
  void write(Word offset, Word value) const { at(offset) = value; }

  /// Until the interrupt, and for at most a millisecond.
  void pause() const {
    if (!interrupt_) return static_cast<void>(::usleep(50));
    Word count = 1;  // written, it enables the interrupt
    pollfd waiting{mapping_.file(), POLLIN, 0};
    detail::require<DeviceError>(
        ::write(waiting.fd, &count, sizeof count) == sizeof count &&
            (::poll(&waiting, 1, 1) <= 0 || ::read(waiting.fd, &count, sizeof count) == sizeof count),
        "cannot wait for the DMA's interrupt: check the device tree, or turn the option off");
  }

 private:
  static constexpr std::size_t register_bytes = 0x60;  // of the DMA, which has more than the core

  Uio(const std::filesystem::path& root, const std::filesystem::path& entry, bool interrupt,
      std::string_view name)
      : offset_(static_cast<std::size_t>(read_attribute(entry / "maps/map0/offset"))),
        mapping_(root / "dev" / entry.filename(), offset_ + register_bytes),
        interrupt_(interrupt) {
    detail::require<DeviceError>(
        offset_ % sizeof(Word) == 0 && read_attribute(entry / "maps/map0/size") >= register_bytes,
        "expected at least ", register_bytes, " bytes of aligned registers in the UIO device ", name);
  }

  static std::filesystem::path find(const std::filesystem::path& folder, std::string_view name) {
    std::error_code none;
    std::vector<std::filesystem::path> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder, none)) {
      std::string own;
      std::getline(std::ifstream(entry.path() / "name"), own);
      if (own == name) found.push_back(entry.path());
    }
    detail::require<DeviceError>(found.size() == 1, "expected one UIO device called \"", name, "\" in ",
                                 folder.string(), ", got ", found.size());
    return found.front();
  }

  [[nodiscard]] volatile Word& at(Word offset) const {
    return *reinterpret_cast<volatile Word*>(&mapping_.bytes()[offset_ + offset]);
  }

  std::size_t offset_;
  Mapping mapping_;
  bool interrupt_;
};

/// A `DmaBuffer`. It is mapped with the cache on, since an uncached map can fault on ARM64.
class UDmaBuf {
 public:
  UDmaBuf(const std::filesystem::path& root, const std::string& name)
      : entry_(root / "sys/class/u-dma-buf" / name),
        address_(read_attribute(entry_ / "phys_addr")),
        mapping_(root / "dev" / name, static_cast<std::size_t>(read_attribute(entry_ / "size"))),
        for_device_(open_device_file(entry_ / "sync_for_device", O_WRONLY)),
        for_cpu_(open_device_file(entry_ / "sync_for_cpu", O_WRONLY)) {}

  [[nodiscard]] std::span<std::byte> bytes() const { return mapping_.bytes(); }
  [[nodiscard]] std::uint64_t device_address() const { return address_; }

  void give_to_device(std::size_t offset, std::size_t length, bool it_writes) const {
    sync(for_device_, offset, length, it_writes);
  }
  void take_from_device(std::size_t offset, std::size_t length) const {
    sync(for_cpu_, offset, length, true);
  }

 private:
  void sync(const detail::FileDescriptor& control, std::size_t offset, std::size_t length,
            bool from_device) const {
    std::array<char, 19> request{};
    const int written =
        std::snprintf(request.data(), request.size(), "0x%08X%08X", static_cast<Word>(offset),
                      static_cast<Word>((length + 15) / 16 * 16) | (from_device ? 2U : 1U) << 2 | 1U);
    detail::blaming<DeviceError>(entry_.string(), [&] {
      detail::require_call(::pwrite(control.number(), request.data(), request.size() - 1, 0) == written,
                           "sync the buffer");
    });
  }

  std::filesystem::path entry_;
  std::uint64_t address_;
  Mapping mapping_;
  detail::FileDescriptor for_device_;
  detail::FileDescriptor for_cpu_;
};

/// Opens and locks the core, its DMA and its buffer. Throws `DeviceError` if one is missing or in use.
inline Device<Uio, UDmaBuf> open_device(const LinuxOptions& options = {}) {
  return {Uio(options.root, options.core, false), Uio(options.root, options.dma, options.interrupt),
          UDmaBuf(options.root, options.buffer), options.link};
}

}  // namespace lineament::fpga
