// Every method on every protocol, as a Markdown table:  lineament_accuracy FOLDER
// The folder holds the lists NAME.train.csv and NAME.test.csv, and NAME.enrol.csv for people to add later.
#include <exception>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include <lineament/eval/summary.hpp>
#include <lineament/execution/threads.hpp>
#include <lineament/io/read_faces.hpp>
#include <lineament/recipes/any_recogniser.hpp>

namespace lm = lineament;
namespace fs = std::filesystem;

namespace {

/// With strangers among the probes, a row gives the known probes named rightly and the strangers named.
void print_row(const fs::path& folder, const std::string& protocol, const lm::Execution& policy) {
  lm::Faces faces = lm::read_faces(folder / (protocol + ".train.csv"), policy);
  const lm::Split split =
      lm::join_for_testing(faces, lm::read_faces(folder / (protocol + ".test.csv"), policy));
  const fs::path later = folder / (protocol + ".enrol.csv");
  const lm::Faces newcomers = fs::exists(later) ? lm::read_faces(later, policy) : lm::Faces{};
  const bool open = protocol.ends_with("strangers") || fs::exists(later);

  std::string verified;
  std::cout << "| `" << protocol << '`';
  for (const std::string_view method : lm::BuiltInMethods::methods) {
    const auto train = [&](const lm::Faces& people) {
      lm::AnyRecogniser gallery = lm::train_method(method, people, {}, {.calibrate = open}, policy);
      for (std::size_t i = 0; i < newcomers.people.size(); ++i)
        gallery.enrol(newcomers.people[i], newcomers.samples[i]);
      return gallery;
    };
    const lm::Evaluation result =
        lm::evaluate(std::string(method), train, faces, {split}, {.rates = {}}, policy);
    std::cout << " | "
              << (open ? lm::percent(result.named) + " / " + lm::percent(result.strangers_named)
                       : lm::percent(result.trials.rank(1)));
    if (open && result.trials.false_accept(0).trials >= 50'000)
      verified += " | " + lm::percent(result.trials.verification(1e-4));
  }
  std::cout << " |" << std::endl;
  if (!verified.empty()) std::cout << "| Verified there at a FAR of 1 in 10,000" << verified << " |\n";
}

}  // namespace

int main(int count, char** words) try {
  lm::detail::require(count == 2, "expected one argument: the folder of lists");
  std::string rule = "|---|";
  std::cout << '|';
  for (const std::string_view method : lm::BuiltInMethods::methods) {
    std::cout << " | `" << method << '`';
    rule += "---|";
  }
  std::cout << " |\n" << rule << '\n';
  lm::ThreadPool pool;
  for (const char* protocol :
       {"orl-first5", "orl-last5", "orl-one", "orl-blurred", "orl-inverted", "orl-8x8-first5",
        "orl-8x8-last5", "yale", "umist-pose", "yaleb-dark", "lfw-crops", "orl-strangers", "orl-enrolled",
        "orl-8x8-strangers", "lfw-strangers"}) {
    print_row(words[1], protocol, lm::Threads(pool));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
