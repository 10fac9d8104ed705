// Assertions that the test files share.
#pragma once

#include <limits>
#include <ostream>
#include <string>
#include <string_view>

#include <doctest/doctest.h>

#include <lineament/core/errors.hpp>
#include <lineament/core/types.hpp>
#include <lineament/kernels/dispatch.hpp>

namespace lm = lineament;

/// What the call throws, which must be an `Exception`.
template <class Exception, class Call>
std::string message_of(const Call& call) {
  try {
    call();
  } catch (const Exception& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

/// Equal to any text that holds it, so that a failure shows both.
struct Mention {
  std::string part;

  friend bool operator==(const std::string& text, const Mention& mention) {
    return text.find(mention.part) != std::string::npos;
  }
  friend std::ostream& operator<<(std::ostream& out, const Mention& mention) {
    return out << "..." << mention.part << "...";
  }
};

// No lambda here, since clang 14 cannot capture a structured binding.
#define CHECK_FAILS(Exception, words, ...)       \
  do {                                           \
    std::string thrown = "(nothing was thrown)"; \
    try {                                        \
      static_cast<void>(__VA_ARGS__);            \
    } catch (const lm::Exception& failure) {     \
      thrown = failure.what();                   \
    }                                            \
    CHECK(thrown == Mention{words});             \
  } while (false)

/// |a - b| / |b|, and infinite for matrices of different shapes.
inline double relative_error(const lm::Matrix<double>& a, const lm::Matrix<double>& b) {
  if (a.rows() != b.rows() || a.cols() != b.cols()) return std::numeric_limits<double>::infinity();
  return (a - b).norm() / (b.norm() + std::numeric_limits<double>::min());
}

template <class Dense>
lm::Matrix<double> wide(const Dense& matrix) {
  return matrix.template cast<double>();
}

/// The plain product, which also spares the compiler Eigen's blocked one.
inline lm::Matrix<double> times(const lm::Matrix<double>& a, const lm::Matrix<double>& b) {
  if (a.size() == 0) return lm::Matrix<double>::Zero(a.rows(), b.cols());
  return a.lazyProduct(b);
}

/// A relative error that only a fault exceeds.
template <class Scalar>
inline constexpr double tolerance = sizeof(Scalar) == sizeof(float) ? 1e-4 : 1e-11;

/// Runs the checks under each instruction set that this processor has. The best comes last, and stays.
template <class Checks>
void on_every_instruction_set(const Checks& checks) {
  for (const auto set : lm::kernels::supported_sets()) {
    INFO(std::string(name_of(set)));
    lm::kernels::active_set() = set;
    checks();
  }
}
