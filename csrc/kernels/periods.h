// The periods of the frames in a tile, by YIN (de Cheveigné and Kawahara 2002).
#pragma once

#include "kernels/peaks.h"
#include "kernels/signal_api.h"

namespace pv::PV_ISA {

// Turns the autocorrelation into the cumulative mean normalised difference (their equation 8), in
// place. `heads` holds each frame's first samples. As in librosa, the samples that a lag pushes
// past the frame count as differences. The rows just outside the range are overwritten.
template <class T>
void normalize_differences(T* lags, const T* heads, const LagRange& range) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  const Index first = range.shortest, last = range.longest;
  const V energy = load(lags);
  V unpaired{}, total{};
  for (Index lag = 1; lag <= last; ++lag) {
    const V head = load(heads + (lag - 1) * L);
    unpaired += head * head;
    V difference = 2 * (energy - load(lags + lag * L));
    if (lag > 1) difference -= unpaired;  // librosa leaves the first sample in at lag 1
    total += difference;
    store(lags + lag * L, difference / (total / static_cast<T>(lag) + kSmallestNormal<T>));
  }
  // Mirrored, an end is a trough if it is below its one neighbour, and is not moved.
  store(lags + (first - 1) * L, load(lags + (first + 1) * L));
  store(lags + (last + 1) * L, load(lags + (last - 1) * L));
}

// The difference at one lag of each frame, and on either side of it.
template <class T>
struct LagPoint {
  Vec<T> lag, below, value, above;

  static PV_INLINE LagPoint at(const T* differences, Index lag) {
    const T* row = differences + lag * kLanes<T>;
    return {splat(static_cast<T>(lag)), load(row - kLanes<T>), load(row), load(row + kLanes<T>)};
  }
  PV_INLINE auto is_trough() const { return (value < below) & (value <= above); }
  PV_INLINE Vec<T> period() const { return lag + parabola_shift(below, value, above); }

  template <class Mask>
  PV_INLINE void replace(Mask where, const LagPoint& other) {
    lag = where ? other.lag : lag;
    below = where ? other.below : below;
    value = where ? other.value : value;
    above = where ? other.above : above;
  }
};

// The first trough under the threshold, or else the lowest point.
template <class T>
PV_FLATTEN void first_periods(const T* differences, const LagRange& range, T threshold,
                              T* periods) {
  auto best = LagPoint<T>::at(differences, range.shortest);
  for (Index lag = range.shortest + 1; lag <= range.longest; ++lag) {
    const auto here = LagPoint<T>::at(differences, lag);
    best.replace(here.value < best.value, here);
  }
  for (Index lag = range.longest; lag >= range.shortest; --lag) {
    const auto here = LagPoint<T>::at(differences, lag);
    best.replace(here.is_trough() & (here.value < threshold), here);
  }
  store(periods, best.period());
}

// Lists the troughs of each frame that are under `ceiling`, or else its lowest, in order of period.
// The lists are `stride` apart.
template <class T>
PV_FLATTEN void list_dips(const T* differences, const LagRange& range, T ceiling, Dip<T>* dips,
                          Index stride, Index* counts) {
  using V = Vec<T>;
  const V infinity = splat(kInfinity<T>);
  V lowest = infinity;
  for (Index lag = range.shortest; lag <= range.longest; ++lag) {
    const auto here = LagPoint<T>::at(differences, lag);
    lowest = min(lowest, here.is_trough() ? here.value : infinity);
  }
  for (int lane = 0; lane < kLanes<T>; ++lane) counts[lane] = 0;
  for (Index lag = range.shortest; lag <= range.longest; ++lag) {
    const auto here = LagPoint<T>::at(differences, lag);
    const auto wanted = here.is_trough() & ((here.value < ceiling) | (here.value == lowest));
    std::uint32_t lanes = greater_mask(wanted ? infinity : V{}, V{});
    if (!lanes) continue;
    const V periods = here.period();
    for (; lanes; lanes &= lanes - 1) {
      const int lane = __builtin_ctz(lanes);
      dips[lane * stride + counts[lane]++] = {periods[lane], here.value[lane]};
    }
  }
}

}  // namespace pv::PV_ISA
