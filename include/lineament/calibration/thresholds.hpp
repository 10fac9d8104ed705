// The scores that a probe must pass to be named.
#pragma once

#include <cstddef>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

namespace lineament {

/// One for each condition that a probe can be in. Condition 0 is that of the training samples, and stands for
/// any that was not calibrated apart.
class Thresholds {
 public:
  /// Infinite, so that nobody is named.
  Thresholds() = default;
  /// From condition 0 on.
  explicit Thresholds(std::vector<double> values) : values_(std::move(values)) {}

  /// By a number, or by an enumerator such as `Condition::clear`.
  template <class Key>
  requires std::is_enum_v<Key> || std::is_integral_v<Key>
  [[nodiscard]] double operator[](Key condition) const {
    if (values_.empty()) return std::numeric_limits<double>::infinity();
    const auto number = static_cast<std::size_t>(condition);
    return values_[number < values_.size() ? number : 0];
  }

  /// Those that are held.
  [[nodiscard]] const std::vector<double>& values() const { return values_; }

  friend bool operator==(const Thresholds&, const Thresholds&) = default;

 private:
  std::vector<double> values_;
};

}  // namespace lineament
