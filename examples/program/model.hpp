// How the program opens a model.
#pragma once

#include <string>

#include <lineament/recipes/any_recogniser.hpp>

#include "messages.hpp"

namespace program {

inline lm::AnyRecogniser load_model(const std::string& path) {
  auto gallery = lm::AnyRecogniser::load(path);
  if (lm::is_earlier_default(gallery.model().kind()))
    say(path, " holds the earlier default: training again gains the new one, which names more people");
  return gallery;
}

}  // namespace program
