// The skin model that the library ships.
#pragma once

#include <lineament/serial/embedded.hpp>
#include <lineament/skin/model.hpp>
#include <lineament/weights/skin.hpp>

namespace lineament {

inline const SkinModel& skin_model() {
  static const auto model = load_embedded<SkinModel>(weights::skin);
  return model;
}

}  // namespace lineament
