// A correction to the templates of one person.
#pragma once

#include <optional>
#include <vector>

#include <lineament/core/columns.hpp>
#include <lineament/core/errors.hpp>
#include <lineament/core/types.hpp>

namespace lineament {

/// A person's templates are counted from 0, in the order of their enrolment. Somebody who is left with none
/// is forgotten, and those after them move down by one.
struct Revision {
  Index person = 0;             ///< Whose templates change.
  std::vector<Index> erased{};  ///< The places of those that go, in rising order.
  std::optional<Index>
      heir{};  ///< Who takes the rest, after their own. If nobody does, the person keeps them.

  /// How many templates the person is taken to have, if that is to be checked.
  std::optional<Index> expected{};

  /// The one that forgets a person who has so many templates.
  static Revision of_all(Index person, Index templates) {
    return {person, detail::numbers_from(0, templates)};
  }

  /// Whether the template at this place goes.
  [[nodiscard]] bool erases(Index place) const {
    return std::binary_search(erased.begin(), erased.end(), place);
  }

  /// Whether the person, who has so many templates, is left with none.
  [[nodiscard]] bool removes_person(Index templates) const { return heir || std::ssize(erased) == templates; }

  /// Throws `InputError` unless it suits so many people, and so many templates of this one.
  void require_valid(Index people, Index templates) const {
    detail::require(!heir || (*heir >= 0 && *heir < people && *heir != person), "expected another of the ",
                    people, " people as the heir, got number ", heir.value_or(0));
    detail::require(expected.value_or(templates) == templates, "expected the person to have ",
                    expected.value_or(0), " templates, got ", templates);
    Index least = 0;
    for (const Index place : erased) {
      detail::require(place >= least && place < templates, "expected distinct places among ", templates,
                      " templates, counted from 0, got ", place);
      least = place + 1;
    }
  }
};

}  // namespace lineament
