#include "measures/period_matcher.h"

namespace pv {
namespace {

// The places reach a little past half a sample, so that the highest has a neighbour on each side.
constexpr double kPlaceStep = 1.0 / 9, kFirstPlace = -5.5 * kPlaceStep;

// A sinc under Nuttall's window, whose ripple is too small to be taken for noise.
double interpolation_weight(double distance, double half_width) {
  const double x = kPi * distance / half_width;
  const double window =
      0.355768 + 0.487396 * std::cos(x) + 0.144232 * std::cos(2 * x) + 0.012604 * std::cos(3 * x);
  return window * std::sin(kPi * distance) / (kPi * distance);
}

}  // namespace

template <class T>
PeriodMatcher<T>::PeriodMatcher(const Kernels<T>& kernels, Index longest_stretch, Index longest_lag)
    : kernels_(kernels),
      longest_stretch_(longest_stretch),
      longest_read_(longest_stretch + longest_lag + 2 * kMargin + 1) {
  for (int place = 0; place < kPlaces; ++place) {
    const auto weight = [&](Index tap) {
      return interpolation_weight(tap - kMargin - (kFirstPlace + place * kPlaceStep), kMargin + 1);
    };
    double sum = 0;
    for (Index tap = 0; tap <= 2 * kMargin; ++tap) sum += weight(tap);
    for (Index tap = 0; tap <= 2 * kMargin; ++tap)
      interpolator_[tap][place] = static_cast<T>(weight(tap) / sum);
  }
}

template <class T>
Match PeriodMatcher<T>::find(const Signal<T>& signal, Index start, Index n, Index least, Index most,
                             T* scratch) const {
  const Index stride = row_stride(longest_read_);
  T *samples = scratch, *correlations = samples + stride, *kernel_scratch = correlations + stride;
  const Index first_lag = least - kMargin, n_lags = most - least + 2 * kMargin + 1;
  const Index before = std::max<Index>(-first_lag, 0), after = std::max<Index>(most + kMargin, 0);
  signal.read_centred(kernels_, start - before, before + n + after, samples);
  const T* stretch = samples + before;
  kernels_.measures.likeness(stretch, n, stretch + first_lag, n_lags, correlations, kernel_scratch);

  const T* best = std::max_element(correlations + kMargin, correlations + n_lags - kMargin);
  T fine[kPlaces] = {};
  for (Index tap = 0; tap <= 2 * kMargin; ++tap) {
    for (int place = 0; place < kPlaces; ++place)
      fine[place] += interpolator_[tap][place] * (best[tap - kMargin] - *best);
  }
  const T* top = std::max_element(fine + 1, fine + kPlaces - 1);
  const double slope = (top[1] - top[-1]) / 2.0, curvature = 2.0 * top[0] - top[1] - top[-1];
  const double shift = std::abs(slope) < curvature ? slope / curvature : 0;
  const double fraction = kFirstPlace + (top - fine + shift) * kPlaceStep;
  return {first_lag + (best - correlations) + fraction, 1.0 * *best + *top + slope * shift / 2};
}

template class PeriodMatcher<float>;
template class PeriodMatcher<double>;

}  // namespace pv
