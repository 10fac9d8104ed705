// An entry of a folder or list of faces.
#pragma once

#include <filesystem>
#include <string>

#include <lineament/core/function_ref.hpp>

namespace lineament {

/// An image, and whose it is.
struct FaceFile {
  std::filesystem::path path;  ///< Where the image is.
  std::string person;          ///< Their name.

  friend bool operator==(const FaceFile&, const FaceFile&) = default;
};

namespace detail {

/// Hears of something that a folder or list lacks, and may throw.
using OnMissing = FunctionRef<void(const std::string&)>;

}  // namespace detail

/// What an image outside any person's folder, or a line with no name, means.
enum class Unnamed { error, separate_person };

}  // namespace lineament
