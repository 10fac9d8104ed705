// Whose each template is: the bookkeeping of a store that keeps a template per sample.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include <lineament/core/labels.hpp>
#include <lineament/core/revision.hpp>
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
    detail::make_room(serials_, labels.size());
    add_templates();
    labels_.insert(labels_.end(), labels.begin(), labels.end());
    while (serials_.size() < labels_.size()) serials_.push_back(next_serial_++);
    people_ = people;
  }

  /// The numbers of the person's templates, in the order of their enrolment.
  [[nodiscard]] std::vector<Index> templates_of(Index person) const {
    detail::require(person >= 0 && person < people_, "expected one of ", people_, " people, got number ",
                    person);
    std::vector<Index> own;
    for (Index i = 0; i < templates(); ++i) {
      if (detail::at(labels_, i) == person) own.push_back(i);
    }
    std::sort(own.begin(), own.end(),
              [&](Index a, Index b) { return detail::at(serials_, a) < detail::at(serials_, b); });
    return own;
  }

  /// The revision that forgets the person.
  [[nodiscard]] Revision without(Index person) const {
    return Revision::of_all(person, std::ssize(templates_of(person)));
  }

  /// Calls erase(i) for each template that goes, which is to put the last template in its place.
  void revise(const Revision& revision, detail::FunctionRef<void(Index)> erase) {
    const std::vector<Index> own = templates_of(revision.person);
    revision.require_valid(people_, std::ssize(own));
    std::vector<Index> gone;
    for (const Index place : revision.erased) gone.push_back(detail::at(own, place));
    std::sort(gone.begin(), gone.end());

    for (std::size_t i = 0; revision.heir && i < own.size(); ++i) {
      detail::at(labels_, own[i]) = *revision.heir;
      detail::at(serials_, own[i]) = next_serial_++;
    }
    for (; !gone.empty(); gone.pop_back()) {
      erase(gone.back());
      for (std::vector<Index>* values : {&labels_, &serials_}) {
        detail::at(*values, gone.back()) = values->back();
        values->pop_back();
      }
    }
    if (!revision.removes_person(std::ssize(own))) return;
    for (Index& label : labels_) label -= static_cast<Index>(label > revision.person);
    --people_;
  }

  /// As `revise`, for all of the person's templates.
  void forget(Index person, detail::FunctionRef<void(Index)> erase) { revise(without(person), erase); }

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

  void save(Writer& out) const { out.write(labels_, serials_); }

  static TemplateLabels load(Reader& in) {
    TemplateLabels result;
    result.labels_ = in.read<std::vector<Index>>();
    result.people_ = count_classes(result.labels_, result.templates());
    result.serials_ =
        in.version() < 3 ? detail::numbers_from(0, result.templates()) : in.read<std::vector<Index>>();
    Reader::expect(result.serials_.size() == result.labels_.size(), "a serial number for each template");
    for (const Index serial : result.serials_) {
      Reader::expect(serial < std::numeric_limits<Index>::max() / 2, "a serial number in range");
      result.next_serial_ = std::max(result.next_serial_, serial + 1);
    }
    return result;
  }

 private:
  std::vector<Index> labels_;
  std::vector<Index> serials_;  // keep the order of enrolment, which erasing disturbs
  Index next_serial_ = 0;
  Index people_ = 0;
};

}  // namespace lineament
