// The Linux layer, on a made-up sysfs tree and plain files.
#include <lineament/fpga/linux.hpp>

#include "support/checks.hpp"
#include "support/folder.hpp"

namespace linux_test {

namespace fpga = lineament::fpga;

TEST_SUITE_BEGIN("fpga");

namespace {

struct Machine : Folder {
  Machine() {
    add_uio("uio0", "something-else", "0x0");
    add_uio("uio1", "lineament", "0x100");
    add_uio("uio10", "lineament-dma", "0x0");
    write(buffer + "phys_addr", "0x0000000870400000\n");
    write(buffer + "size", "65536\n");
    write(buffer + "sync_for_cpu", "");
    write(buffer + "sync_for_device", "");
    write("dev/udmabuf0", std::string(65536, '\0'));
  }

  void add_uio(const std::string& device, const std::string& name, const std::string& offset) {
    write("sys/class/uio/" + device + "/name", name + '\n');
    write("sys/class/uio/" + device + "/maps/map0/offset", offset + '\n');
    write("sys/class/uio/" + device + "/maps/map0/size", "0x00001000\n");
    write("dev/" + device, std::string(4096, '\0'));
  }

  std::string buffer = "sys/class/u-dma-buf/udmabuf0/";
};

}  // namespace

TEST_CASE_FIXTURE(Machine, "UIO registers are found by name, lie at the map's offset, and have one user") {
  const fpga::Uio core(path(), "lineament", false);
  core.write(8, 0x64636261);
  CHECK(content_of(path() / "dev/uio1").substr(0x108, 4) == "abcd");
  CHECK(core.read(8) == 0x64636261);
  CHECK_FAILS(DeviceError, "uio1: it is already in use", fpga::Uio(path(), "lineament", false));
  CHECK_FAILS(DeviceError, "one UIO device called \"other\"", fpga::Uio(path(), "other", false));

  // Each pause writes a 32-bit 1, and then reads exactly 4 bytes.
  const fpga::Uio dma(path(), "lineament-dma", true);
  dma.pause();
  dma.pause();
  CHECK(content_of(path() / "dev/uio10").substr(0, 13) == std::string("\1\0\0\0\0\0\0\0\1\0\0\0\0", 13));
}

TEST_CASE_FIXTURE(Machine, "u-dma-buf is mapped, and synced by one write") {
  const fpga::UDmaBuf memory(path(), "udmabuf0");
  CHECK(memory.device_address() == 0x8'7040'0000);
  REQUIRE(memory.bytes().size() == 65536);
  memory.bytes()[5] = std::byte{'x'};
  CHECK(content_of(path() / "dev/udmabuf0")[5] == 'x');

  memory.give_to_device(0, 17, false);
  CHECK(content_of(path() / (buffer + "sync_for_device")) == "0x0000000000000025");
  memory.take_from_device(0x3F80, 32);
  CHECK(content_of(path() / (buffer + "sync_for_cpu")) == "0x00003F8000000029");
  CHECK_FAILS(DeviceError, "udmabuf1/phys_addr", fpga::UDmaBuf(path(), "udmabuf1"));
}

TEST_CASE_FIXTURE(Machine, "another core is left untouched, and a dead DMA times out") {
  const fpga::LinuxOptions options{.link = {.timeout = std::chrono::milliseconds(5)}, .root = path()};
  CHECK_FAILS(DeviceError, "expected a lineament core", fpga::open_device(options));
  CHECK(content_of(path() / "dev/uio1") + content_of(path() / "dev/uio10") == std::string(8192, '\0'));
  {
    const fpga::Uio core(path(), "lineament", false);
    core.write(fpga::core::identity, fpga::core::our_identity);
    for (const fpga::Word offset : {fpga::core::geometry, fpga::core::weight_words, fpga::core::buffers})
      core.write(offset, 0x0808'0040);
  }
  CHECK_FAILS(DeviceError, "5 ms in vain for the DMA to reset", fpga::open_device(options));
}

TEST_SUITE_END();

}  // namespace linux_test
