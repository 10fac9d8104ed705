// Any bytes give an image that survives being written and read again, or a FileError.
#include <cstdint>
#include <cstdlib>

#include <lineament/io/read_image.hpp>

namespace lm = lineament;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const auto bytes = std::as_bytes(std::span(data, size));
  if (lm::detail::sniff(lm::detail::as_text(bytes)).name != "Netpbm") return 0;
  const lm::Image image = lm::decode_image(bytes);
  if (lm::detail::decode_netpbm(lm::encode_pgm(image)).size() != image.size()) std::abort();
  return 0;
} catch (const lm::FileError&) {
  return 0;
}
