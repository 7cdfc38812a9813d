// The period of each frame in a tile, by YIN (de Cheveigné and Kawahara 2002).
#pragma once

#include "kernels/peaks.h"

namespace pv::PV_ISA {

// Turns the autocorrelation into the cumulative mean normalised difference (their equation 8), in
// place. `heads` holds each frame's first samples. `tails` holds its last ones, or is null for
// librosa's form, which counts the samples that a lag pushes past the frame as differences.
template <class T>
void normalized_difference(T* lags, const T* heads, const T* tails, const PeriodSearch& search) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  const V energy = load(lags);
  V unpaired{}, total{};
  for (Index lag = 1; lag <= search.longest; ++lag) {
    const V head = load(heads + (lag - 1) * L);
    unpaired += head * head;
    V difference = 2 * (energy - load(lags + lag * L));
    if (tails) {
      const V tail = load(tails + (search.longest - lag) * L);
      unpaired += tail * tail;
      difference = max(difference - unpaired, V{}) / static_cast<T>(search.frame_length - lag);
    } else if (lag > 1) {  // librosa leaves the first sample in at lag 1
      difference -= unpaired;
    }
    total += difference;
    store(lags + lag * L, difference / (total / static_cast<T>(lag) + kSmallestNormal<T>));
  }
}

template <class V>
struct Trough {
  V lag, below, value, above;

  template <class Mask>
  PV_INLINE void replace(Mask where, const Trough& other) {
    lag = where ? other.lag : lag;
    below = where ? other.below : below;
    value = where ? other.value : value;
    above = where ? other.above : above;
  }
};

// Writes two rows: the period in samples, and the difference there, or infinity if the period is
// at an end of the range. The period is the first trough under the threshold, or else the lowest
// point. The rows just outside the range are overwritten.
template <class T>
PV_FLATTEN void find_periods(T* lags, const T* heads, const T* tails, const PeriodSearch& search,
                             T* out) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  normalized_difference(lags, heads, tails, search);
  const Index first = search.shortest, last = search.longest;
  // Mirrored, an end is a trough if it is below its one neighbour, and is not moved.
  store(lags + (first - 1) * L, load(lags + (first + 1) * L));
  store(lags + (last + 1) * L, load(lags + (last - 1) * L));
  const auto at = [=](Index lag) {
    const T* row = lags + lag * L;
    return Trough<V>{splat(static_cast<T>(lag)), load(row - L), load(row), load(row + L)};
  };

  Trough<V> best = at(first);
  for (Index lag = first + 1; lag <= last; ++lag) best.replace(at(lag).value < best.value, at(lag));
  V threshold = splat(static_cast<T>(search.threshold));
  if (search.leeway > 0) threshold = max(threshold, best.value + static_cast<T>(search.leeway));
  for (Index lag = last; lag >= first; --lag) {
    const Trough<V> here = at(lag);
    best.replace((here.value < min(threshold, here.below)) & (here.value <= here.above), here);
  }
  store(out, best.lag + parabola_shift(best.below, best.value, best.above));
  const auto inside = (best.lag > static_cast<T>(first)) & (best.lag < static_cast<T>(last));
  store(out + L, inside ? best.value : splat(kInfinity<T>));
}

}  // namespace pv::PV_ISA
