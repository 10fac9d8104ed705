// The gallery's answers. "Unknown person" is one of them, not an error.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lineament/serial/archive.hpp>

namespace lineament {

/// Whether a probe is named, and if not, why not.
enum class Verdict {
  match,
  stranger,
  ambiguous,
  inconclusive,
  unconfirmed,
  featureless,
  too_small,
  uncalibrated,
  empty_gallery
};

/// A sentence that begins with the verdict's name.
constexpr std::string_view describe(Verdict verdict) {
  switch (verdict) {
    case Verdict::match:
      return "match";
    case Verdict::stranger:
      return "stranger: the score is within the reach of strangers";
    case Verdict::ambiguous:
      return "ambiguous: two people match equally well";
    case Verdict::inconclusive:
      return "inconclusive: the light, the background or something worn would match without the face";
    case Verdict::unconfirmed:
      return "unconfirmed: too few frames of the track match";
    case Verdict::featureless:
      return "featureless: the image is flat or noise, or too little of it looks like a face";
    case Verdict::too_small:
      return "too small: the face has too few pixels to judge";
    case Verdict::uncalibrated:
      return "uncalibrated: train again with more people, or with strangers";
    default:
      return "empty: nobody is enrolled";
  }
}

/// Somebody whom a probe might show.
struct Candidate {
  std::string person;  ///< Their name.
  double score = 0;    // larger is more alike

  friend bool operator==(const Candidate&, const Candidate&) = default;

  void save(Writer& out) const { out.write(person, score); }
  static Candidate load(Reader& in) { return {in.read<std::string>(), in.read<double>()}; }
};

/// The answer of `identify`.
struct Identification {
  std::optional<std::string> person;    // set if and only if the verdict is a match
  Verdict verdict = Verdict::stranger;  ///< Why the probe is named, or is not.
  std::vector<Candidate> candidates;    // best first, whatever the verdict

  friend bool operator==(const Identification&, const Identification&) = default;

  void save(Writer& out) const { out.write(person, verdict, candidates); }
  static Identification load(Reader& in) {
    return {in.read<std::optional<std::string>>(), in.read<Verdict>(), in.read<std::vector<Candidate>>()};
  }
};

/// The answer of `verify`.
struct Verification {
  Verdict verdict = Verdict::stranger;  ///< Why the probe is accepted, or is not.
  double score = 0;

  /// Whether it is a match.
  explicit operator bool() const { return verdict == Verdict::match; }
  friend bool operator==(const Verification&, const Verification&) = default;
};

/// A sample that was enrolled although it matches somebody else.
struct Lookalike {
  Index sample = 0;  ///< Its number among those that were enrolled.
  Candidate other;   ///< Whom it matches.
};

/// What `enrol` reports.
struct Enrolment {
  bool new_person = false;            ///< Whether somebody was added.
  std::vector<Lookalike> lookalikes;  ///< The samples that match somebody else.
  std::vector<Index> duplicates{};    ///< The samples that the person already had. They were not added again.
};

/// What `forget` reports.
struct Erasure {
  Index templates = 0;  ///< How many were erased.

  /// Whether fitted stages still derive from the person's samples. Only training again removes that.
  bool shaped_the_fit = false;

  /// Whether the person has no template left, and so is no longer enrolled.
  bool person_gone = true;
};

/// What one call of `identify` is asked for.
struct Top {
  Index count = 5;  ///< How many candidates to list. At least 1.

  /// For this call, in place of the gallery's own rate. It is an error if the calibration cannot vouch for
  /// it.
  std::optional<double> false_accept{};

  /// How many such calls one stranger gets. They share the rate equally.
  Index tries = 1;
};

}  // namespace lineament
