// Non-negative least squares against triangular filters, for a tile of frames: projected gradient
// descent with Nesterov's momentum (Beck and Teboulle 2009).
#pragma once

#include "kernels/signal_api.h"
#include "kernels/simd.h"

namespace pv::PV_ISA {

// Writes the next estimate over the `older` one, and adds what the filters make of it to `mixed`.
template <class T>
PV_INLINE void descend(const OverlapsView<T>& filters, const T* errors, T momentum, const T* newer,
                       T* older, T* mixed) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  for (Index i = 0; i < filters.n_overlaps; ++i) {
    const FilterOverlap<T> overlap = filters.overlaps[i];
    const Index lower = overlap.row * L, upper = lower + L;
    const V lower_pull = load(errors + lower) * overlap.step;
    const V upper_pull = load(errors + upper) * overlap.step;
    V lower_sum = load(mixed + lower), upper_sum = load(mixed + upper);
    for (Index bin = overlap.begin; bin < overlap.end; ++bin) {
      const T lower_weight = filters.weights[2 * bin], upper_weight = filters.weights[2 * bin + 1];
      const V here = load(newer + bin * L);
      const V ahead = here + momentum * (here - load(older + bin * L));
      const V next = max(ahead - lower_weight * lower_pull - upper_weight * upper_pull, V{});
      store(older + bin * L, next);
      lower_sum += lower_weight * next;
      upper_sum += upper_weight * next;
    }
    store(mixed + lower, lower_sum);
    store(mixed + upper, upper_sum);
  }
}

// Returns the tile of bins, which lies in `scratch`: 2 * n_bins + 3 * (n_rows + 2) rows of zeros.
template <class T>
PV_FLATTEN const T* unmix_tile(const OverlapsView<T>& filters, const T* bands, const T* momenta,
                               Index n_steps, T* scratch) {
  constexpr int L = kLanes<T>;
  const Index bins_size = filters.n_bins * L, bands_size = (filters.n_rows + 2) * L;
  T* const estimates[] = {scratch, scratch + bins_size};
  T* const mixed[] = {scratch + 2 * bins_size, scratch + 2 * bins_size + bands_size};
  T* errors = mixed[1] + bands_size;
  for (Index step = 0; step < n_steps; ++step) {
    const Index newer = step % 2, older = 1 - newer;
    for (Index at = L; at < bands_size - L; at += L) {
      const Vec<T> here = load(mixed[newer] + at);
      const Vec<T> ahead = here + momenta[step] * (here - load(mixed[older] + at));
      store(errors + at, ahead - load(bands + at - L));
      store(mixed[older] + at, Vec<T>{});
    }
    descend(filters, errors, momenta[step], estimates[newer], estimates[older], mixed[older]);
  }
  return estimates[n_steps % 2];
}

}  // namespace pv::PV_ISA
