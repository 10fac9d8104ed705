// What the systems' versions of `Process` share.
#pragma once

#include <lineament/core/errors.hpp>

namespace lineament::detail {

/// The program is not on the PATH.
struct MissingProgram : FileError {
  using FileError::FileError;
};

enum class Stream { output, log };

struct ReadyStreams {
  bool output;
  bool log;
};

}  // namespace lineament::detail
