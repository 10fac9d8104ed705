// An entry of a folder or list of faces.
#pragma once

#include <filesystem>
#include <string>

namespace lineament {

/// An image, and whose it is.
struct FaceFile {
  std::filesystem::path path;  ///< Where the image is.
  std::string person;          ///< Their name.

  friend bool operator==(const FaceFile&, const FaceFile&) = default;
};

/// What an image outside any person's folder, or a line with no name, means.
enum class Unnamed { error, separate_person };

}  // namespace lineament
