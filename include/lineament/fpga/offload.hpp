// The execution policy that hands the integer kernels to an FPGA.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <ostream>
#include <utility>

#include <lineament/core/execution.hpp>
#include <lineament/fpga/device.hpp>

namespace lineament {

/// What ran where.
struct OffloadReport {
  /// The totals for one kind of job.
  struct Work {
    std::int64_t calls = 0;  ///< How many jobs there were.
    std::int64_t terms = 0;  ///< Their multiplications.
    fpga::Cycles cycles{};   ///< By the core's own count.

    /// Adds each total.
    void add(const Work& more) {
      calls += more.calls;
      terms += more.terms;
      cycles = {cycles.running + more.cycles.running, cycles.loading + more.cycles.loading};
    }
  };

  Work products;  ///< On the device.
  Work searches;  ///< On the device.

  /// The products and distances in floating point. Filters and descriptors run there too, and are not
  /// counted.
  Work host;

  /// Of products and searches together.
  [[nodiscard]] std::int64_t cycles() const { return products.cycles.total() + searches.cycles.total(); }

  friend std::ostream& operator<<(std::ostream& out, const OffloadReport& report) {
    const auto print = [&](const char* title, const Work& work) -> std::ostream& {
      out << title << ": " << work.calls << " (" << work.terms << " terms";
      if (work.cycles.total() > 0)
        out << ", " << work.cycles.running << " cycles, and " << work.cycles.loading << " to load";
      return out << ')';
    };
    print("products on the device", report.products);
    print("; searches on the device", report.searches);
    return print("; kernels on the host", report.host);
  }
};

/// The device must outlive the policy. Everything that it lacks runs under the host's policy.
template <class Device>
class FpgaOffload {
 public:
  /// Borrows the device.
  explicit FpgaOffload(Device& device, Execution host = {}) : device_(&device), host_(std::move(host)) {}

  /// Under the host's policy.
  void for_each(Index count, const Task& task) const { host_.run(count, task); }
  /// On the device.
  void multiply(const IntegerProduct& job) const {
    record(&OffloadReport::products, job.weights.terms(job.inputs), device_->multiply(job));
  }
  /// On the device.
  void search(const IntegerSearch& job) const {
    record(&OffloadReport::searches, job.weights.terms(job.inputs), device_->search(job));
  }
  /// Counts work for the report.
  void ran_on_host(std::int64_t terms) const { record(&OffloadReport::host, terms, {}); }

  /// Of the work under this policy and its copies.
  [[nodiscard]] OffloadReport report() const {
    const std::scoped_lock lock(tally_->mutex);
    return tally_->report;
  }

 private:
  struct Tally {
    std::mutex mutex;
    OffloadReport report;
  };

  void record(OffloadReport::Work OffloadReport::*kind, std::int64_t terms, fpga::Cycles cycles) const {
    const std::scoped_lock lock(tally_->mutex);
    (tally_->report.*kind).add({1, terms, cycles});
  }

  Device* device_;
  Execution host_;
  std::shared_ptr<Tally> tally_ = std::make_shared<Tally>();
};

}  // namespace lineament
