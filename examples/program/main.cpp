// The command line of the program `lineament`.
#include <algorithm>
#include <exception>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

#include <lineament/detect/search.hpp>
#include <lineament/execution/threads.hpp>
#include <lineament/image/view.hpp>
#include <lineament/io/read_faces.hpp>

#include "commands.hpp"
#include "messages.hpp"
#include "utf8.hpp"

namespace program {
namespace {

/// CLI11 reads "010" as octal, and "[x]" as a list. So the numbers lose their leading zeros, and such a word
/// travels with a mark after it, which no argument can hold.
void take_words_as_typed(CLI::App& app) {
  for (CLI::App* const command : app.get_subcommands({})) {
    for (CLI::Option* const option : command->get_options()) {
      const bool whole_number =
          option->get_type_name().starts_with("INT") || option->get_type_name().starts_with("UINT");
      option->transform([=](std::string word) {
        if (word.ends_with('\0')) word.pop_back();
        if (whole_number && word.size() > 1)
          word.erase(0, std::min(word.find_first_not_of('0'), word.size() - 1));
        return word;
      });
    }
  }
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", LINEAMENT_VERSION);
    app_.footer("Exit status: 0 when the work was done, 1 when verify finds no match, 2 on an error.");
    app_.require_subcommand(0, 1);
    app_.allow_windows_style_options(false);  // "/photos" is a path

    CLI::App* command = add("train", "Fit a method to labelled faces, enrol them and calibrate", &train);
    add_source(command);
    add_path(command, "-o,--output", given_.model, "The model file to write")->required();
    command->add_option("--method", given_.method)
        ->check(CLI::IsMember(method_names()))
        ->capture_default_str();
    add_path(command, "--strangers", given_.strangers,
             "Other people, seen as the probes will be: as SOURCE, or one photo each in a folder");
    command->add_option("--false-accept", given_.false_accept, "The share of strangers who may get a name")
        ->capture_default_str();
    add_keep_all(command);
    add_image_options(command);

    command =
        add_for_person("enrol", "Add photos of a new or known person; a missing model is created", &enrol)
            ->alias("enroll");
    CLI::Option* const photos = add_images(command, "Photos of the person");
    command->add_option("--face", given_.face, "Which face of a group photo, as detect numbers them")
        ->check(CLI::Range(1, 1 << 30));
    add_path(command, "--vectors", given_.vectors, "What embed --json printed, in place of photos")
        ->excludes(photos, "--face");
    add_keep_all(command);
    add_image_options(command);

    command = add_for_person("forget", "Erase a person, or only some of their photos", &forget);
    add_images(command, "The photos to erase, or their file names");
    command
        ->add_option("--photo", given_.photo_numbers,
                     "A photo to erase, as info numbers them; may be repeated")
        ->check(CLI::Range(1, 1 << 30))
        ->allow_extra_args(false);
    add_image_options(command);

    add_for_person("rename", "Change a person's name", &rename)
        ->add_option("NEW", given_.other_person, "Their new name")
        ->required();
    add_for_person("merge", "Give a person's photos to another, and erase the first name", &merge)
        ->add_option("INTO", given_.other_person, "The name that stays")
        ->required();

    command = add("detect", "Find the faces in each image", &detect);
    add_answer_options(command);
    add_search_options(command);

    command = add_for_model("identify", "Say who each face is, or that it is a stranger", &identify);
    add_answer_options(command);
    add_device(command);
    command->add_option("--top", given_.top, "How many candidates to list")
        ->check(CLI::Range(1, 1 << 30))
        ->capture_default_str();
    add_rate(command);
    add_image_options(command);

    command = add_for_person("verify", "Say whether an image shows this person", &verify);
    command->add_option("IMAGE", images_, "The image")->required()->expected(1);
    add_rate(command);
    add_image_options(command);

    command = add("compare", "Say whether two photos show the same person, with no model", &compare);
    command->add_option("IMAGE", images_, "The two images")->required()->expected(2);
    command->add_flag("--json", given_.json, "Print it as JSON");
    command
        ->add_option("--false-accept", given_.false_accept,
                     "The share of pairs of two people that may be called the same")
        ->capture_default_str();
    add_image_options(command);

    command = add("embed", "Print each face's vector", &embed);
    add_images(command, "The images")->required();
    add_json(command);
    add_image_options(command);

    command = add("group", "Sort unlabelled photos by person", &group);
    add_images(command, "The images")->required();
    add_json(command);
    add_path(command, "-o,--output", given_.output,
             "A new folder, or a new list ending in .csv, for train to read");
    command->add_option("--least-faces", given_.least_faces, "Somebody with fewer gets no group")
        ->check(CLI::Range(1, 1 << 30))
        ->capture_default_str();
    add_image_options(command);

    command = add_for_model("watch", "Say when somebody arrives in a video, is named, and leaves", &watch);
    add_path(command, "VIDEO", given_.source, "A file, a camera's number, a URL, or - for standard input")
        ->required();
    command->add_flag("--json", given_.json, "Print a line of JSON for each event");
    command
        ->add_option("--patience", given_.patience,
                     "For how many seconds a face may be hidden within one visit")
        ->check(CLI::Range(0.0, 3600.0))
        ->capture_default_str();
    command->add_option("--timeout", given_.timeout, "How many seconds to wait for a frame")
        ->check(CLI::Range(0.01, 86400.0))
        ->capture_default_str();
    add_rate(command);
    add_search_options(command);

    command = add_for_model("upscale", "Estimate the faces in tiny crops, with an alsr model", &upscale);
    add_images(command, "Crops of faces")->required();
    add_path(command, "-o,--output", given_.output, "The folder to write them to")->required();
    command->add_option("--format", given_.format)
        ->check(CLI::IsMember({"png", "pgm"}))
        ->capture_default_str();
    add_device(command);
    add_threads(command);

    command = add("evaluate", "Compare methods on your own labelled faces", &evaluate);
    add_source(command);
    CLI::Option* const test =
        add_path(command, "--test", given_.test, "Probes, as SOURCE; without it, SOURCE is cross-validated");
    command->add_option("--folds", given_.folds, "For cross-validation")
        ->excludes(test)
        ->capture_default_str();
    command->add_option("--method", given_.methods, "May be repeated; by default, all")
        ->check(CLI::IsMember(method_names()))
        ->allow_extra_args(false);
    command->add_option("--false-accept", given_.false_accept, "The share of strangers who may get a name")
        ->capture_default_str();
    command->add_flag("--json", given_.json, "Print a line of JSON for each method");
    add_path(command, "--report", given_.output, "An HTML page to write, with who is named and who is not");
    add_image_options(command);

    command = add_for_model("info", "Describe a model, or list one person's photos", &info);
    command->add_option("PERSON", given_.person, "Whose photos to list");
    command->add_flag("--json", given_.json, "Print it as JSON");
  }

  Status run(const std::vector<std::string>& words) {
    try {
      std::vector<std::string> reversed;
      for (std::size_t i = words.size(); i-- > 1;) {
        if (reversed.emplace_back(words[i]).ends_with(']')) reversed.back() += '\0';
      }
      take_words_as_typed(app_);
      app_.parse(std::move(reversed));
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? done : failed;
    }
    if (chosen_ == nullptr) {
      std::cerr << app_.help();
      return failed;
    }
    list_images();
    lm::ThreadPool pool = threads_ ? lm::ThreadPool(*threads_) : lm::ThreadPool();
    given_.command_line = words;
    given_.threads = pool.size();
    const Status status = chosen_(given_, lm::Threads(pool));
    require<lm::FileError>(std::cout.flush().good(), "cannot write to standard output");
    return status;
  }

 private:
  using Command = Status (*)(const Arguments&, const lm::Execution&);

  CLI::App* add(const char* name, const char* summary, Command command) {
    return app_.add_subcommand(name, summary)->callback([this, command] { chosen_ = command; });
  }

  static CLI::Option* add_path(CLI::App* command, const std::string& name, std::filesystem::path& path,
                               const std::string& what) {
    return command->add_option_function<std::string>(
        name, [&path](const std::string& word) { path = lm::path_of(word); }, what);
  }

  CLI::App* add_for_model(const char* name, const char* summary, Command action) {
    CLI::App* command = add(name, summary, action);
    add_path(command, "MODEL", given_.model, "A model file")->required();
    return command;
  }

  CLI::App* add_for_person(const char* name, const char* summary, Command action) {
    CLI::App* command = add_for_model(name, summary, action);
    command->add_option("PERSON", given_.person, "The person's name")->required();
    return command;
  }

  void add_source(CLI::App* command) {
    add_path(command, "SOURCE", given_.source,
             "A folder with one folder per person, or a list of path;person lines")
        ->required();
    command->add_option("--seed", given_.seed, "Chooses who is held out")->capture_default_str();
  }

  void add_image_options(CLI::App* command) {
    add_search_options(command);
    command->add_flag("--crops", given_.crops, "Each image is already cut to a face")
        ->excludes("--smallest", "--skin");
  }

  void add_search_options(CLI::App* command) {
    command
        ->add_option("--smallest", given_.smallest,
                     "The smallest face to find, in pixels; by default 24, or 1/64 of the shorter side")
        ->check(CLI::Range(lm::Search::least_smallest, lm::max_image_side));
    command->add_flag("--skin", given_.skin,
                      "Drop faces without the colour of skin; it fails on some skin and in coloured light");
    add_threads(command);
  }

  CLI::Option* add_images(CLI::App* command, const std::string& what) {
    return command->add_option("IMAGE", images_or_folders_, what + ", or folders of them");
  }

  void add_json(CLI::App* command) {
    command->add_flag("--json", given_.json, "Print a line of JSON for each image");
  }

  void add_keep_all(CLI::App* command) {
    command->add_flag("--keep-all", given_.keep_all, "Keep photos that seem to show somebody else");
  }

  void add_rate(CLI::App* command) {
    command->add_option("--false-accept", given_.rate,
                        "The share of strangers who may get a name; by default, the model's");
  }

  void list_images() {
    for (const std::string& word : images_) given_.images.push_back(lm::path_of(word));
    for (const std::string& word : images_or_folders_) {
      const std::filesystem::path given = lm::path_of(word);
      for (const std::filesystem::path& image : lm::list_images(given)) {
        given_.images.push_back(image);
        given_.image_names.push_back(image == given ? image.filename() : image.lexically_relative(given));
      }
    }
  }

  void add_answer_options(CLI::App* command) {
    add_images(command, "The images")->required();
    add_json(command);
    add_path(command, "--draw", given_.output, "A folder for a copy of each image with its faces marked");
  }

  void add_device(CLI::App* command) {
    command
        ->add_option("--device", given_.device,
                     "fpga-sim runs the integer kernels on the simulated FPGA core")
        ->check(CLI::IsMember({"cpu", "fpga-sim"}))
        ->capture_default_str();
  }

  void add_threads(CLI::App* command) {
    command->add_option("--threads", threads_, "How many to use; by default, one for each core");
  }

  CLI::App app_{"Recognises faces with subspace and statistical methods.", "lineament"};
  Arguments given_;
  std::vector<std::string> images_;
  std::vector<std::string> images_or_folders_;
  std::optional<lm::Index> threads_;
  Command chosen_ = nullptr;
};

}  // namespace
}  // namespace program

int main(int count, char** words) {
  try {
    return program::CommandLine().run(program::use_utf8(count, words));
  } catch (const std::bad_alloc&) {
    program::say("there is not enough memory");
    return program::failed;
  } catch (const std::exception& error) {
    program::say(error.what());
    return program::failed;
  }
}
