// The model of the default recogniser. The embedding judges every face that it can. In a gallery of crops, a
// model fitted to those crops takes the rest.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/face/face_model.hpp>
#include <lineament/face/floors.hpp>
#include <lineament/pipeline/fitted_pipeline.hpp>

namespace lineament {

template <class Fitted>
class StandardModel {
 public:
  using Batch = detail::ImageBatch;
  using Score = typename Fitted::Score;

  static constexpr bool self_judging = true;
  static constexpr bool pairwise = true;

  /// If most of the training crops were poor, every probe counts as poor.
  explicit StandardModel(FaceModel faces, std::optional<Fitted> fitted = {}, bool poor_gallery = false)
      : faces_(std::move(faces)), fitted_(std::move(fitted)), poor_gallery_(poor_gallery) {
    detail::require(!fitted_ || fitted_->people() == people(), "expected the same people in both models");
  }

  static ModelKind kind() {
    return {"default",
            std::string(std::same_as<Score, float> ? "float" : "double") + ": face-embedding > mean"};
  }

  [[nodiscard]] bool learns() const { return fitted_.has_value(); }
  static Index dimension() { return FaceEmbedding::identity_length; }
  [[nodiscard]] Index people() const { return faces_.people(); }

  void enrol(const Batch& samples, Labels labels, const Execution& policy) {
    const std::vector<EmbeddedFace> embedded = faces_.embed(samples, policy);
    change([&](FaceModel& faces) { faces.enrol(embedded, labels); },
           [&] { fitted_->enrol(samples, labels, policy); });
  }

  void forget(Index person) {
    change([&](FaceModel& faces) { faces.forget(person); }, [&] { fitted_->forget(person); });
  }

  void set_floors(detail::Newcomers& newcomers, const Execution& policy) const {
    if (fitted_) detail::set_floors(*fitted_, newcomers, policy);
  }

  [[nodiscard]] Matrix<Score> score(const Batch& probes, const Execution& policy) const {
    const Routes routes = route(probes, policy);
    Matrix<Score> scores(people(), probes.count());
    for (const Index j : routes.embedded) {
      for (Index person = 0; person < people(); ++person)
        scores(person, j) = static_cast<Score>(faces_.score(person, *detail::at(routes.faces, j)));
    }
    if (routes.fitted.empty()) return scores;
    const Matrix<Score> rest = fitted_->score(probes.select(routes.fitted), policy);
    for (Index k = 0; k < rest.cols(); ++k)
      std::copy_n(&rest(0, k), people(), &scores(0, detail::at(routes.fitted, k)));
    return scores;
  }

  [[nodiscard]] std::vector<detail::Answer> answer(const Batch& probes, const detail::Question& question,
                                                   const Execution& policy) const {
    const Routes routes = route(probes, policy);
    std::vector<detail::Answer> answers(routes.faces.size());
    const auto put = [&](const std::vector<Index>& places, std::vector<detail::Answer> some) {
      for (std::size_t k = 0; k < places.size(); ++k) detail::at(answers, places[k]) = std::move(some[k]);
    };
    std::vector<EmbeddedFace> faces;
    for (const Index j : routes.embedded) faces.push_back(*detail::at(routes.faces, j));
    if (!faces.empty()) put(routes.embedded, faces_.answer(faces, question, policy));
    if (routes.fitted.empty()) return answers;

    put(routes.fitted, detail::answers_of(*fitted_, probes.select(routes.fitted), for_fit(question), policy));
    for (const Index j : routes.fitted) {
      if (const auto& face = detail::at(routes.faces, j)) review(detail::at(answers, j), *face, question);
    }
    return answers;
  }

  /// The fitted model's, but for the conditions that are the embedding's to judge.
  [[nodiscard]] Thresholds thresholds(const detail::Question& question) const {
    Thresholds result = fitted_ ? detail::thresholds_of(*fitted_, for_fit(question)) : Thresholds{};
    if (poor_gallery_ && std::isfinite(result[Condition::clear])) return result;
    result[Condition::clear] = faces_.usual_threshold(question);
    if (std::isinf(result[Condition::shadowed])) result[Condition::shadowed] = result[Condition::clear];
    return result;
  }

  void save(Writer& out) const { out.write(kind(), faces_, fitted_, poor_gallery_); }

  static StandardModel load(Reader& in) {
    detail::read_kind(in, kind());
    return StandardModel{in.read<FaceModel>(), in.read<std::optional<Fitted>>(), in.read<bool>()};
  }

 private:
  /// The numbers of the probes for each model, and the embedding of each that is large enough to have one.
  struct Routes {
    std::vector<std::optional<EmbeddedFace>> faces;
    std::vector<Index> embedded{};
    std::vector<Index> fitted{};
  };

  [[nodiscard]] Routes route(const Batch& probes, const Execution& policy) const {
    std::vector<Index> large = detail::numbers_from(0, probes.count());
    if (fitted_) std::erase_if(large, [&](Index j) { return probes.side(j) < least_located_side; });
    Routes routes{std::vector<std::optional<EmbeddedFace>>(detail::to_size(probes.count()))};
    auto place = large.begin();
    for (const EmbeddedFace& face : faces_.embed(probes.select(large), policy))
      detail::at(routes.faces, *place++) = face;
    for (Index j = 0; j < probes.count(); ++j)
      (falls_back(detail::at(routes.faces, j)) ? routes.fitted : routes.embedded).push_back(j);
    return routes;
  }

  /// A poor probe stays with the embedding only if that is sure of it.
  [[nodiscard]] bool falls_back(const std::optional<EmbeddedFace>& face) const {
    return fitted_ && (!face || ((poor_gallery_ || face->poor()) && !faces_.recognises(*face)));
  }

  /// The fit knows nothing of masks and glasses. And where it cannot judge, the embedding has.
  void review(detail::Answer& fitted, const EmbeddedFace& face, const detail::Question& question) const {
    if (fitted.verdict == Verdict::match &&
        faces_.only_looks_like(fitted.leaders.front().person, face, question))
      fitted.verdict = Verdict::inconclusive;
    if (fitted.verdict == Verdict::uncalibrated && face.usable() && question.calibration.can_name())
      fitted.verdict = Verdict::stranger;
  }

  /// The shipped model of strangers does not speak for the fit.
  static detail::Question for_fit(detail::Question question) {
    if (!question.calibration.evidence().measures(question.calibration.false_accept()))
      question.thresholds = {};
    return question;
  }

  /// Both models change, or neither.
  template <class ChangeFaces, class ChangeFit>
  void change(const ChangeFaces& change_faces, const ChangeFit& change_fit) {
    if (!fitted_) return change_faces(faces_);
    FaceModel changed = faces_;
    change_faces(changed);
    change_fit();
    faces_ = std::move(changed);
  }

  FaceModel faces_;
  std::optional<Fitted> fitted_;
  bool poor_gallery_;
};

}  // namespace lineament
