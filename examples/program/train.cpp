// The command `train`.
#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <lineament/io/read_faces.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "finder.hpp"
#include "messages.hpp"

namespace program {
namespace {

/// Checked before the long work. A slip such as `-o list.csv` must not cost the user a file.
void require_safe_output(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  using lm::detail::require;
  require(!path.empty() && fs::is_directory(fs::absolute(path).parent_path()),
          "there is no folder for the model \"", path.string(), '"');
  require(!fs::is_directory(path), "expected a file name for the model after -o, got the folder ",
          path.string());
  require(!fs::exists(path) || (fs::is_regular_file(path) && (fs::is_empty(path) || lm::is_model_file(path))),
          path.string(), " exists and is not a lineament model: choose another name, or remove it first");
}

/// Photos that were enrolled by hand may have no other record than the old model, so the source must make up
/// for them. Returns what to tell the user of that model.
std::string check_replacement(const std::filesystem::path& model, const lm::Faces& source) {
  if (!lm::is_model_file(model)) return {};
  std::optional<lm::AnyRecogniser> old;
  try {
    old = lm::AnyRecogniser::load(model);
  } catch (const lm::FileError& error) {
    lm::detail::fail(error.what(), ". To replace it, remove it first");
  }
  std::map<std::string, lm::Index> photos;
  for (const std::string& name : source.people) ++photos[lm::detail::canonical(name)];
  lm::Index dropped = 0;
  for (const lm::Person& person : old->people()) {
    const lm::Index now = photos[lm::detail::canonical(person.name)];
    lm::detail::require(person.added == 0 || now >= person.templates(), '"', person.name,
                        "\" was enrolled in ", model.string(), " with ",
                        count_of(person.templates(), "photo", "photos"), " in all, but the source has ", now,
                        ", so some would be lost: add them to the source, forget the person first, or choose "
                        "another name for the model");
    dropped += lm::Index{now == 0};
  }
  const lm::ModelKind kind = old->model().kind();
  return ", in place of a model of " + (lm::is_earlier_default(kind) ? "the earlier default" : kind.method) +
         (dropped == 0 ? "" : " that had " + count_of(dropped, "other person", "other people"));
}

}  // namespace

std::vector<std::string> method_names() {
  return {lm::BuiltInMethods::methods.begin(), lm::BuiltInMethods::methods.end()};
}

Status train(const Arguments& arguments, const lm::Execution& policy) {
  require_safe_output(arguments.model);
  const auto read = [&](const std::string& source, lm::Unnamed unnamed, Needed needed) {
    return read_samples(arguments, lm::list_faces(source, unnamed),
                        alignment_for(arguments, arguments.method), needed, policy);
  };
  const lm::Faces people = read(arguments.source, lm::Unnamed::error, {});
  const lm::Faces strangers =
      arguments.strangers.empty()
          ? lm::Faces{}
          : read(arguments.strangers, lm::Unnamed::separate_person, {.everybody = false});

  check_replacement(arguments.model, people);

  ProgressMeter meter;
  const lm::TrainOptions options{.false_accept = arguments.false_accept,
                                 .seed = arguments.seed,
                                 .progress = std::ref(meter),
                                 .notify = [](const std::string& note) { say(note); }};
  const lm::AnyRecogniser gallery = lm::train_method(arguments.method, people, strangers, options, policy);

  std::optional<lm::FileLock> lock;
  if (std::filesystem::exists(arguments.model)) lock.emplace(arguments.model);
  const std::string replaced = check_replacement(arguments.model, people);  // again, under the lock
  gallery.save(arguments.model);

  say("trained ", gallery.model().kind().method, " on ", count_of(gallery.size(), "person", "people"),
      ", and saved it as ", arguments.model, replaced);
  if (replaced.find("earlier default") != std::string::npos && arguments.method == lm::Standard::name)
    say("training again has gained the new default, which names more people from fewer photos");
  if (const lm::Evidence evidence = gallery.calibration().evidence(); gallery.calibration().can_name()) {
    say("calibrated to name at most ", 100 * arguments.false_accept, "% of strangers");
    if (!evidence.shipped && evidence.rests_on_strangers()) {
      say("with so few people that is an estimate; 15 or more, or strangers from the same camera, make it "
          "surer");
    }
    if (arguments.crops && !evidence.measures(arguments.false_accept))
      say("tiny crops, and those that show no clear face, will be ranked but not named, as for them ",
          evidence.shortfall(arguments.false_accept));
  } else {
    say(gallery.calibration().advice(), ". Add people, or give photos of others with --strangers");
  }
  return done;
}

}  // namespace program
