// The command `upscale`.
#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <system_error>
#include <vector>

#include <lineament/io/read_image.hpp>
#include <lineament/io/write_image.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "commands.hpp"
#include "messages.hpp"

namespace program {
namespace {

namespace fs = std::filesystem;

/// FOLDER/STEM.FORMAT for each image. No result may take the place of another, or of an input.
std::vector<fs::path> output_paths(const Arguments& arguments) {
  std::map<fs::path, std::string> taken;
  for (const std::string& image : arguments.images)
    taken[fs::weakly_canonical(fs::absolute(image))] = "the input " + image;
  std::vector<fs::path> paths;
  for (const std::string& image : arguments.images) {
    const fs::path& path =
        paths.emplace_back(fs::path(arguments.output) / fs::path(image).stem() += '.' + arguments.format);
    const auto [rival, fresh] =
        taken.try_emplace(fs::weakly_canonical(fs::absolute(path)), "the result for " + image);
    lm::detail::require(fresh, path.string(), " would replace ", rival->second,
                        ": choose another folder, or rename ", image);
  }
  return paths;
}

void create_folder(const std::string& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  lm::detail::require<lm::FileError>(!error, "cannot make the folder ", folder, ": ", error.message());
}

/// Only an image of the same size can be an earlier result.
void write_result(const fs::path& path, const lm::Image& image) {
  lm::detail::require<lm::FileError>(
      !fs::exists(path) || lm::read_image(path).size() == image.size(), path.string(),
      " exists and is not an earlier result: choose another folder, or remove it first");
  lm::write_image(path, image);
}

}  // namespace

Status upscale(const Arguments& arguments, const lm::Execution& policy) {
  const auto gallery = lm::AnyRecogniser::load(arguments.model);
  lm::detail::require(gallery.model().can_upscale(), arguments.model, " is a model of ",
                      gallery.model().kind().method,
                      ", which restores no faces: train one with --method alsr");
  const std::vector<fs::path> paths = output_paths(arguments);
  create_folder(arguments.output);

  const std::vector<std::string> errors = policy.collect(std::ssize(paths), [&](lm::Index i) -> std::string {
    try {
      const lm::Image small = lm::read_image(lm::detail::at(arguments.images, i));
      write_result(lm::detail::at(paths, i), gallery.model().upscale(small, policy));
      return {};
    } catch (const lm::FileError& error) {
      return error.what();
    }
  });
  for (const std::string& error : errors) {
    if (!error.empty()) say(error);
  }
  const lm::Index written = std::ranges::count(errors, "");
  say("wrote ", count_of(written, "face", "faces"), " to ", arguments.output,
      "; a restored face is an estimate, not evidence of what someone looks like");
  return written == std::ssize(paths) ? done : failed;
}

}  // namespace program
