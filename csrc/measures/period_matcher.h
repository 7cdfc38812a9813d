// Finding, to a small part of a sample, the lag at which a stretch of sound comes again.
#pragma once

#include "measures/signal.h"

namespace pv {

struct Match {
  double lag, correlation;
};

template <class T>
class PeriodMatcher {
 public:
  // For stretches of up to `longest_stretch` samples, and lags of up to `longest_lag` either way.
  PeriodMatcher(const Kernels<T>& kernels, Index longest_stretch, Index longest_lag);

  Index scratch_size() const {
    return 3 * row_stride(longest_read_) + row_stride(longest_stretch_);
  }
  // How far past the lags and the stretch it reads.
  static constexpr Index kMargin = 8;

  // The best match of the n samples from `start`, at lags from `least` to `most`.
  Match find(const Signal<T>& signal, Index start, Index n, Index least, Index most,
             T* scratch) const;

 private:
  // Correlations are interpolated at this many places within half a sample of the best lag.
  static constexpr int kPlaces = 12;

  const Kernels<T>& kernels_;
  Index longest_stretch_, longest_read_;
  T interpolator_[2 * kMargin + 1][kPlaces];
};

}  // namespace pv
