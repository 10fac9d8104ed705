// A borrowed callable. It lets one compiled function serve every caller, and costs far less to compile than
// std::function.
#pragma once

#include <lineament/core/compiler.hpp>

namespace lineament::detail {

template <class Signature>
class FunctionRef;

/// It does not own the callable: the callable must outlive it.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class Callable>
  FunctionRef(const Callable& callable)  // NOLINT(google-explicit-constructor): converting is its purpose
      : callable_(&callable), call_([](const void* own, Arguments... arguments) -> Result {
          return (*static_cast<const Callable*>(own))(static_cast<Arguments&&>(arguments)...);
        }) {}

  Result operator()(Arguments... arguments) const {
    return call_(callable_, static_cast<Arguments&&>(arguments)...);
  }

 private:
  const void* callable_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace lineament::detail
