// RapidCheck properties, with a fixed seed, as doctest assertions.
#pragma once

#include <sstream>
#include <utility>

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <lineament/core/types.hpp>

template <class Property>
void check_property(Property property, int cases = 60) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = cases;
  const auto result = rc::detail::checkTestable(std::move(property), rc::detail::TestMetadata{}, params);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  CHECK_MESSAGE(result.template is<rc::detail::SuccessResult>(), report.str());
}

/// Within a property: a number from `least` to `most`, which shrinks towards `least`.
inline lineament::Index any_from(lineament::Index least, lineament::Index most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}
