// The people that a method knows, and the decision of who a probe is.
#pragma once

#include <concepts>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/gallery/gallery_base.hpp>
#include <lineament/gallery/labelled.hpp>
#include <lineament/serial/model_file.hpp>

namespace lineament {

/// Made by `train`, `empty_gallery` or `load`. Const calls may run together; the others need exclusive
/// access, and change nothing if they throw.
///
/// It has two parts. The `Model` holds the templates, and scores. Its `Quality` says what samples are,
/// prepares them for the model, and knows which are too poor to enrol or judge: `VectorQuality`, or
/// `FaceQuality` for images.
template <class Model>
class Gallery : public GalleryBase {
  using Quality = typename Model::Quality;
  using Batch = typename Quality::Batch;
  using Scalar = typename Model::Score;

 public:
  /// From its parts. The model has templates for each of the people, in order.
  Gallery(Model model, detail::Roster people, Calibration calibration, Quality quality)
      : Gallery({std::move(people), std::move(calibration)}, std::move(model), quality) {}

  /// Hides the type of the model, as `AnyRecogniser` does.
  template <class Other>
  requires std::constructible_from<Model, Other>
  explicit Gallery(Gallery<Other> other)
      : GalleryBase(static_cast<GalleryBase&&>(other)),
        model_(std::move(other.model_)),
        quality_(other.quality_) {}

  /// The fitted method, with the templates.
  [[nodiscard]] const Model& model() const { return model_; }
  /// What it asks of samples.
  [[nodiscard]] const Quality& quality() const { return quality_; }

  /// The scores that `identify` asks a probe to pass, with the people enrolled now. Somebody with a `floor`
  /// may need more. The default method has a threshold for each probe and person, and gives a typical one
  /// here.
  [[nodiscard]] Thresholds thresholds() const { return model_.thresholds(who_is_it(Top{})); }
  /// The scores that `verify` asks a probe to pass.
  [[nodiscard]] Thresholds thresholds(std::string_view name) const { return model_.thresholds(is_it(name)); }

  /// Does the work on the samples that does not depend on who is enrolled, so that several calls can share
  /// it. They take the result as a range of samples. It borrows the samples.
  template <class Samples>
  [[nodiscard]] Batch encode(const Samples& samples, const Execution& policy = {}) const {
    return quality_.prepare(Batch::of(samples), policy);
  }

  /// The result would outlive temporary samples.
  template <class Samples>
  void encode(const Samples&& samples, const Execution& policy = {}) const = delete;

  /// Who each probe is. One probe gives an `Identification`; a range or matrix of them gives a vector of
  /// those.
  template <class Probes>
  [[nodiscard]] auto identify(const Probes& probes, Top top, const Execution& policy = {}) const {
    return one_or_all<Probes>(identifications(decide(Batch::of(probes), who_is_it(top), policy), top));
  }

  /// The same, with five candidates.
  template <class Probes>
  [[nodiscard]] auto identify(const Probes& probes, const Execution& policy = {}) const {
    return identify(probes, Top{}, policy);
  }

  /// For one shard of a larger gallery, with the thresholds that the people of the `whole` ask for.
  template <class Probes>
  [[nodiscard]] std::vector<Identification> identify_among(const TemplateCounts& whole, const Probes& probes,
                                                           Top top, const Execution& policy = {}) const {
    return identifications(decide(Batch::of(probes), who_is_it(top, &whole), policy), top);
  }

  /// Whether the probe is this person. It gives a `Verification`, or a vector of them, as `identify` does.
  /// Throws `InputError` if nobody has the name.
  template <class Probes>
  [[nodiscard]] auto verify(std::string_view name, const Probes& probes, const Execution& policy = {}) const {
    std::vector<Verification> results;
    for (const detail::Decision& decision : decide(Batch::of(probes), is_it(name), policy))
      results.push_back({decision.verdict, decision.candidates.front().score});
    return one_or_all<Probes>(std::move(results));
  }

  /// A row for each person and a column for each probe, with no verdict.
  template <class Probes>
  [[nodiscard]] Matrix<Scalar> score(const Probes& probes, const Execution& policy = {}) const {
    return detail::score_in_blocks<Scalar>(size(), Batch::of(probes), policy, [&](const Batch& block) {
      return model_.score(encode(block, policy), policy);
    });
  }

  /// Adds one sample or several, to a new person or a known one. Nothing is fitted again, and a sample that
  /// the person already has is not added again. Throws `InputError` for a name that is not allowed, or a
  /// sample that is too poor.
  template <class Samples>
  Enrolment enrol(std::string_view name, const Samples& samples, const Execution& policy = {}) {
    const Batch batch = Batch::of(samples);
    detail::require(batch.count() > 0, "expected a sample of \"", printable(name), "\" to enrol, got none");
    return enrol_batch(batch, std::vector(detail::to_size(batch.count()), std::string(name)), {}, policy);
  }

  /// Many people at once, which is quicker. They are checked against those enrolled before, not each other.
  template <class Samples>
  Enrolment enrol(const Labelled<Samples>& people, const Execution& policy = {}) {
    const Batch batch = Batch::of_labelled(people);
    detail::require(batch.count() > 0 && batch.count() == std::ssize(people.people),
                    "expected samples to enrol, and a name for each, got ", batch.count(), " and ",
                    people.people.size());
    quality_.require_as_in_training(batch);
    return enrol_batch(batch, people.people, people.sources, policy);
  }

  /// Erases the person's name and templates. Throws `InputError` if nobody has the name.
  Erasure forget(std::string_view name) {
    const Index person = number_of(name);
    const Revision all = Revision::of_all(person, roster()[person].templates());
    return apply(all, model_.learns(), Quality::lone_floor(), [&] { model_.forget(person); });
  }

  /// Erases the templates at these places among the person's `sources`, and the person too if none is left.
  /// Throws `InputError` for a wrong name or place, or a matcher that is not `Revisable`.
  Erasure forget(std::string_view name, std::vector<Index> places) {
    return revise(erasure_of(name, std::move(places)));
  }

  /// The place of this very sample among the person's `sources`, if they have it.
  template <class Sample>
  requires(Batch::template is_one<Sample>)
      [[nodiscard]] std::optional<Index> find(std::string_view name, const Sample& sample) const {
    return place_of(name, encode(sample).fingerprint(0));
  }

  /// Gives the person's templates to somebody else, and erases their name. Throws `InputError` as `forget`
  /// does.
  void merge(std::string_view name, std::string_view into) { revise(merger_of(name, into)); }

  /// Replaces the file atomically, or throws `FileError`. <lineament/serial/model_file.hpp> has the same for
  /// streams and memory.
  void save(const std::filesystem::path& path) const { lineament::save(*this, path); }
  /// Throws `FileError` if the file cannot be read, is damaged, or holds another method.
  static Gallery load(const std::filesystem::path& path) { return lineament::load<Gallery>(path); }

  void save(Writer& out) const {
    save_start(out, model_.dimension());
    out.write(model_, quality_);
  }

  static Gallery load(Reader& in) {
    if (in.version() < 3)
      return {in.read<Model>(), in.read<detail::Roster>(), in.read<Calibration>(), in.read<Quality>()};
    Index dimension = 0;
    return {load_start(in, dimension), in.read<Model>(), in.read<Quality>()};
  }

 private:
  template <class Other>
  friend class Gallery;

  Gallery(GalleryBase base, Model model, Quality quality)
      : GalleryBase(std::move(base)), model_(std::move(model)), quality_(quality) {
    detail::require(model_.people() == size(), "expected a name for each of ", model_.people(),
                    " people, got ", size());
    quality_.encoder = model_.encoder();
  }

  /// If a damaged file's roster and model disagree, one could drop a person whom the other keeps.
  Erasure revise(Revision revision) {
    revision.expected = roster()[revision.person].templates();
    return apply(revision, model_.learns(), Quality::lone_floor(), [&] { model_.revise(revision); });
  }

  /// A block at a time: enough probes to reuse the weights, and few enough to stay in cache.
  [[nodiscard]] std::vector<detail::Decision> decide(const Batch& probes, const detail::Query& query,
                                                     const Execution& policy) const {
    std::vector<detail::Decision> decisions(detail::to_size(probes.count()), {{}, Verdict::empty_gallery});
    policy.run_blocks(size() == 0 ? 0 : probes.count(), probes.block_size(), [&](Index first, Index count) {
      const Batch block = quality_.prepare(probes.select(detail::numbers_from(first, count)), policy);
      for (detail::Decision& decision : model_.match(block, query, policy))
        detail::at(decisions, first++) = std::move(decision);
    });
    return decisions;
  }

  Enrolment enrol_batch(const Batch& samples, const std::vector<std::string>& names,
                        const std::vector<std::string>& sources, const Execution& policy) {
    const Batch given = encode(samples, policy);
    detail::EnrolmentPlan plan = plan_enrolment(names, sources, [&](Index i) {
      quality_.require_enrollable(given, i, detail::at(names, i));
      return Facts{given.fingerprint(i), quality_.is_degraded(given, i)};
    });
    const Batch batch = given.select(plan.fresh);
    model_.set_floors(plan, batch, calibration(), policy);
    return commit(plan, given.count(), decide(batch, who_is_it(Top{2}), policy),
                  [&] { model_.enrol(batch, plan.labels, policy); });
  }

  template <class Probes, class Result>
  static auto one_or_all(std::vector<Result> results) {
    if constexpr (Batch::template is_one<Probes>) {
      return Result(std::move(results.front()));
    } else {
      return results;
    }
  }

  Model model_;
  Quality quality_;
};

}  // namespace lineament
