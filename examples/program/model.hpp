// What the commands that take a model share.
#pragma once

#include <filesystem>
#include <string>

#include <lineament/io/names.hpp>
#include <lineament/io/read_image.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "commands.hpp"
#include "messages.hpp"

namespace program {

inline void require_folder_for(const std::filesystem::path& model) {
  require(!model.empty() && std::filesystem::is_directory(std::filesystem::absolute(model).parent_path()),
          "there is no folder for the model \"", model, '"');
}

/// Catches an image, a folder or a model that stands in the place of the name.
inline void require_person(const Arguments& arguments) {
  const std::filesystem::path as_path = lm::path_of(arguments.person);
  std::error_code unknown;
  require(!std::filesystem::is_regular_file(as_path, unknown) || !lm::is_meant_as_image(as_path),
          "expected the person's name before the images, got the image ", arguments.person);
  require(!std::filesystem::is_regular_file(as_path, unknown) || !lm::is_model_file(as_path),
          "expected the model first and then the person's name, got the model ", arguments.person, " second");
  require(!arguments.person.ends_with('/') || !std::filesystem::is_directory(as_path, unknown),
          "expected the person's name before the images, got the folder ", arguments.person);
}

/// The arguments, with the person's name as the gallery spells it.
inline Arguments with_name_in(const lm::GalleryBase& gallery, Arguments typed) {
  typed.person = lm::name_in(gallery, typed.person);
  return typed;
}

/// Every command that changes a model holds this from its first look at the file until its save.
inline lm::FileLock lock_model(const std::filesystem::path& path) {
  require_folder_for(path);
  return lm::FileLock(path, [&] { say("waiting for another command that is changing ", path); });
}

inline lm::AnyRecogniser load_model(const std::filesystem::path& path) {
  auto gallery = lm::AnyRecogniser::load(path);
  if (lm::is_earlier_default(gallery.model().kind()))
    say(path, " holds the earlier default: training again gains the new one, which names more people");
  return gallery;
}

inline lm::AnyRecogniser load_for_probing(const Arguments& arguments) {
  auto gallery = load_model(arguments.model);
  if (arguments.rate) gallery.set_false_accept(*arguments.rate);
  if (!gallery.calibration().can_name()) say(gallery.calibration().advice());
  return gallery;
}

}  // namespace program
