// The command `train`.
#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <lineament/face/audit.hpp>
#include <lineament/io/read_faces.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "finder.hpp"
#include "messages.hpp"
#include "model.hpp"

namespace program {
namespace {

/// Checked before the long work. A slip such as `-o list.csv` must not cost the user a file.
void require_safe_output(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  require(!fs::is_directory(path), "expected a file name for the model after -o, got the folder ", path);
  require(!fs::exists(path) || (fs::is_regular_file(path) && (fs::is_empty(path) || lm::is_model_file(path))),
          path, " exists and is not a lineament model: choose another name, or remove it first");
}

/// What to tell the user of the model that is replaced.
struct Replaced {
  std::string words{};
  bool earlier_default = false;
};

/// How many of the templates that were enrolled for the person after training are of none of these faces.
/// An earlier format has no fingerprints, so there the faces can only be counted.
lm::Index count_missing(const lm::AnyRecogniser& old, const std::string& name,
                        const std::vector<lm::Image>& faces) {
  std::vector<lm::Index> missing = old.added_places(name);
  const std::vector<lm::Index> unrecorded = old.unrecorded_places(name);
  lm::Index spare = 0;
  for (const lm::Image& face : faces) {
    const std::optional<lm::Index> place = old.find(name, face);
    if (place) std::erase(missing, *place);
    spare += lm::Index{!place};
  }
  for (const lm::Index place : unrecorded) std::erase(missing, place);
  return std::ssize(missing) + std::max<lm::Index>(std::ssize(unrecorded) - spare, 0);
}

/// These photos of the source, cut as the old model's were.
std::vector<lm::Image> cut_as_before(const Arguments& arguments, const lm::AnyRecogniser& old,
                                     const lm::Faces& source, const std::vector<std::size_t>& photos,
                                     const lm::Execution& policy) {
  std::vector<lm::Image> faces;
  std::vector<lm::FaceFile> files;
  for (const std::size_t i : photos) {
    faces.push_back(source.samples[i]);
    files.push_back({lm::path_of(source.sources[i]), source.people[i]});
  }
  if (faces.empty() || old.quality().framing == source.framing) return faces;
  Arguments as_before = arguments;
  as_before.crops = false;
  return read_samples(as_before, files, old.quality().framing, {.everybody = false}, policy).samples;
}

/// Photos that were enrolled by hand may have no other record than the old model, so the source must have
/// them.
Replaced check_replacement(const Arguments& arguments, const lm::Faces& source, const lm::Execution& policy) {
  const std::filesystem::path& model = arguments.model;
  if (!lm::is_model_file(model)) return {};
  std::optional<lm::AnyRecogniser> old;
  try {
    old = lm::AnyRecogniser::load(model);
  } catch (const lm::FileError& error) {
    throw lm::InputError(text(error.what(), ". To replace it, remove it first"));
  }
  std::map<std::string, std::vector<std::size_t>> photos;
  for (std::size_t i = 0; i < source.people.size(); ++i)
    photos[lm::canonical_name(source.people[i])].push_back(i);
  lm::Index dropped = 0;
  for (const lm::Person& person : old->people()) {
    const std::vector<std::size_t>& own = photos[lm::canonical_name(lm::normal_name(person.name))];
    const lm::Index missing =
        person.added == 0
            ? 0
            : count_missing(*old, person.name, cut_as_before(arguments, *old, source, own, policy));
    require(missing == 0, '"', person.name, "\" was enrolled in ", model, " with ",
            count_of(person.templates(), "photo", "photos"), " in all, but the source lacks ", missing,
            ", so some would be lost: add them to the source, forget them first, or choose another name for "
            "the model");
    dropped += lm::Index{own.empty()};
  }
  const lm::ModelKind kind = old->model().kind();
  return {", in place of a model of " + kind.method +
              (dropped == 0 ? "" : " that had " + count_of(dropped, "other person", "other people")),
          lm::is_earlier_default(kind)};
}

/// Training goes on without somebody who has no usable photo.
Status report_missing(const std::vector<lm::FaceFile>& files, const lm::AnyRecogniser& gallery) {
  std::set<std::string> seen;
  for (const lm::Person& person : gallery.people()) seen.insert(person.name);
  for (const lm::FaceFile& file : files) {
    if (seen.insert(file.person).second) say('"', file.person, "\" has no usable photo, and is not enrolled");
  }
  return std::ssize(seen) == gallery.size() ? done : failed;
}

}  // namespace

std::vector<std::string> method_names() {
  return {lm::BuiltInMethods::methods.begin(), lm::BuiltInMethods::methods.end()};
}

Status train(const Arguments& arguments, const lm::Execution& policy) {
  const lm::FileLock lock = lock_model(arguments.model);
  require_safe_output(arguments.model);
  const std::optional<lm::Framing> framing = alignment_for(arguments, arguments.method);
  Status status = done;
  const lm::OnNote unusable = [&](const std::string& note) {
    say(note);
    status = failed;
  };
  const Needed needed{
      .everybody = false,
      .least_side = arguments.method == lm::Standard::name ? lm::Standard::least_side(framing) : 0,
      .unreadable = unusable};
  const std::vector<lm::FaceFile> files = lm::list_faces(arguments.source, lm::Unnamed::error, unusable);
  const lm::Faces people = read_samples(arguments, files, framing, needed, policy);
  require_some_face(arguments.source, people);

  const lm::Faces strangers =
      arguments.strangers.empty()
          ? lm::Faces{}
          : read_samples(arguments,
                         lm::list_faces(arguments.strangers, lm::Unnamed::separate_person, unusable), framing,
                         needed, policy);

  const Replaced replaced = check_replacement(arguments, people, policy);

  ProgressMeter meter;
  const lm::TrainOptions options{.false_accept = arguments.false_accept,
                                 .seed = arguments.seed,
                                 .progress = std::ref(meter),
                                 .notify = [](const std::string& note) { say(note); },
                                 .audit = !arguments.keep_all,
                                 .everybody = false};
  // The default audits its photos by itself.
  const bool audits_first = options.audit && arguments.method != lm::Standard::name;
  const lm::AnyRecogniser gallery =
      audits_first ? lm::train_method(arguments.method, lm::audited(people, options, policy), strangers,
                                      options, policy)
                   : lm::train_method(arguments.method, people, strangers, options, policy);

  gallery.save(arguments.model);
  status = std::max(status, report_missing(files, gallery));

  say("trained ", gallery.model().kind().method, " on ", count_of(gallery.size(), "person", "people"),
      ", and saved it as ", arguments.model, replaced.words);
  if (replaced.earlier_default && arguments.method == lm::Standard::name)
    say("training again has gained the new default, which names more people from fewer photos");
  if (const lm::Evidence evidence = gallery.calibration().evidence(); gallery.calibration().can_name()) {
    say("calibrated to name at most ", 100 * arguments.false_accept, "% of strangers");
    if (evidence.shipped && arguments.false_accept < lm::ImpostorModel::least_rate)
      say("below ", 100 * lm::ImpostorModel::least_rate, "% the default's thresholds are extrapolated");
    if (!evidence.shipped && evidence.rests_on_strangers()) {
      say("with so few people that is an estimate; 15 or more, or strangers from the same camera, make it "
          "surer");
    }
    if (arguments.crops && !evidence.measures(arguments.false_accept))
      say("tiny crops, and those that show no clear face, will be ranked but not named: for them, ",
          evidence.shortfall(arguments.false_accept));
  } else {
    say(gallery.calibration().advice(), ". Add people, or give photos of others with --strangers");
  }
  if (status != done) say("the model is saved, but without the files or people named above");
  return status;
}

}  // namespace program
