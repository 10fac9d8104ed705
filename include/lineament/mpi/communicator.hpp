// Values between MPI processes, as the bytes of a model file. The caller initialises MPI, with at least
// MPI_THREAD_FUNNELED if a policy has threads, and keeps its default handling of errors.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <mpi.h>

#include <lineament/core/execution.hpp>
#include <lineament/mpi/fault.hpp>
#include <lineament/serial/model_file.hpp>

namespace lineament::mpi {

/// A group of processes.
class Communicator {
 public:
  /// Borrows the handle.
  explicit Communicator(MPI_Comm handle = MPI_COMM_WORLD) : handle_(handle) {
    MPI_Comm_rank(handle, &rank_);
    MPI_Comm_size(handle, &size_);
  }

  /// This process's number.
  [[nodiscard]] int rank() const { return rank_; }
  /// How many processes there are.
  [[nodiscard]] int size() const { return size_; }

  /// Runs this process's step. If any process's throws, all throw what the first such did: the same kind of
  /// the library's errors with the same message, or `std::bad_alloc`, or else `Error`. Collective.
  void together(detail::FunctionRef<void()> step) const {
    detail::Fault fault = detail::Fault::of(step);
    int first = fault.kind == detail::Fault::none ? size_ : rank_;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, handle_);
    if (first == size_) return;
    MPI_Bcast(&fault, sizeof fault, MPI_BYTE, first, handle_);
    fault.raise();
  }

  /// Calls take(each process's value) in the order of the ranks, so that only one is held at a time.
  /// Collective, and throws as `together` does.
  template <class Value, class Take>
  void share(const Value& own, const Take& take) const {
    for (int root = 0; root < size_; ++root) {
      Bytes bytes;
      together([&] {
        if (root == rank_) bytes = to_bytes(own);
      });
      broadcast(bytes, root);
      together([&] { take(load<Value>(std::exchange(bytes, {}))); });
    }
  }

  /// Every process's value, in order of rank. Collective.
  template <class Value>
  [[nodiscard]] std::vector<Value> gather(const Value& own) const {
    std::vector<Value> all;
    share(own, [&](Value value) { all.push_back(std::move(value)); });
    return all;
  }

 private:
  void broadcast(Bytes& bytes, int root) const {
    constexpr std::size_t most = std::size_t{1} << 30;  // MPI counts in int
    std::uint64_t length = bytes.size();
    MPI_Bcast(&length, 1, MPI_UINT64_T, root, handle_);
    together([&] { bytes.resize(static_cast<std::size_t>(length)); });
    for (std::size_t first = 0; first < bytes.size(); first += most)
      MPI_Bcast(&bytes[first], static_cast<int>(std::min(most, bytes.size() - first)), MPI_BYTE, root,
                handle_);
  }

  MPI_Comm handle_;
  int rank_ = 0;
  int size_ = 1;
};

/// The `Moments` or `PairMoments` of all the processes' samples, the same on each. Collective.
template <class Statistics>
Statistics merged(const Statistics& own, const Communicator& processes = Communicator(),
                  const Execution& policy = {}) {
  std::optional<Statistics> all;
  processes.share(
      own, [&](Statistics part) { all ? all->merge(part, policy) : void(all.emplace(std::move(part))); });
  return *std::move(all);
}

}  // namespace lineament::mpi
