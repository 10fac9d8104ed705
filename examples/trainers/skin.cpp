// Fits the built-in skin model:  train_skin TABLE > weights/skin.hpp
// TABLE has a heading, and then red, green, blue, and 1 for skin or 0 for anything else.
#include <algorithm>
#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <lineament/serial/embedded.hpp>
#include <lineament/skin/model.hpp>
#include <lineament/skin/training.hpp>

#include "weights_header.hpp"

namespace {

void train(trainer::Arguments words, const lm::Execution& policy) {
  // Colours repeat, so it is the distinct ones that are dealt into a fitted and a held-out half.
  std::set<std::pair<lm::Rgb, bool>> distinct;
  for (const lm::detail::Row& row : trainer::read_table(words[0])) {
    const auto field = [&](std::size_t i) { return static_cast<std::uint8_t>(std::stoi(row.fields.at(i))); };
    distinct.insert({{field(0), field(1), field(2)}, field(3) == 1});
  }
  std::vector colours(distinct.begin(), distinct.end());
  lm::Random(0).shuffle(colours);
  const std::span all(std::as_const(colours));
  std::vector<lm::Rgb> skin;
  std::vector<lm::Rgb> other;
  for (const auto& [colour, is_skin] : all.first(all.size() / 2)) (is_skin ? skin : other).push_back(colour);
  const lm::SkinModel model = lm::SkinColours{}.fit(skin, other, policy);

  double both = 0;
  double either = 0;
  for (const auto& [colour, is_skin] : all.subspan(all.size() / 2)) {
    both += static_cast<double>(is_skin && model.is_skin(colour));
    either += static_cast<double>(is_skin || model.is_skin(colour));
  }
  std::cerr << "F1 on the held-out colours: " << 2 * both / (both + either) << '\n';
  trainer::print_header(
      "// Made by examples/trainers/skin.cpp from the UCI Skin Segmentation set (Bhatt and Dhall).\n",
      "#include <string_view>\n", lm::embedded_source(model, "skin"));
}

}  // namespace

int main(int count, char** words) { return trainer::run({words, words + count}, 1, "TABLE", train); }
