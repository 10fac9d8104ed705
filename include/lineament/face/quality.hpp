// What a gallery of faces asks of its images.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/calibration/refit.hpp>
#include <lineament/face/batch.hpp>
#include <lineament/face/floors.hpp>
#include <lineament/face/judge.hpp>

namespace lineament {

/// The quality part for faces. `VectorQuality` says what each member is for.
struct FaceQuality {
  /// What callers' images become.
  using Batch = FaceBatch;
  /// One of them.
  using Sample = ImageView;
  /// What a model may ask of it.
  using Encoder = FaceEncoder;

  /// How the training faces were aligned. Empty if they came as crops.
  std::optional<Framing> framing{};
  /// The shorter side that a face needs to be enrolled. Tiny strangers look like anybody's tiny photo.
  Index least_side = 0;
  /// The model's. A gallery sets it.
  Encoder encoder{};

  /// Each `Condition` is calibrated apart.
  static constexpr Index conditions = std::ssize(lineament::conditions);
  /// Faces in a like shadow look alike.
  static constexpr std::optional<Index> shared_condition = static_cast<Index>(Condition::shadowed);
  /// Added to the error of a fit to one person.
  static constexpr std::string_view advice_for_one_person = "; the default and lbph work with one person";

  /// A fit takes the close framing, since it would learn the hair and background of a loose portrait.
  static FaceQuality for_fit(const Batch& faces) {
    return {faces.framing() == Framing::loose() ? Framing{} : faces.framing()};
  }
  /// For faces in this framing, or for crops.
  static FaceQuality for_form(const std::optional<Framing>& form) {
    if (form) form->require_valid();
    return {form};
  }
  /// One face of that form.
  LINEAMENT_FUNCTION static Batch placeholder(const std::optional<Framing>& form);
  /// Limits enrolment to faces that are nearly as large as these, or large enough to count as clear.
  LINEAMENT_FUNCTION void limit_to_like(const Batch& faces);

  /// Brings the faces to the framing, if there is one, and encodes them.
  [[nodiscard]] Batch prepare(Batch faces, const Execution& policy) const {
    faces.prepare(framing, encoder, policy);
    return faces;
  }

  /// Throws `InputError` for crops if training was on portraits, and the other way round.
  void require_as_in_training(const Batch& faces) const {
    const std::optional<Framing>& given = faces.framing();
    detail::require(
        !faces.has_images() || given == framing ||
            (framing && (given == Framing::loose() || given == Framing{})),
        "expected the newcomers to be framed as in training: both as crops, or both as portraits");
  }

  /// Why training should leave the face out. Empty if it should not.
  [[nodiscard]] std::string_view fault(const Batch& faces, Index i) const {
    if (shorter_side(faces.samples()[i]) < least_side) return "its face is too small";
    return is_blank(faces.samples()[i]) ? "it is one flat tone" : "";
  }

  /// Throws `InputError` for a face that is flat, noise, or too small.
  LINEAMENT_FUNCTION void require_enrollable(const Batch& faces, Index i, std::string_view name) const;

  /// Whether the face is in shadow.
  LINEAMENT_FUNCTION static bool is_degraded(const Batch& faces, Index i);

  /// The faces as they would be in the draw's condition. They keep their size for a store that needs it.
  template <class Store>
  static Batch degrade(const Batch& faces, const detail::Draw& draw, const Execution& policy) {
    const auto condition = static_cast<Condition>(draw.condition);
    ImageBatch images = faces.samples();
    images.set_condition(condition);
    if (condition == Condition::clear) return Batch(std::move(images));
    images.replace(detail::numbers_from(0, images.count()), make_images(images.count(), policy, [&](Index i) {
                     return degraded(images[i], condition, !Store::resamples,
                                     Random(draw.seed + (draw.alike ? 0 : detail::to_size(i))));
                   }));
    return Batch(std::move(images));
  }

  /// From each probe's candidates to a verdict.
  template <class Store>
  static std::vector<detail::Decision> judge(const Store& store, const Batch& probes,
                                             std::vector<TopK> candidates, const detail::Query& query,
                                             const Execution& policy) {
    using Scalar = typename decltype(store.score(probes.samples(), policy))::Scalar;
    const auto score = [&](std::span<const ControlImage> controls) {
      return store.score_controls(controls, policy);
    };
    return detail::judge_faces<Scalar>(probes.samples(), std::move(candidates), query, score);
  }

  /// The floor of a newcomer with one photo.
  static std::optional<double> lone_floor() { return detail::lone_floor(); }

  /// Only for matchers like the cosine. In a copy of the store, a newcomer's first photo stands for them.
  template <class Store>
  static void set_floors(const Store& store, detail::EnrolmentPlan& plan, const Batch& faces,
                         const Calibration& calibration, const Execution& policy) {
    using Scalar = typename decltype(store.score(faces.samples(), policy))::Scalar;
    if (!calibration.can_name() || calibration.perfect_score() != 1) return;
    const Index known = store.people();
    const std::vector<Index> firsts = detail::first_photos(plan, known);
    std::optional<Store> trial;
    if (!firsts.empty())
      trial.emplace(store).enrol(faces.samples().select(firsts),
                                 detail::numbers_from(known, std::ssize(firsts)), policy);
    detail::set_floors<Scalar>(plan, known, [&](Index person, const std::vector<Index>& photos) {
      return score_of(person < known ? store : *trial, person, faces.samples().select(photos), policy);
    });
  }

  void save(Writer& out) const { out.write(least_side, framing); }

  static FaceQuality load(Reader& in) {
    const auto side = in.read<Index>();
    return {in.read<std::optional<Framing>>(), side};
  }
};

#if LINEAMENT_DEFINITIONS
void FaceQuality::require_enrollable(const Batch& faces, Index i, std::string_view name) const {
  if (!faces.has_images()) {
    return detail::require(!std::span<const EncodedSample>(faces)[detail::to_size(i)].fault,
                           "cannot enrol sample ", i + 1, " of \"", name,
                           "\": its vector is not that of a face");
  }
  const ImageView& face = faces.samples()[i];
  detail::require(!is_blank(face) && !is_noise(thumbnail_of(face)), "cannot enrol sample ", i + 1, " of \"",
                  name, "\": it is one flat tone, or noise");
  detail::require(shorter_side(face) >= least_side, "cannot enrol sample ", i + 1, " of \"", name,
                  "\": small strangers would match a photo of ", shorter_side(face),
                  " pixels a side; use one of at least ", least_side, " pixels");
}

FaceBatch FaceQuality::placeholder(const std::optional<Framing>& form) {
  const Size size = for_form(form).framing.value_or(Framing{}).size;
  Plane<float> ramp(size.height, size.width);
  for (Index i = 0; i < ramp.size(); ++i) ramp(i) = static_cast<float>(i) / static_cast<float>(ramp.size());
  std::vector<Image> face{to_image(ramp)};
  ImageBatch batch(face);
  batch.replace({0}, std::move(face));
  return Batch(std::move(batch), form);
}

bool FaceQuality::is_degraded(const Batch& faces, Index i) {
  return faces.has_images() && is_shadowed(thumbnail_of(faces.samples()[i]));
}

void FaceQuality::limit_to_like(const Batch& faces) { least_side = least_usual_side(faces.samples()); }
#endif

}  // namespace lineament
