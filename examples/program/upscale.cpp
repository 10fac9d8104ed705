// The command `upscale`.
#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include <lineament/recipes/any_recogniser.hpp>

#include "accelerator.hpp"
#include "finder.hpp"
#include "messages.hpp"
#include "outputs.hpp"

namespace program {

Status upscale(const Arguments& arguments, const lm::Execution& policy) {
  const auto gallery = lm::AnyRecogniser::load(arguments.model);
  require(gallery.model().can_upscale(), arguments.model, " is a model of ", gallery.model().kind().method,
          ", which restores no faces: train one with --method alsr");
  const auto accelerator = Accelerator::chosen_by(arguments);
  const std::vector<std::filesystem::path> paths = prepare_outputs(arguments, '.' + arguments.format);
  const Finder finder = finder_in_crops();

  const std::vector<std::string> errors = policy.collect(std::ssize(paths), [&](lm::Index i) -> std::string {
    try {
      const lm::Image small = read_sample(arguments.images[static_cast<std::size_t>(i)],
                                          gallery.quality().framing, finder, policy);
      std::optional<lm::Image> large;
      accelerator->run([&](const lm::Execution& chosen) { large = gallery.model().upscale(small, chosen); },
                       policy);
      write_result(paths[static_cast<std::size_t>(i)], *large);
      return {};
    } catch (const lm::FileError& error) {
      return error.what();
    }
  });
  for (const std::string& error : errors) {
    if (!error.empty()) say(error);
  }
  accelerator->summarise();
  const lm::Index written = std::ranges::count(errors, "");
  say("wrote ", count_of(written, "face", "faces"), " to ", arguments.output,
      "; a restored face is an estimate, not evidence of what someone looks like");
  return written == std::ssize(paths) ? done : failed;
}

}  // namespace program
