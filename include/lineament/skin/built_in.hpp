// The skin model that the library ships.
#pragma once

#include <lineament/core/linkage.hpp>
#include <lineament/skin/model.hpp>

#if LINEAMENT_DEFINITIONS
#include <lineament/serial/embedded.hpp>
#include <lineament/weights/skin.hpp>
#endif

namespace lineament {

/// The shipped model of skin. It is loaded on first use.
LINEAMENT_FUNCTION const SkinModel& skin_model();

#if LINEAMENT_DEFINITIONS
const SkinModel& skin_model() {
  static const auto model = load_embedded<SkinModel>(weights::skin);
  return model;
}
#endif

}  // namespace lineament
