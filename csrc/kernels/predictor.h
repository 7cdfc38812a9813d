// Linear prediction of each frame in a tile.
#pragma once

#include "kernels/shuffle.h"

namespace pv::PV_ISA {

constexpr int kHighestOrder = 2 * kMostResonances;

// Levinson's recursion. The polynomial is z^order + a[1] z^(order - 1) + ... + a[order].
// White noise with a share `noise` of the energy limits how deep a valley it follows.
template <class T>
PV_INLINE void solve_predictor(const Vec<T>* autocorrelation, int order, T noise, Vec<T>* a) {
  using V = Vec<T>;
  const V energy = autocorrelation[0] + kSmallestNormal<T>;
  V r[kHighestOrder + 1];
  for (int lag = 1; lag <= order; ++lag) r[lag] = autocorrelation[lag] / energy;
  V error = splat(1 + noise);
  for (int m = 1; m <= order; ++m) {
    V sum = r[m];
    for (int i = 1; i < m; ++i) sum += a[i] * r[m - i];
    const V reflection = min(max(-sum / error, splat(T(-0.99999))), splat(T(0.99999)));
    for (int i = 1; 2 * i <= m; ++i) {
      const V low = a[i], high = a[m - i];
      a[i] = low + reflection * high;
      a[m - i] = high + reflection * low;
    }
    a[m] = reflection;
    error *= 1 - reflection * reflection;
  }
}

}  // namespace pv::PV_ISA
