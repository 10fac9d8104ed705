// The embeddings of everybody's photos. All that is worked out from them depends on which photos each person
// has, and not on the order in which they came.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <lineament/calibration/impostor_model.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/face/embedding.hpp>
#include <lineament/kernels/best_rows.hpp>
#include <lineament/kernels/unit_codes.hpp>
#include <lineament/match/top_k.hpp>
#include <lineament/serial/checksum.hpp>

namespace lineament {

/// One photo's `Embeddings`, in 8 bits.
struct FaceTemplate {
  static constexpr kernels::UnitCodes identities{FaceEmbedding::identity_length};
  static constexpr kernels::UnitCodes appearances{FaceEmbedding::appearance_length};

  std::array<std::int8_t, FaceEmbedding::identity_length> identity{};
  std::array<std::int8_t, FaceEmbedding::appearance_length> appearance{};
  float novelty = 0;

  static std::vector<FaceTemplate> of(const Embeddings& faces) {
    std::vector<FaceTemplate> all(detail::to_size(faces.identity.cols()));
    for (Index j = 0; j < std::ssize(all); ++j) {
      identities.round(&faces.identity(0, j), detail::at(all, j).identity.data());
      appearances.round(&faces.appearance(0, j), detail::at(all, j).appearance.data());
      detail::at(all, j).novelty = faces.novelty[j];
    }
    return all;
  }

  [[nodiscard]] double likeness(const FaceTemplate& other) const {
    return identities.product(identity.data(), other.identity.data());
  }

  [[nodiscard]] double shared_appearance(const FaceTemplate& other) const {
    return appearances.product(appearance.data(), other.appearance.data());
  }

  friend bool operator==(const FaceTemplate&, const FaceTemplate&) = default;

  /// No quarter of the image is like a face. Such images all have nearly one embedding.
  [[nodiscard]] bool faceless() const { return novelty > 1.5F; }

  /// An order that has nothing to do with the face, to sample by.
  [[nodiscard]] std::uint64_t key() const { return detail::checksum(std::as_bytes(std::span(identity))); }

  void save(Writer& out) const {
    out.write_values(identity.data(), identities.length);
    out.write_values(appearance.data(), appearances.length);
    out.write(novelty);
  }

  static FaceTemplate load(Reader& in) {
    FaceTemplate photo;
    in.read_values(photo.identity.data(), identities.length);
    in.read_values(photo.appearance.data(), appearances.length);
    photo.novelty = in.read<float>();
    Reader::expect(std::ranges::min(photo.identity) >= -127, "codes from -127 to 127");
    return photo;
  }
};

namespace detail {

/// One person's templates, and their mean, in which copies count once.
class Subject {
 public:
  explicit Subject(std::vector<FaceTemplate> photos) : photos_(std::move(photos)) {
    require(!photos_.empty(), "expected a template for each person");
    std::ranges::sort(photos_, {}, &FaceTemplate::key);
    key_ = photos_.front().key();
    std::vector<FaceTemplate> distinct = photos_;
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    distinct_ = std::ssize(distinct);
    for (const FaceTemplate& photo : distinct) mean_.novelty += photo.novelty / static_cast<float>(distinct_);
    const Vector<double> identity = mean_of(distinct, &FaceTemplate::identity, FaceTemplate::identities);
    coherence_ = std::max(kernels::norm(identity.data(), identity.size()), 1e-3);
    FaceTemplate::identities.round(identity.data(), mean_.identity.data(), 1 / coherence_);
    FaceTemplate::appearances.round(
        mean_of(distinct, &FaceTemplate::appearance, FaceTemplate::appearances).data(),
        mean_.appearance.data());
  }

  [[nodiscard]] const std::vector<FaceTemplate>& photos() const { return photos_; }
  [[nodiscard]] std::uint64_t key() const { return key_; }

  /// Its identity has unit length.
  [[nodiscard]] const FaceTemplate& mean() const { return mean_; }

  [[nodiscard]] ComparisonFeatures meeting(double appearance, float novelty) const {
    return {appearance, distinct_, coherence_, static_cast<double>(std::min(novelty, mean_.novelty))};
  }

  void save(Writer& out) const { out.write(photos_); }
  static Subject load(Reader& in) { return Subject(in.read<std::vector<FaceTemplate>>()); }

 private:
  /// The sums are of whole numbers, and so exact.
  template <class Part>
  static Vector<double> mean_of(const std::vector<FaceTemplate>& photos, Part part,
                                kernels::UnitCodes codes) {
    Vector<double> sums = Vector<double>::Zero(codes.length);
    for (const FaceTemplate& photo : photos)
      kernels::accumulate(sums.data(), (photo.*part).data(), codes.length);
    kernels::scale(sums.data(), 1 / (codes.scale() * static_cast<double>(photos.size())), codes.length);
    return sums;
  }

  std::vector<FaceTemplate> photos_;
  Index distinct_ = 0;
  std::uint64_t key_ = 0;
  FaceTemplate mean_;
  double coherence_ = 1;
};

/// From a sample of up to 48 of the people, with up to 3 photos each.
inline ImpostorEvidence evidence_of(std::vector<const Subject*> people) {
  const auto end = people.begin() + std::min<Index>(48, std::ssize(people));
  std::ranges::partial_sort(people, end, {}, &Subject::key);
  const auto sample = [](const Subject* person) {
    return std::span(person->photos()).first(std::min<std::size_t>(3, person->photos().size()));
  };
  std::vector<double> scores;
  std::vector<double> appearances;
  for (auto one = people.begin(); one < end; ++one) {
    for (auto other = people.begin(); other < one; ++other) {
      for (const FaceTemplate& a : sample(*one)) {
        for (const FaceTemplate& b : sample(*other)) {
          scores.push_back(a.likeness(b));
          appearances.push_back(a.shared_appearance(b));
        }
      }
    }
  }
  if (scores.empty()) return {std::ssize(people)};
  const auto median = [](std::vector<double>& values) {
    std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
    return values[values.size() / 2];
  };
  return {end - people.begin(), median(scores), median(appearances)};
}

}  // namespace detail

/// People are numbered and changed as in a `TemplateStore`. A score is the cosine between the probe and the
/// person's mean, in integers, so a device gives the same.
class FaceTemplates {
  using Subject = detail::Subject;

 public:
  FaceTemplates() = default;

  [[nodiscard]] Index people() const { return std::ssize(people_); }
  [[nodiscard]] const ImpostorEvidence& evidence() const { return evidence_; }

  void enrol(std::span<const FaceTemplate> photos, Labels labels) {
    const Index after = count_classes(labels, std::ssize(photos), people());
    std::map<Index, std::vector<FaceTemplate>> albums;
    for (std::size_t i = 0; i < photos.size(); ++i) {
      const auto [album, fresh] = albums.try_emplace(labels[i]);
      if (fresh && labels[i] < people()) album->second = detail::at(people_, labels[i]).photos();
      album->second.push_back(photos[i]);
    }
    std::map<Index, Subject> changed;
    for (auto& [person, album] : albums) changed.emplace(person, Subject(std::move(album)));
    std::vector<const Subject*> everybody = listed();
    everybody.resize(detail::to_size(after));
    for (const auto& [person, subject] : changed) detail::at(everybody, person) = &subject;
    const ImpostorEvidence evidence = detail::evidence_of(std::move(everybody));
    detail::make_room(people_, detail::to_size(after - people()));
    resize_rows(after);

    for (auto& [person, subject] : changed) {  // nothing throws from here on
      if (person < people()) {
        detail::at(people_, person) = std::move(subject);
      } else {
        people_.push_back(std::move(subject));
      }
      write_row(person);
    }
    evidence_ = evidence;
  }

  void forget(Index person) {
    detail::require(person >= 0 && person < people(), "expected one of ", people(), " people, got number ",
                    person);
    std::vector<const Subject*> others = listed();
    others.erase(others.begin() + person);
    evidence_ = detail::evidence_of(std::move(others));
    people_.erase(people_.begin() + person);
    means_.erase(people());
    for (; person < people(); ++person) write_row(person);
    ++identity_;
  }

  [[nodiscard]] double score(Index person, const FaceTemplate& probe) const {
    return detail::at(people_, person).mean().likeness(probe);
  }

  /// The `top` best people for each probe. Somebody is enrolled.
  [[nodiscard]] std::vector<TopK> top_k(std::span<const FaceTemplate> probes, Index top,
                                        const Execution& policy = {}) const {
    top = std::min(top, people());
    Matrix<kernels::Quad> codes(means_.depth(), std::ssize(probes));
    for (Index j = 0; j < codes.cols(); ++j) kernels::store(detail::at(probes, j).identity, &codes(0, j));
    std::vector<TopK> found(probes.size());
    Index i = 0;
    for (const RankedRow ranked : kernels::search(means_, no_biases_, identity_, codes, top, policy))
      detail::at(found, i++ / top).push_back({ranked.row, FaceTemplate::identities.product_from(ranked.sum)});
    return found;
  }

  [[nodiscard]] ComparisonFeatures encounter(Index person, const FaceTemplate& probe) const {
    const Subject& subject = detail::at(people_, person);
    return subject.meeting(subject.mean().shared_appearance(probe), probe.novelty);
  }

  /// With a probe that looks as much like their photos as those of the others do.
  [[nodiscard]] ComparisonFeatures usual_encounter(Index person) const {
    return detail::at(people_, person).meeting(evidence_.appearance, 0);
  }

  /// The `score` that a stranger passes with this chance.
  [[nodiscard]] double threshold(const ImpostorModel& strangers, const ComparisonFeatures& pair,
                                 double chance) const {
    return strangers.threshold(evidence_, pair, chance) / pair.coherence;
  }

  void save(Writer& out) const { out.write(people_); }

  static FaceTemplates load(Reader& in) {
    FaceTemplates store;
    store.people_ = in.read<std::vector<Subject>>();
    store.evidence_ = detail::evidence_of(store.listed());
    store.resize_rows(store.people());
    for (Index person = 0; person < store.people(); ++person) store.write_row(person);
    return store;
  }

 private:
  using Rows = kernels::Panels<kernels::Quad>;

  [[nodiscard]] std::vector<const Subject*> listed() const {
    std::vector<const Subject*> all;
    all.reserve(people_.size());
    for (const Subject& person : people_) all.push_back(&person);
    return all;
  }

  void resize_rows(Index rows) {
    no_biases_.resize(detail::to_size(rows + Rows::height));
    means_.reserve(rows);
    means_.resize(rows, means_.depth());
  }

  void write_row(Index person) {
    const FaceTemplate& mean = detail::at(people_, person).mean();
    for (Index k = 0; k < means_.depth(); ++k)
      kernels::load(means_.row(person)[k * Rows::height], mean.identity.data() + 4 * k);
    const std::array<std::uint64_t, 3> change{identity_, mean.key(), detail::to_size(person)};
    identity_ = detail::checksum(std::as_bytes(std::span(change)));
  }

  std::vector<Subject> people_;
  ImpostorEvidence evidence_;
  Rows means_{FaceEmbedding::identity_length / 4};
  std::vector<std::int32_t> no_biases_;
  std::uint64_t identity_ = 0;  // for a device: a checksum of every change to the rows
};

}  // namespace lineament
