// Whose each template is: the bookkeeping of a store that keeps a template per sample.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include <lineament/core/archive.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/core/leaders.hpp>

namespace lineament {

class Owners {
 public:
  [[nodiscard]] Index people() const { return people_; }
  [[nodiscard]] Index templates() const { return std::ssize(labels_); }
  [[nodiscard]] Labels labels() const { return labels_; }

  /// Checks the labels, calls `add_templates`, and records the labels only if that succeeds.
  template <class Add>
  void enrol(Labels labels, Index samples, const Add& add_templates) {
    const Index people = std::ssize(class_sizes(labels, samples, people_));
    const std::size_t total = labels_.size() + labels.size();
    if (total > labels_.capacity()) labels_.reserve(std::max(total, 2 * labels_.size()));
    add_templates();
    labels_.insert(labels_.end(), labels.begin(), labels.end());
    people_ = people;
  }

  /// Calls erase_templates(is_theirs), where is_theirs(i) says whether template i is the person's.
  template <class Erase>
  void forget(Index person, const Erase& erase_templates) {
    detail::require(person >= 0 && person < people_, "expected one of ", people_, " people, got number ",
                    person);
    erase_templates([&](Index i) { return detail::at(labels_, i) == person; });
    std::erase(labels_, person);
    for (Index& label : labels_) label -= static_cast<Index>(label > person);
    --people_;
  }

  /// From a row per template to a row per person, who gets the highest score of theirs.
  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> best(const Matrix<Scalar>& scores) const {
    Matrix<Scalar> result =
        Matrix<Scalar>::Constant(people_, scores.cols(), std::numeric_limits<Scalar>::lowest());
    for (Index probe = 0; probe < scores.cols(); ++probe) {
      for (Index i = 0; i < templates(); ++i) {
        Scalar& kept = result(detail::at(labels_, i), probe);
        kept = std::max(kept, scores(i, probe));
      }
    }
    return result;
  }

  /// The same for one probe's scores against some of the templates, cut to the `top` best people.
  template <class Scalar>
  [[nodiscard]] Leaders leaders(const std::vector<Index>& some, const Matrix<Scalar>& scores,
                                Index top) const {
    Leaders people;
    for (Index i = 0; i < scores.rows(); ++i)
      people.push_back({detail::at(labels_, detail::at(some, i)), static_cast<double>(scores(i))});
    std::ranges::sort(people, {}, [](Leader leader) { return std::pair(leader.person, -leader.score); });
    people.erase(
        std::unique(people.begin(), people.end(), [](Leader a, Leader b) { return a.person == b.person; }),
        people.end());
    keep_best(people, top);
    return people;
  }

  void save(Writer& out) const { out.write(labels_); }

  static Owners load(Reader& in) {
    const auto labels = in.read<std::vector<Index>>();
    Owners result;
    result.enrol(labels, std::ssize(labels), [] {});
    return result;
  }

 private:
  std::vector<Index> labels_;
  Index people_ = 0;
};

}  // namespace lineament
