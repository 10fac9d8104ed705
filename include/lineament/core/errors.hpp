// The exceptions that the library throws, in every build type.
#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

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

/// The caller's stop token ended the work.
struct Cancelled : Error {
  Cancelled() : Error("the work was cancelled") {}
};

namespace detail {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

template <class Exception = InputError, class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
  throw Exception(text(parts...));
}

/// Throws unless `condition` holds. The message is put together only then.
template <class Exception = InputError, class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) fail<Exception>(parts...);
}

/// Runs `read`, and reports whatever it finds wrong as a fault of the file `name`.
template <class Read>
auto blaming(const std::string& name, const Read& read) {
  try {
    return read();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    fail<FileError>(name, ": ", error.what());
  }
}

}  // namespace detail
}  // namespace lineament
