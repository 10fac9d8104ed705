// Somebody in a gallery.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <lineament/calibration/template_counts.hpp>
#include <lineament/gallery/names.hpp>

namespace lineament {

/// Somebody who is enrolled.
struct Person {
  std::string name;

  /// Templates from training, and from enrolment afterwards.
  Index trained = 0;
  Index added = 0;  ///< Templates from enrolment afterwards.

  /// Those among them of a poor quality that attracts strangers who share it, such as photos in shadow.
  Index degraded = 0;

  /// Set at enrolment: a clear probe must pass this too, whatever the gallery's threshold.
  std::optional<double> floor{};

  /// Of both kinds.
  [[nodiscard]] Index templates() const { return trained + added; }

  /// The same by kind.
  [[nodiscard]] TemplateCount count() const { return {trained, added, degraded}; }

  /// The same person, with the other's templates too, and the higher of their floors.
  [[nodiscard]] Person with(const Person& other) const {
    return {name, trained + other.trained, added + other.added, degraded + other.degraded,
            std::max(floor, other.floor)};
  }

  friend bool operator==(const Person&, const Person&) = default;

  void save(Writer& out) const { out.write(name, trained, added, degraded, floor); }

  static Person load(Reader& in) {
    Person person{in.read<std::string>(), in.read<std::int32_t>(), in.read<std::int32_t>(),
                  in.read<std::int32_t>(), in.read<std::optional<double>>()};
    require_name(person.name);
    Reader::expect(person.trained >= 0 && person.added >= 0 && person.degraded >= 0 &&
                       (person.trained > 0 || person.added > 0),
                   "a template for each person");
    // Only a matcher that keeps means alone can have more templates than bytes.
    Reader::expect(detail::to_size(person.trained) + detail::to_size(person.added) <=
                       std::max<std::size_t>(in.end(), 1 << 20),
                   "templates that fit in the file");
    return person;
  }
};

}  // namespace lineament
