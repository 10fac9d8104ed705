// Magnitudes of Gabor wavelets around given points: the jets of Wiskott et al. (1997), on a grid.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include <lineament/features/cell_map.hpp>
#include <lineament/kernels/multiply_add.hpp>

namespace lineament {

/// Two wavelengths in 8 directions. A wavelet is a plane wave under a round Gaussian, cut to 16x16 pixels,
/// and gives 0 on a flat image.
class GaborCells {
 public:
  static constexpr int directions = 8;             ///< For each wavelength.
  static constexpr int channels = 2 * directions;  ///< The values in a cell.
  static constexpr Index reach = 8;                ///< Of a wavelet to each side, in pixels.
  /// The pixels at each edge of an image that only serve as neighbours.
  static constexpr Index margin = reach - 1;

  /// Wavelengths are in pixels, and `spread` is the Gaussian's sigma in wavelengths.
  explicit GaborCells(CellGrid grid = {3, 5.5}, std::array<double, 2> wavelengths = {3.6, 6},
                      double spread = 0.5)
      : grid_(grid), across_(channels, 2 * reach), down_(channels, 2 * reach) {
    for (Index channel = 0; channel < channels; ++channel) {
      const double wavelength = detail::at(wavelengths, channel / directions);
      detail::require(wavelength >= 2 && spread * wavelength >= 1 && spread * wavelength <= reach,
                      "expected a wavelength of at least 2 pixels and a sigma from 1 to ", reach, ", got ",
                      wavelength, " and ", spread * wavelength);
      const double angle = std::numbers::pi * (static_cast<double>(channel % directions) + 0.5) / directions;
      const Point wave = 2 * std::numbers::pi / wavelength * Point{std::cos(angle), std::sin(angle)};
      write_taps(wave.x, spread * wavelength, std::abs(wave.x) > wave.y, &across_(channel, 0));
      write_taps(wave.y, spread * wavelength, std::abs(wave.x) < wave.y, &down_(channel, 0));
    }
  }

  /// Of one descriptor.
  [[nodiscard]] Index length() const { return CellMap<channels>::length(grid_); }

  /// A unit column for each point.
  [[nodiscard]] Matrix<float> describe(const Plane<float>& image, const Shape& points) const {
    return CellMap<channels>(responses(image), margin).describe(points, grid_);
  }

  /// Where each value of a descriptor is found in that of the mirror image.
  [[nodiscard]] std::vector<Index> mirror() const {
    return CellMap<channels>::mirror(grid_, [](Index channel) { return channel ^ (directions - 1); });
  }

  /// At the middle of every 2x2 pixels.
  [[nodiscard]] Plane<float> responses(const Plane<float>& image) const {
    Plane<float> result(std::max<Index>(image.rows() / 2 - margin, 0),
                        channels * std::max<Index>(image.cols() / 2 - margin, 0));
    std::vector<Complex> line(detail::to_size(image.cols()));
    kernels::dispatch([in = image.data(), width = image.cols(), rows = result.rows(), length = result.cols(),
                       out = result.data(), columns = line.data(), across = across_.data(),
                       down = down_.data()](auto isa) LINEAMENT_KERNEL {
      constexpr int lanes = decltype(isa)::template lanes<float>;
      for (Index y = 0; y < rows; ++y) {
        for (Index channel = 0; channel < channels; channel += lanes) {
          filter_down<lanes>(in + (2 * y + reach) * width, width, down, channel, columns);
          filter_across<lanes>(columns + reach, length / channels, across, channel, out + y * length);
        }
      }
    });
    kernels::square_roots(result.data(), result.size());
    return result;
  }

 private:
  struct alignas(64) Complex {
    std::array<float, channels> real;
    std::array<float, channels> imaginary;
  };

  /// One side of a wave along an axis: its even and odd parts, for each distance in turn.
  static void write_taps(double frequency, double sigma, bool zero_sum, float* row) {
    const auto distance = [](Index tap) { return static_cast<double>(tap) + 0.5; };
    const auto bell = [&](Index tap) { return std::exp(-0.5 * std::pow(distance(tap) / sigma, 2)); };
    double area = 0;
    double even = 0;
    for (Index tap = 0; tap < reach; ++tap) {
      area += bell(tap);
      even += bell(tap) * std::cos(frequency * distance(tap));
    }
    for (Index tap = 0; tap < reach; ++tap) {
      const double phase = frequency * distance(tap);
      row[2 * tap * channels] =
          static_cast<float>(bell(tap) / area * (std::cos(phase) - (zero_sum ? even / area : 0)));
      row[(2 * tap + 1) * channels] = static_cast<float>(bell(tap) / area * std::sin(phase));
    }
  }

  /// The taps of some channels, to be kept in registers.
  template <int Lanes>
  struct Wave {
    using Values = kernels::Pack<float, Lanes>;
    /// At one distance from the middle.
    struct Tap {
      Values even;  ///< The cosine part.
      Values odd;   ///< The sine part.
    };
    std::array<Tap, reach> taps;

    LINEAMENT_KERNEL explicit Wave(const float* from) {
      LINEAMENT_UNROLL(8)
      for (Index i = 0; i < reach; ++i) {
        kernels::load(detail::at(taps, i).even, from + 2 * i * channels);
        kernels::load(detail::at(taps, i).odd, from + (2 * i + 1) * channels);
      }
    }
  };

  /// Each column, about the top edge of the row that `row` points to.
  template <int Lanes>
  LINEAMENT_KERNEL static void filter_down(const float* row, Index width, const float* taps, Index channel,
                                           Complex* out) {
    using Values = kernels::Pack<float, Lanes>;
    const Wave<Lanes> wave(taps + channel);
    for (Index x = 0; x < width; ++x) {
      Values real = {};
      Values imaginary = {};
      LINEAMENT_UNROLL(8)
      for (Index i = 0; i < reach; ++i) {
        Values below;
        Values above;
        kernels::broadcast(below, row[i * width + x]);
        kernels::broadcast(above, row[x - (i + 1) * width]);
        real += detail::at(wave.taps, i).even * (below + above);
        imaginary += detail::at(wave.taps, i).odd * (below - above);
      }
      kernels::store(real, out[x].real.data() + channel);
      kernels::store(imaginary, out[x].imaginary.data() + channel);
    }
  }

  /// Squared magnitudes, about the left edge of every second column.
  template <int Lanes>
  LINEAMENT_KERNEL static void filter_across(const Complex* column, Index count, const float* taps,
                                             Index channel, float* out) {
    using Values = kernels::Pack<float, Lanes>;
    const Wave<Lanes> wave(taps + channel);
    for (Index x = 0; x < count; ++x, column += 2) {
      Values even_real = {};
      Values even_imaginary = {};
      Values odd_real = {};
      Values odd_imaginary = {};
      LINEAMENT_UNROLL(8)
      for (Index i = 0; i < reach; ++i) {
        const auto add = [&](Values& even, Values& odd, const float* right, const float* left)
                             LINEAMENT_KERNEL {
                               Values after;
                               Values before;
                               kernels::load_once(after, right + channel);
                               kernels::load_once(before, left + channel);
                               even += detail::at(wave.taps, i).even * (after + before);
                               odd += detail::at(wave.taps, i).odd * (after - before);
                             };
        add(even_real, odd_real, column[i].real.data(), column[-1 - i].real.data());
        add(even_imaginary, odd_imaginary, column[i].imaginary.data(), column[-1 - i].imaginary.data());
      }
      const Values real = even_real - odd_imaginary;
      const Values imaginary = even_imaginary + odd_real;
      kernels::store(Values{real * real + imaginary * imaginary}, out + x * channels + channel);
    }
  }

  CellGrid grid_;
  Matrix<float> across_;  // a row for each channel
  Matrix<float> down_;
};

}  // namespace lineament
