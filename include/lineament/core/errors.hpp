// The exceptions that the library throws, in every build type.
#pragma once

#include <initializer_list>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

#include <lineament/core/compiler.hpp>

namespace lineament {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An argument, an option or the data is not what the call needs.
struct InputError : Error {
  using Error::Error;
};

/// A file or stream cannot be read or written, or does not hold what it should.
struct FileError : Error {
  using Error::Error;
};

/// An accelerator is missing, is not ours, or has failed.
struct DeviceError : Error {
  using Error::Error;
};

/// The caller's stop token ended the work.
struct Cancelled : Error {
  Cancelled() : Error("the work was cancelled") {}
};

namespace detail {

/// A reference to anything printable, so that one function puts every message together.
class Printable {
 public:
  explicit Printable(const char* words)
      : value_(words),
        print_([](std::ostream& out, const void* value) { out << static_cast<const char*>(value); }) {}

  template <class T>
  explicit Printable(const T& thing)
      : value_(&thing),
        print_([](std::ostream& out, const void* value) { out << *static_cast<const T*>(value); }) {}

  LINEAMENT_NOINLINE static std::string join(std::initializer_list<Printable> parts) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    for (const Printable& part : parts) part.print_(out, part.value_);
    return out.str();
  }

 private:
  const void* value_;
  void (*print_)(std::ostream&, const void*);
};

template <class... Parts>
std::string text(const Parts&... parts) {
  return Printable::join({Printable(parts)...});
}

template <class Exception>
[[noreturn]] LINEAMENT_COLD void raise(std::initializer_list<Printable> parts) {
  throw Exception(Printable::join(parts));
}

template <class Exception = InputError, class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  raise<Exception>({Printable(parts)...});
}

/// Throws unless `condition` holds. The message is put together only then.
template <class Exception = InputError, class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) raise<Exception>({Printable(parts)...});
}

/// Runs `read`, and reports whatever it finds wrong as a fault of the file `name`.
template <class Exception = FileError, class Read>
auto blaming(const std::string& name, const Read& read) {
  try {
    return read();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    fail<Exception>(name, ": ", error.what());
  }
}

}  // namespace detail
}  // namespace lineament
