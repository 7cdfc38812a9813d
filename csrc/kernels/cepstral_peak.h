// Cepstral peak prominence of each frame in a tile (Hillenbrand and Houde 1996).
#pragma once

#include "kernels/elementary.h"

namespace pv::PV_ISA {

// The dB by which the peak of the smoothed power cepstrum stands above its least-squares line.
// `scratch` has a row for each bin.
template <class T>
PV_FLATTEN void cepstral_prominence(const CepstralSearch& search, const T* cepstra, T* out,
                                    T* scratch) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  const Index begin = search.trend_begin, end = search.n_bins - search.smoothing_half;
  const T n = static_cast<T>(end - begin), middle = static_cast<T>(begin + end - 1) / 2;
  V sum{}, moment{};
  for (Index bin = begin; bin < end; ++bin) {
    V power = splat(T(1e-20));
    for (Index i = bin - search.smoothing_half; i <= bin + search.smoothing_half; ++i)
      power += load(cepstra + i * L);
    const V level = log(power) * T(4.342944819);
    store(scratch + bin * L, level);
    sum += level;
    moment += level * (static_cast<T>(bin) - middle);
  }
  V peak = splat(-kInfinity<T>), place{};
  for (Index bin = search.peak_begin; bin < search.peak_end; ++bin) {
    const V level = load(scratch + bin * L);
    place = level > peak ? splat(static_cast<T>(bin)) : place;
    peak = max(peak, level);
  }
  const V slope = moment / (n * (n * n - 1) / 12);
  store(out, peak - (sum / n + slope * (place - middle)));
}

}  // namespace pv::PV_ISA
