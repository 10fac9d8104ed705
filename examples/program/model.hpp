// How the program opens a model, and finds room for a new one.
#pragma once

#include <filesystem>
#include <string>

#include <lineament/recipes/any_recogniser.hpp>

#include "messages.hpp"

namespace program {

inline void require_folder_for(const std::filesystem::path& model) {
  lm::detail::require(
      !model.empty() && std::filesystem::is_directory(std::filesystem::absolute(model).parent_path()),
      "there is no folder for the model \"", model.string(), '"');
}

inline lm::AnyRecogniser load_model(const std::string& path) {
  auto gallery = lm::AnyRecogniser::load(path);
  if (lm::is_earlier_default(gallery.model().kind()))
    say(path, " holds the earlier default: training again gains the new one, which names more people");
  return gallery;
}

}  // namespace program
