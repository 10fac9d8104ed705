// Descriptors made of others.
#pragma once

#include <string>
#include <tuple>
#include <utility>

#include <lineament/core/concepts.hpp>
#include <lineament/features/pooling.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// Several descriptors of one image, end to end. Each counts by its length, so give them like norms.
template <class... Parts>
class Joined {
 public:
  /// In order.
  explicit Joined(Parts... parts) : parts_(std::move(parts)...) {}

  static std::string tag() { return '(' + detail::tags_of<Parts...>(", ") + ')'; }

  /// The parts' vectors, end to end.
  template <class Scalar>
  requires(Descriptor<Parts, Scalar>&&...)
      [[nodiscard]] Vector<Scalar> describe(const Plane<Scalar>& image) const {
    Vector<Scalar> result;
    std::apply([&](const Parts&... part) { (detail::append<Scalar>(result, part.describe(image)), ...); },
               parts_);
    return result;
  }

  void save(Writer& out) const { out.write(parts_); }
  static Joined load(Reader& in) { return Joined{in.read<Parts>()...}; }

 private:
  std::tuple<Parts...> parts_;
};

/// A descriptor with a filter of its own, for one branch of a `Joined`.
template <class Filter, class Describe>
struct Filtered {
  Filter first;         ///< Runs first.
  Describe descriptor;  ///< Describes the filtered image.

  static std::string tag() { return detail::tags_of<Filter, Describe>(" > "); }

  template <class Scalar>
  requires ImageFilter<Filter, Scalar> && Descriptor<Describe, Scalar>
  [[nodiscard]] Vector<Scalar> describe(const Plane<Scalar>& image) const {
    return descriptor.describe(first.filter(image));
  }

  void save(Writer& out) const { out.write(first, descriptor); }
  static Filtered load(Reader& in) { return {in.read<Filter>(), in.read<Describe>()}; }
};

template <class Filter, class Describe>
Filtered(Filter, Describe) -> Filtered<Filter, Describe>;

}  // namespace lineament
