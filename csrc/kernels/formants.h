// The formants of each frame in a tile, from the poles of a linear predictor (Makhoul 1975).
#pragma once

#include "kernels/elementary.h"
#include "kernels/predictor.h"

namespace pv::PV_ISA {

constexpr double kHalfTurn = 3.141592653589793238463;

template <class V>
PV_INLINE Complex<V> quotient(Complex<V> a, Complex<V> b) {
  const V scale = 1 / (b.re * b.re + b.im * b.im + Scalar<V>(1e-30));
  return {(a.re * b.re + a.im * b.im) * scale, (a.im * b.re - a.re * b.im) * scale};
}

// All roots at once (Aberth 1973). A lane stops when its own roots have settled, so that its bits
// do not depend on the others.
template <class V>
PV_INLINE void find_roots(const V* a, int order, Complex<V>* z) {
  using T = Scalar<V>;
  // Around the circle, and not in conjugate pairs, which could never part into two real roots.
  constexpr T kTurns[][2] = {{0.5, 0.8660254}, {0.70710678, 0.70710678}, {0.80901699, 0.58778525}};
  const T* turn = kTurns[order / 2 - 3];
  z[0] = {splat(T(0.89)), splat(T(0.22))};
  for (int i = 1; i < order; ++i) {
    z[i] = {z[i - 1].re * turn[0] - z[i - 1].im * turn[1],
            z[i - 1].re * turn[1] + z[i - 1].im * turn[0]};
  }
  const V settled = splat(T(1e-6));
  V largest_step = splat(T{1});
  for (int round = 0; round < 30 && greater_mask(largest_step, settled); ++round) {
    const auto moving = largest_step > settled;
    Complex<V> pulls[kHighestOrder];
    for (int i = 0; i < order; ++i) {
      Complex<V> pull{V{}, V{}};
      for (int j = 0; j < i; ++j) {
        const V re = z[i].re - z[j].re, im = z[j].im - z[i].im;
        const V scale = 1 / (re * re + im * im + T(1e-20));
        pull = {pull.re + re * scale, pull.im + im * scale};
        pulls[j] = {pulls[j].re - re * scale, pulls[j].im - im * scale};
      }
      pulls[i] = pull;
    }
    largest_step = V{};
    for (int i = 0; i < order; ++i) {
      // Two divisions by the real quadratic that has this root give the value and the slope.
      const V twice_re = 2 * z[i].re, square = z[i].re * z[i].re + z[i].im * z[i].im;
      V b1 = splat(T{1}), b2{}, c1{}, c2{};
      for (int k = 1; k < order; ++k) {
        const V b = (a[k] - square * b2) + twice_re * b1, c = (b2 - square * c2) + twice_re * c1;
        b2 = b1, b1 = b, c2 = c1, c1 = c;
      }
      const Complex<V> value{a[order] - square * b2 + z[i].re * b1, z[i].im * b1};
      const Complex<V> rest{b2 - square * c2 + z[i].re * c1, z[i].im * c1};
      const Complex<V> slope{b1 - 2 * z[i].im * rest.im, 2 * z[i].im * rest.re};
      const Complex<V> step =
          quotient(value, {slope.re - (value.re * pulls[i].re - value.im * pulls[i].im),
                           slope.im - (value.re * pulls[i].im + value.im * pulls[i].re)});
      const auto bounded = [](V x) { return min(max(x, splat(T(-1.5))), splat(T(1.5))); };
      z[i] = {moving ? bounded(z[i].re - step.re) : z[i].re,
              moving ? bounded(z[i].im - step.im) : z[i].im};
      largest_step = max(largest_step, moving ? step.re * step.re + step.im * step.im : V{});
    }
  }
}

// The angle of a point above the real axis, within 1e-5.
template <class V>
PV_INLINE V upper_angle(Complex<V> z) {
  using T = Scalar<V>;
  const V across = abs(z.re), up = abs(z.im);
  // Measured from the diagonal, the tangent lies between -1 and 1, and halving the angle twice
  // leaves so little that three terms of the series do.
  V tangent = (up - across) / (up + across + kSmallestNormal<T>);
  repeat<2>([&](auto) { tangent /= 1 + sqrt(1 + tangent * tangent); });
  const V square = tangent * tangent;
  const V angle = T(kHalfTurn / 4) + 4 * tangent * (1 - square * (T(1.0 / 3) - square * T(0.2)));
  return z.re < 0 ? T(kHalfTurn) - angle : angle;
}

// In ascending order. Where there are too few, the last have no bandwidth.
template <class V>
PV_INLINE void sort_resonances(const FormantModel& model, const Complex<V>* roots, V* log_hz,
                               V* bandwidths) {
  using T = Scalar<V>;
  constexpr T kLowestFormant = 150, kEdge = 50;
  const T hz_per_radian = static_cast<T>(model.band / kHalfTurn);
  const V none = splat(T(1e6));
  V sorted[kMostResonances];
  for (int k = 0; k < kMostResonances; ++k) sorted[k] = none, bandwidths[k] = V{};
  for (int i = 0; i < 2 * model.resonances; ++i) {
    const Complex<V> z = roots[i];
    V hz = upper_angle(z) * hz_per_radian;
    hz = (z.im > 0) & (hz > kLowestFormant) & (hz < static_cast<T>(model.band) - kEdge) ? hz : none;
    V width = max(-log(z.re * z.re + z.im * z.im + T(1e-20)) * hz_per_radian, splat(T{1}));
    repeat<kMostResonances>([&](auto k) {
      const auto lower = hz < sorted[k];
      const V other_hz = lower ? sorted[k] : hz, other_width = lower ? bandwidths[k] : width;
      sorted[k] = lower ? hz : sorted[k];
      bandwidths[k] = lower ? width : bandwidths[k];
      hz = other_hz;
      width = other_width;
    });
  }
  for (int k = 0; k < kMostResonances; ++k) log_hz[k] = log(sorted[k]);
}

// Chooses the four resonances that are narrowest and lie most like the model's vocal tract.
template <class T>
PV_FLATTEN void fit_formants(const FormantModel& model, const T* autocorrelation, T* out) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  // Costs by formant: of the logarithm of its bandwidth, of its squared distance from its usual
  // place, and of its absence from a model that has room for it.
  constexpr T kWidthCosts[] = {0.8, 0.65, 0.5, 0.12}, kPlaceCosts[] = {0, 0, 5, 19};
  constexpr T kAbsenceCosts[] = {8, 8, 6, 0.5};
  // Logarithms of bandwidths plus 60 Hz: a usual one, and one too wide to be missed if skipped.
  constexpr T kUsualWidth = 5.7, kNegligibleWidth = 6.8;

  V a[kHighestOrder + 1], log_hz[kMostResonances], bandwidths[kMostResonances];
  Complex<V> roots[kHighestOrder];
  V lags[kHighestOrder + 1] = {};
  for (int lag = 0; lag <= 2 * model.resonances; ++lag) lags[lag] = load(autocorrelation + lag * L);
  solve_predictor(lags, 2 * model.resonances, T(2e-6), a);
  find_roots(a, 2 * model.resonances, roots);
  sort_resonances(model, roots, log_hz, bandwidths);
  V log_widths[kMostResonances];
  for (int i = 0; i < kMostResonances; ++i) log_widths[i] = log(bandwidths[i] + 60);

  V least_misfit = splat(kInfinity<T>), best_skipped{};
  for (int skipped = kFormants; skipped >= 0; --skipped) {
    V misfit = skipped < kFormants ? max(kNegligibleWidth - log_widths[skipped], V{}) : V{};
    for (int k = 0; k < kFormants; ++k) {
      const int i = k + (k >= skipped);
      const V distance = log_hz[i] - static_cast<T>(model.usual_log_hz[k]);
      const V present =
          kWidthCosts[k] * (log_widths[i] - kUsualWidth) + kPlaceCosts[k] * distance * distance;
      misfit += bandwidths[i] > 0 ? present : splat(k < model.resonances ? kAbsenceCosts[k] : 0);
    }
    best_skipped = misfit < least_misfit ? splat(static_cast<T>(skipped)) : best_skipped;
    least_misfit = min(least_misfit, misfit);
  }
  for (int k = 0; k < kFormants; ++k) {
    const auto shifted = best_skipped <= static_cast<T>(k);
    const V width = shifted ? bandwidths[k + 1] : bandwidths[k];
    const V place = shifted ? log_hz[k + 1] : log_hz[k];
    store(out + (kLogHzRow + k) * L, width > 0 ? place : splat(T(model.usual_log_hz[k])));
    store(out + (kBandwidthsRow + k) * L, width);
  }
  store(out + kMisfitRow * L, least_misfit);
}

}  // namespace pv::PV_ISA
