// Each command of the program as a whole process, started by a shell, on files in the system's cache.
#include <cstdlib>

#include <lineament/io/netpbm.hpp>

#include "jobs.hpp"
#include "support/folder.hpp"

namespace bench::commands {
namespace {

/// `staff/` has 40 people with 5 crops each, times the scale; `probes/` and `tiny/` have that many crops, and
/// `photos/` that many scenes. A model is made when a command first needs it.
class Office : public Folder {
 public:
  explicit Office(lm::Index scale) {
    const FaceJob job(40 * scale, 5, face_size);
    for (std::size_t i = 0; i < job.training.samples.size(); ++i)
      write(lm::detail::text("staff/", job.training.people[i], '/', i, ".pgm"),
            lm::encode_pgm(job.training.samples[i]));
    for (lm::Index i = 0; i < scale; ++i) {
      write(lm::detail::text("probes/", i, ".pgm"), lm::encode_pgm(lm::detail::at(job.probes.samples, i)));
      write(lm::detail::text("tiny/", i, ".pgm"), lm::encode_pgm(lm::testing::draw_face(i, 9, {8, 8})));
      write(lm::detail::text("photos/", i, ".pgm"), lm::encode_pgm(fifteen_people().image));
    }
  }

  /// In the command, `lineament` is the program, and `$T` its option for the threads.
  [[nodiscard]] bool run(const std::string& command, lm::Index threads) const {
    const std::string script =
        lm::detail::text("lineament() { '" LINEAMENT_PROGRAM "' \"$@\"; }; T=--threads=", threads, "; cd '",
                         path().string(), "' && { ", command, "; } >log 2>&1");
    return std::system(script.c_str()) == 0;
  }
};

bool add_command(const std::string& name, const std::string& command, const std::string& before = "true") {
  return add_scaled("command/" + name,
                    [=](benchmark::State& state, lm::Index scale, const lm::Execution& /*policy*/) {
                      static std::map<lm::Index, Office> offices;
                      const Office& office = offices.try_emplace(scale, scale).first->second;
                      bool worked = office.run(before, 2);
                      repeat(state, [&] { return worked = worked && office.run(command, state.range(1)); });
                      if (!worked) state.SkipWithError(content_of(office / "log").c_str());
                    });
}

[[maybe_unused]] const bool added = [] {
  const std::string model = "[ -f m ] || lineament train staff -o m --crops";
  add_command("train", "lineament train staff -o m --crops $T");
  add_command("identify", "lineament identify m probes/0.pgm --crops $T", model);
  add_command("verify", "lineament verify m synthetic-0 probes/0.pgm --crops $T || [ $? = 1 ]", model);
  add_command("enrol_and_forget", "lineament enrol m Ada probes/0.pgm --crops $T && lineament forget m Ada",
              model);
  add_command("info", "lineament info m", model);
  add_command("detect", "lineament detect photos/* $T");
  add_command("upscale", "lineament upscale a tiny/* -o out $T",
              "[ -f a ] || lineament train staff -o a --crops --method alsr");
  return add_command("evaluate", "lineament evaluate staff --crops --method fisherfaces $T");
}();

}  // namespace
}  // namespace bench::commands
