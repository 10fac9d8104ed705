// Histograms of local binary patterns (Ahonen, Hadid and Pietikainen 2006). The cosine of their square
// roots ranks as the Hellinger distance does, and needs no division.
#pragma once

#include <string_view>

#include <lineament/face/train.hpp>
#include <lineament/features/lbp.hpp>
#include <lineament/image/resize.hpp>
#include <lineament/match/nearest_neighbour.hpp>

namespace lineament {

/// The method `lbph`.
struct Lbph {
  static constexpr std::string_view name = "lbph";

  Resize resize{};
  LbpHistograms lbp{};

  [[nodiscard]] auto pipeline() const { return lineament::pipeline(resize, lbp, NearestNeighbour<Cosine>{}); }
};

}  // namespace lineament
