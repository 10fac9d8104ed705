// A damaged model with a sound checksum is refused, or works, or throws one of the library's errors.
// A model is mostly weights, so the input is not a file: it picks a kept model, and lists edits to its
// fields.
#include <cstdint>
#include <cstring>
#include <vector>

#include <lineament/io/read_image.hpp>
#include <lineament/recipes/any_recogniser.hpp>

namespace lm = lineament;

namespace {

const std::filesystem::path kept = LINEAMENT_KEPT_MODELS;

struct Original {
  lm::Bytes bytes;
  /// Where each read of a load begins.
  std::vector<std::size_t> fields{};

  explicit Original(std::string_view method)
      : bytes(lm::to_bytes(lm::AnyRecogniser::load((kept / method) += ".lmt"))) {
    const auto watch = [&](std::size_t offset, std::span<std::byte> to) {
      fields.push_back(offset);
      lm::detail::source_of(bytes)(offset, to);
    };
    lm::Reader(watch, lm::detail::header_size, bytes.size() - lm::detail::word_size)
        .read<lm::AnyRecogniser>();
  }
};

struct Edit {
  std::uint16_t field;
  std::uint8_t kind;
  std::uint8_t small;
  std::uint32_t large;

  void apply(std::byte* place) const {
    std::uint64_t word = 0;
    std::memcpy(&word, place, sizeof word);
    const std::array<std::uint64_t, 6> choices{small,
                                               word + small - 128,
                                               std::uint64_t{large} << small % 64,
                                               word ^ large,
                                               word ^ std::uint64_t{large} << 32,
                                               0 - std::uint64_t{small}};
    std::memcpy(place, &choices[kind % choices.size()], sizeof word);
  }
};

void use(lm::AnyRecogniser gallery) {
  static const std::vector probes{lm::read_image(kept / "clear.pgm"), lm::read_image(kept / "tiny.pgm")};
  static_cast<void>(gallery.identify(probes));
  gallery.enrol("Ada", probes.front());
  static_cast<void>(gallery.verify("Ada", probes.front()));
  gallery.forget(gallery.people().front().name, {0});
  gallery.merge(gallery.people().front().name, "Ada");
  static_cast<void>(gallery.sources("Ada"));
  gallery.forget(gallery.people().front().name);
  static_cast<void>(gallery.identify(probes.front()));
  lm::to_bytes(gallery);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  static const auto originals = [] {
    std::vector<Original> all(lm::BuiltInMethods::methods.begin(), lm::BuiltInMethods::methods.end());
    for (const char* name : {"2/default", "2/default-photos", "3/default", "3/default-photos"})
      all.emplace_back(name);
    return all;
  }();
  if (size <= sizeof(Edit)) return 0;
  const Original& original = originals[data[0] % originals.size()];
  lm::Bytes bytes = original.bytes;
  for (std::size_t next = 1; next + sizeof(Edit) <= size; next += sizeof(Edit)) {
    Edit edit{};
    std::memcpy(&edit, data + next, sizeof edit);
    edit.apply(&bytes[original.fields[edit.field % original.fields.size()]]);
  }

  const std::size_t end = bytes.size() - lm::detail::word_size;
  const std::uint64_t sum = lm::detail::checksum(std::span(bytes).first(end));
  std::memcpy(&bytes[end], &sum, sizeof sum);
  use(lm::load<lm::AnyRecogniser>(bytes));
  return 0;
} catch (const lm::Error&) {
  return 0;
}
