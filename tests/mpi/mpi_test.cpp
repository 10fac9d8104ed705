// Run under mpirun. Each process also works out the answers alone.
#define DOCTEST_CONFIG_IMPLEMENT
#include <lineament/execution/threads.hpp>
#include <lineament/mpi/shards.hpp>
#include <lineament/recipes/fisherfaces.hpp>
#include <lineament/regress/ridge.hpp>
#include <lineament/testing/blobs.hpp>

#include "support/checks.hpp"
#include "support/faces.hpp"

using lm::Index;

TEST_CASE("merged moments give the fit of all the samples, the same on every process") {
  const lm::mpi::Communicator processes;
  const auto data = lm::testing::Blobs{.classes = 7, .each = 30, .spread = 0.5}.draw<double>();
  lm::Moments<double> own(24);
  lm::PairMoments<double> own_pairs(20, 4);
  for (Index i = 0; i < data.samples.cols(); ++i) {
    if (i * i % 11 % processes.size() != processes.rank()) continue;
    own.add(data.samples.col(i), std::vector{lm::detail::at(data.labels, i)});
    own_pairs.add(data.samples.col(i).head(20), data.samples.col(i).tail(4));
  }

  const auto model = lm::Lda{}.fit(lm::mpi::merged(own));
  CHECK(relative_error(model.basis().cwiseAbs(),
                       lm::Lda{}.fit(data.samples, data.labels).basis().cwiseAbs()) < 1e-9);
  for (const auto& theirs : processes.gather(model)) CHECK((theirs.basis() == model.basis()));
  CHECK(relative_error(
            lm::Ridge{}.fit(lm::mpi::merged(own_pairs)).weights(),
            lm::Ridge{}.fit<double>(data.samples.topRows(20), data.samples.bottomRows(4)).weights()) < 1e-9);
}

TEST_CASE("shards give the answers of the whole gallery, as people come and go") {
  const lm::mpi::Communicator processes;
  auto whole = lm::train(lm::Fisherfaces{}, faces::staff());
  auto shard = lm::mpi::shard_of(whole);
  CHECK(shard.size() <= 10);

  std::vector<lm::Image> probes = faces::probes().samples;
  probes.insert(probes.end(), faces::strangers().samples.begin(), faces::strangers().samples.end());
  const auto agree = [&] {
    CHECK((lm::mpi::identify(shard, probes, lm::Top{3}) == whole.identify(probes, lm::Top{3})));
  };
  agree();

  const lm::Faces newcomers =
      faces::draw({.people = 30, .photos = 2, .first_person = 1000, .first_photo = 1});
  whole.enrol(newcomers);
  if (processes.rank() == 1) shard.enrol(newcomers);
  agree();

  // One process is left with nobody.
  const std::vector<std::vector<lm::Person>> shares = processes.gather(shard.people());
  for (const lm::Person& person : shares.front()) {
    whole.forget(person.name);
    if (shard.knows(person.name)) shard.forget(person.name);
  }
  agree();
}

TEST_CASE("a tie across shards names nobody, and a fault on one process reaches all") {
  const lm::mpi::Communicator processes;
  auto shard = lm::mpi::shard_of(lm::train(lm::Fisherfaces{}, faces::staff()));
  const lm::Image& photo = faces::staff().samples[0];
  if (processes.rank() == 1) shard.enrol("twin", photo);
  CHECK(lm::mpi::identify(shard, photo, lm::Top{1}).at(0).verdict == lm::Verdict::ambiguous);

  CHECK_FAILS(InputError, "at least 1 candidate", lm::mpi::identify(shard, photo, lm::Top{processes.rank()}));
  if (processes.rank() == 1) shard.set_false_accept(0.2);
  CHECK_FAILS(InputError, "one trained gallery", lm::mpi::identify(shard, photo));
}

TEST_CASE("what one process throws, all throw") {
  const lm::mpi::Communicator processes;
  const bool chosen = processes.rank() == 1;
  const auto shard = lm::mpi::shard_of(lm::train(lm::Fisherfaces{}, faces::staff()));
  lm::ThreadPool pool(2);
  const lm::StopSource stop;
  if (chosen) stop.request_stop();
  const lm::Execution policy = lm::Execution(lm::Threads{pool}).until(stop.get_token());
  CHECK_THROWS_AS(lm::mpi::identify(shard, faces::probes().samples, {}, processes, policy), lm::Cancelled);

  const auto taking = [&](const auto& error) {
    processes.share(Index{7}, [&](Index /*value*/) {
      if (chosen) throw error;
    });
  };
  CHECK_FAILS(FileError, "full", taking(lm::FileError("full")));
  CHECK_FAILS(DeviceError, "reset", taking(lm::DeviceError("reset")));
  CHECK_FAILS(Error, "odd", taking(std::logic_error("odd")));
  CHECK_THROWS_AS(taking(std::bad_alloc()), std::bad_alloc);
  CHECK(processes.gather(Index{processes.rank()}).at(1) == 1);
}

int main(int count, char** words) {
  int provided = 0;
  MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
  const int status = doctest::Context(count, words).run();
  MPI_Finalize();
  return status;
}
