// The level of the sound around a point in time.
#pragma once

#include <numeric>

#include "base/dispatch.h"
#include "measures/signal.h"

namespace pv {

// Full scale is taken for one pascal, as phoneticians' programs take it: this is its level over
// 20 micropascals.
constexpr double kFullScaleDb = 93.9794;

template <class T>
class Intensity {
 public:
  Intensity(const KernelSet& set, double sr) : kernels_(kernels_for<T>(set)) {
    require(sr >= 100 && sr <= 1e6, "intensity needs a rate from 100 Hz to 1 MHz, not ", sr, " Hz");
    const std::vector<double> weights = gaussian_window(2 * std::lrint(sr * kSeconds / 2), 20);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (const double weight : weights) roots_.push_back(static_cast<T>(std::sqrt(weight / total)));
  }

  Index reach() const { return length_of(roots_) / 2 + 1; }
  Index scratch_size() const { return kSlack + row_stride(length_of(roots_)); }
  Index bytes() const { return bytes_of(roots_); }

  // In dB, or 0 in silence, for up to a tile's worth of centres.
  const T* measure(const Signal<T>& signal, const Index* centres, Index count, T* scratch) const {
    const Index n = length_of(roots_);
    T *out = scratch, *frame = out + kSlack;
    for (Index lane = 0; lane < count; ++lane) {
      signal.read_centred(kernels_, centres[lane] - n / 2, n, frame);
      kernels_.multiply(frame, roots_.data(), n, frame);
      out[lane] = kernels_.sum_of_squares(frame, n);
    }
    kernels_.scaled_log(out, count, T(kSilentPower), T(kDecibels), T(kFullScaleDb), out);
    kernels_.clamp_below(out, count, 0);
    return out;
  }

 private:
  // Long enough that the cycles of a low voice leave no ripple.
  static constexpr double kSeconds = 0.064;

  const Kernels<T>& kernels_;
  AlignedVector<T> roots_;  // of the window
};

}  // namespace pv
