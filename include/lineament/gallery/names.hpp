// What a person's name may be, and which names count as the same.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <lineament/core/errors.hpp>
#include <lineament/core/linkage.hpp>
#include <lineament/core/text.hpp>
#include <lineament/core/types.hpp>

namespace lineament {

/// The longest name.
inline constexpr std::size_t max_name_bytes = 1024;

/// A name is any UTF-8 text that fits on a line and has no space at either end.
inline void require_name(std::string_view name) {
  detail::require(!name.empty() && name.size() <= max_name_bytes, "expected a name of 1 to ", max_name_bytes,
                  " bytes, got ", name.size());
  if (!detail::is_plain_text(name))
    detail::fail("expected a name in UTF-8 with no control characters, got \"", printable(name), '"');
  detail::require(detail::trimmed(name) == name, "expected a name with no space at either end, got \"", name,
                  '"');
}

/// The same for names that a gallery takes for one: wide Latin letters become usual ones, and a run of spaces
/// becomes one plain space. What takes Unicode's tables is left to `normal_name`.
LINEAMENT_FUNCTION std::string canonical_name(std::string_view text);

namespace detail {

/// `canonical_name`, with A to Z in lower case, and without a last full stop.
inline std::string folded(std::string_view text) {
  std::string plain = lower_case(canonical_name(text));
  if (plain.ends_with('.')) plain.pop_back();
  return plain;
}

/// Numbers its keys from 0, in the order in which they first come.
class Numbering {
 public:
  Index operator()(std::string key) { return numbers_.try_emplace(std::move(key), count()).first->second; }
  [[nodiscard]] Index count() const { return std::ssize(numbers_); }

 private:
  std::unordered_map<std::string, Index> numbers_;
};

/// The first spelling of each name stands for the rest.
class Spellings {
 public:
  /// Spellings with one key are of one name.
  explicit Spellings(std::string (*key)(std::string_view) = &canonical_name) : key_(key) {}

  std::string operator()(const std::string& name) {
    const Index number = numbers_(key_(name));
    if (number == std::ssize(first_)) first_.push_back(name);
    return at(first_, number);
  }

 private:
  std::string (*key_)(std::string_view);
  Numbering numbers_;
  std::vector<std::string> first_;
};

/// "ada  L" beside "Ada L" is more likely a slip than a second person, and would be taken for a stranger.
[[noreturn]] inline void refuse_alike(std::string_view one, std::string_view other) {
  fail("the names \"", one, "\" and \"", other,
       "\" differ only in case, spacing, encoding or a full stop: make them the same, or clearly different");
}

inline void require_distinct_names(const std::vector<std::string>& names) {
  Numbering numbers;
  for (Index i = 0; i < std::ssize(names); ++i) {
    if (const Index first = numbers(folded(at(names, i))); first != i)
      refuse_alike(at(names, first), at(names, i));
  }
}

}  // namespace detail

/// A label for each name, numbered in the order in which they first appear.
LINEAMENT_FUNCTION std::vector<Index> number_people(const std::vector<std::string>& names);

#if LINEAMENT_DEFINITIONS
std::string canonical_name(std::string_view text) {
  std::string result;
  for (text = detail::trimmed(text); !text.empty();) {
    std::string_view rest = text;
    const char32_t code = detail::take_character(rest).value_or(0);
    if (code == ' ' || code == 0xA0) {
      result += ' ';
      text = detail::trimmed(rest);
    } else if (code >= 0xFF01 && code <= 0xFF5E) {
      result += static_cast<char>(code - 0xFEE0);
      text = rest;
    } else {
      result += text.front();
      text.remove_prefix(1);
    }
  }
  return result;
}

std::vector<Index> number_people(const std::vector<std::string>& names) {
  detail::Numbering numbers;
  std::vector<Index> labels;
  for (const std::string& name : names) labels.push_back(numbers(canonical_name(name)));
  return labels;
}
#endif

}  // namespace lineament
