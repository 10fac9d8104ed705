// Samples with names, as callers give them and as a gallery takes them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <lineament/core/columns.hpp>

namespace lineament {

/// Samples, and whose each is. `Samples` is a matrix with one in each column, or a range of images or views,
/// for which see <lineament/face/faces.hpp>.
template <class Samples>
struct Labelled;

/// Vectors, and whose each is.
template <class Samples>
requires requires { typename Samples::Scalar; }
struct Labelled<Samples> {
  Samples samples{};                   ///< One in each column.
  std::vector<std::string> people{};   ///< A name for each sample.
  std::vector<std::string> sources{};  ///< Where each came from, for messages. May be left empty.
};

template <class Samples, class... More>
Labelled(Samples, More...) -> Labelled<Samples>;

namespace detail {

/// A `Labelled` of any type, borrowed.
template <class Batch>
struct NamedBatch {
  Batch samples;
  std::span<const std::string> people;
  std::span<const std::string> sources;

  NamedBatch() = default;

  template <class Samples>
  explicit NamedBatch(const Labelled<Samples>& given)
      : samples(Batch::of_labelled(given)), people(given.people), sources(given.sources) {}
};

/// Joins the columns that score(block) gives for consecutive blocks of the probes.
template <class Scalar, class Batch>
Matrix<Scalar> score_in_blocks(Index people, const Batch& probes, const Execution& policy,
                               std::type_identity_t<FunctionRef<Matrix<Scalar>(Batch)>> score) {
  if (people == 0 || probes.count() == 0) return Matrix<Scalar>(people, probes.count());
  return in_stretches<Scalar>(
      people, probes.count(), probes.block_size(), policy,
      [&](Index first, Index count) { return score(probes.select(numbers_from(first, count))); });
}

}  // namespace detail

}  // namespace lineament
