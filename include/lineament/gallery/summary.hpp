// What any model file says of itself, read without the type of its model.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include <lineament/gallery/gallery_base.hpp>
#include <lineament/serial/model_file.hpp>
#include <lineament/serial/model_kind.hpp>

namespace lineament {

/// Made by `describe_model`.
struct ModelSummary {
  std::int64_t format = format_version;  ///< The file's format version.

  /// Empty if the file holds a single fitted part, and no gallery.
  std::optional<ModelKind> kind{};

  /// The people and the calibration. Before format version 3, only the model's own type can read them.
  std::optional<GalleryBase> gallery{};
  Index dimension = 0;  ///< The length of the vectors that `gallery` compares.

  /// Reads the start, and passes over the rest.
  static ModelSummary load(Reader& in) {
    ModelSummary summary{in.version()};
    try {
      if (in.version() >= 3) summary.gallery = GalleryBase::load_start(in, summary.dimension);
      const auto kind = in.read<ModelKind>();
      if (kind.stages.starts_with("float: ") || kind.stages.starts_with("double: ")) summary.kind = kind;
    } catch (const FileError&) {
      summary.gallery.reset();  // the checksum was sound, so these are the bytes of some part
    }
    in.skip_rest();
    return summary;
  }
};

/// For a file of any method, your own pipelines included. Throws `FileError` if it cannot be read, or is
/// damaged.
inline ModelSummary describe_model(const std::filesystem::path& path) { return load<ModelSummary>(path); }

}  // namespace lineament
