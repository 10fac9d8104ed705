// The option --device.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "commands.hpp"

namespace program {

class Accelerator {
 public:
  using Work = std::function<void(const lm::Execution&)>;

  /// The processor, or the simulated core.
  static std::unique_ptr<Accelerator> chosen_by(const Arguments& arguments);

  virtual ~Accelerator() = default;

  /// Gives the work a policy, and returns the cycles that the core counted for it, if there is one.
  virtual std::optional<std::int64_t> run(const Work& work, const lm::Execution& host) {
    work(host);
    return std::nullopt;
  }

  /// Says what ran where.
  virtual void summarise() {}
};

}  // namespace program
