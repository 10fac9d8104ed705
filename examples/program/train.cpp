// The command `train`.
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include <lineament/io/read_faces.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "commands.hpp"
#include "messages.hpp"

namespace program {
namespace {

/// Checked before the long work. A slip such as `-o list.csv` must not cost the user a file.
void require_safe_output(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  using lm::detail::require;
  require(!path.empty() && fs::is_directory(fs::absolute(path).parent_path()),
          "there is no folder for the model \"", path.string(), '"');
  require(!fs::exists(path) || (fs::is_regular_file(path) && (fs::is_empty(path) || lm::is_model_file(path))),
          path.string(), " exists and is not a lineament model: choose another name, or remove it first");
}

}  // namespace

std::string method_names() { return lm::BuiltInMethods::names(); }

Status train(const Arguments& arguments, const lm::Execution& policy) {
  require_crops(arguments);
  require_safe_output(arguments.model);
  ProgressMeter meter;
  const auto read = [&](const std::string& source, lm::Unnamed unnamed) {
    return lm::read_faces(lm::list_faces(source, unnamed), policy, std::ref(meter));
  };
  const lm::Faces people = read(arguments.source, lm::Unnamed::error);
  const lm::Faces strangers =
      arguments.strangers.empty() ? lm::Faces{} : read(arguments.strangers, lm::Unnamed::separate_person);

  const lm::TrainOptions options{.false_accept = arguments.false_accept,
                                 .seed = arguments.seed,
                                 .progress = std::ref(meter),
                                 .notify = [](const std::string& note) { say(note); }};
  const lm::AnyRecogniser gallery = lm::train_method(arguments.method, people, strangers, options, policy);

  std::optional<lm::FileLock> lock;
  if (std::filesystem::exists(arguments.model)) lock.emplace(arguments.model);
  gallery.save(arguments.model);

  say("trained ", gallery.model().kind().method, " on ",
      count_of(std::ssize(gallery.people()), "person", "people"), ", and saved it as ", arguments.model);
  if (gallery.calibration().can_name()) {
    say("calibrated to name at most ", 100 * arguments.false_accept, "% of strangers");
  } else {
    say(gallery.calibration().advice(), ". Add people, or give photos of others with --strangers");
  }
  return done;
}

}  // namespace program
