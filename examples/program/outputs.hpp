// Where the program writes a picture for each input.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <system_error>
#include <vector>

#include <lineament/io/read_image.hpp>
#include <lineament/io/write_image.hpp>

#include "commands.hpp"
#include "messages.hpp"

namespace program {

/// FOLDER/STEM + ENDING for each image, with the folders made. An image from a subfolder keeps that in its
/// stem. No result may take the place of another, or of an input.
inline std::vector<std::filesystem::path> prepare_outputs(const Arguments& arguments,
                                                          const std::string& ending) {
  namespace fs = std::filesystem;
  std::map<fs::path, std::string> taken;
  for (const std::filesystem::path& image : arguments.images)
    taken[fs::weakly_canonical(fs::absolute(image))] = text("the input ", image);
  std::vector<fs::path> paths;
  for (const std::filesystem::path& image : arguments.images) {
    const fs::path& name = arguments.image_names[paths.size()];
    const fs::path& path = paths.emplace_back(arguments.output / name.parent_path() / name.stem() += ending);
    const auto [rival, fresh] =
        taken.try_emplace(fs::weakly_canonical(fs::absolute(path)), text("the result for ", image));
    require(fresh, path, " would replace ", rival->second, ": choose another folder, or rename ", image);
  }
  for (const fs::path& path : paths) {
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    require<lm::FileError>(!error, "cannot make the folder ", path.parent_path(), ": ", error.message());
  }
  return paths;
}

inline void write_result(const std::filesystem::path& path, const lm::Image& image) {
  require<lm::FileError>(lm::may_replace(path, image), path,
                         " exists and is not an earlier result: choose another folder, or remove it first");
  lm::write_image(path, image);
}

}  // namespace program
