// Whose each template is: the bookkeeping of a store that keeps a template per sample.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include <lineament/core/labels.hpp>
#include <lineament/match/top_k.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// The person of each template.
class TemplateLabels {
 public:
  [[nodiscard]] Index people() const { return people_; }
  /// How many there are.
  [[nodiscard]] Index templates() const { return std::ssize(labels_); }
  /// One for each template.
  [[nodiscard]] Labels labels() const { return labels_; }

  /// Checks the labels, calls `add_templates`, and records the labels only if that succeeds.
  template <class Add>
  void enrol(Labels labels, Index samples, const Add& add_templates) {
    const Index people = count_classes(labels, samples, people_);
    detail::make_room(labels_, labels.size());
    add_templates();
    labels_.insert(labels_.end(), labels.begin(), labels.end());
    people_ = people;
  }

  /// The numbers of the person's templates, in order.
  [[nodiscard]] std::vector<Index> templates_of(Index person) const {
    detail::require(person >= 0 && person < people_, "expected one of ", people_, " people, got number ",
                    person);
    std::vector<Index> own;
    for (Index i = 0; i < templates(); ++i) {
      if (detail::at(labels_, i) == person) own.push_back(i);
    }
    return own;
  }

  /// Calls erase(i) for each of the person's templates, which is to put the last template in its place.
  template <class Erase>
  void forget(Index person, const Erase& erase) {
    for (std::vector<Index> own = templates_of(person); !own.empty(); own.pop_back()) {
      erase(own.back());
      detail::at(labels_, own.back()) = labels_.back();
      labels_.pop_back();
    }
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

  /// Brings the `top` best people up to date with one probe's scores against some more of the templates.
  template <class Scalar>
  void update(TopK& people, const std::vector<Index>& some, const Matrix<Scalar>& scores, Index top) const {
    for (Index i = 0; i < scores.rows(); ++i)
      people.push_back({detail::at(labels_, detail::at(some, i)), static_cast<double>(scores(i))});
    std::ranges::sort(people, {},
                      [](ScoredPerson candidate) { return std::pair(candidate.person, -candidate.score); });
    people.erase(std::unique(people.begin(), people.end(),
                             [](ScoredPerson a, ScoredPerson b) { return a.person == b.person; }),
                 people.end());
    keep_best(people, top);
  }

  void save(Writer& out) const { out.write(labels_); }

  static TemplateLabels load(Reader& in) {
    TemplateLabels result;
    result.labels_ = in.read<std::vector<Index>>();
    result.people_ = count_classes(result.labels_, result.templates());
    return result;
  }

 private:
  std::vector<Index> labels_;
  Index people_ = 0;
};

}  // namespace lineament
