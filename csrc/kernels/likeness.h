// How like one tapered stretch of samples is to those a few lags further on.
#pragma once

#include "kernels/shuffle.h"

namespace pv::PV_ISA {

// out[lag] is the weighted correlation coefficient of `stretch` with the n values at others + lag,
// for whole vectors of lags. Inputs need slack.
template <class T>
PV_FLATTEN void likeness(const T* stretch, Index n, const T* others, Index n_lags, T* out,
                         T* scratch) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  T *weights = scratch, *weighted = scratch + n + L;
  V energies{};
  for (Index i = 0; i < n; i += L) {
    const V place = (2 * (lane_numbers<T>() + static_cast<T>(i)) + static_cast<T>(1 - n)) / T(n);
    const V arch = max(1 - place * place, V{}), weight = arch * arch;
    const V x = weight > 0 ? load(stretch + i) : V{};
    store(weights + i, weight);
    store(weighted + i, weight * x);
    energies += weight * x * x;
  }
  const T energy = sum_of_lanes(energies);
  for (Index lag = 0; lag < n_lags; lag += L) {
    V products[4] = {}, squares[4] = {};
    const auto add = [&](Index i, int part) {
      const V y = pinned(load(others + lag + i));
      products[part] += weighted[i] * y;
      squares[part] += weights[i] * y * y;
    };
    Index i = 0;
    for (; i + 4 <= n; i += 4) repeat<4>([&](auto k) { add(i + k, k); });
    for (; i < n; ++i) add(i, 0);
    const V product = (products[0] + products[1]) + (products[2] + products[3]);
    const V square = (squares[0] + squares[1]) + (squares[2] + squares[3]);
    store(out + lag, product / (sqrt(square) * sqrt(splat(energy)) + kSmallestNormal<T>));
  }
}

}  // namespace pv::PV_ISA
