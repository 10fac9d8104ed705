// An exception as plain bytes, which can be sent to other processes even when memory has run out.
#pragma once

#include <array>
#include <exception>
#include <new>
#include <string_view>

#include <lineament/core/errors.hpp>
#include <lineament/core/function_ref.hpp>

namespace lineament::detail {

struct Fault {
  enum Kind { none, input, file, device, cancelled, memory, other };

  Kind kind = none;
  std::array<char, 2048> message{};

  /// What the step throws.
  static Fault of(FunctionRef<void()> step) try {
    step();
    return {};
  } catch (const std::exception& error) {
    Fault fault{kind_of(error)};
    std::string_view(error.what()).copy(fault.message.data(), fault.message.size() - 1);
    return fault;
  } catch (...) {
    return {other, {"a process threw an unknown exception"}};
  }

  [[noreturn]] void raise() const {
    switch (kind) {
      case input:
        throw InputError(message.data());
      case file:
        throw FileError(message.data());
      case device:
        throw DeviceError(message.data());
      case cancelled:
        throw Cancelled();
      case memory:
        throw std::bad_alloc();
      default:
        throw Error(message.data());
    }
  }

 private:
  static Kind kind_of(const std::exception& error) {
    if (dynamic_cast<const InputError*>(&error)) return input;
    if (dynamic_cast<const FileError*>(&error)) return file;
    if (dynamic_cast<const DeviceError*>(&error)) return device;
    if (dynamic_cast<const Cancelled*>(&error)) return cancelled;
    return dynamic_cast<const std::bad_alloc*>(&error) ? memory : other;
  }
};

}  // namespace lineament::detail
