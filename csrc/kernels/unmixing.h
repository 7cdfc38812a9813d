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
  const T* weights = filters.weights;
  for (Index i = 0; i < filters.n_overlaps; ++i) {
    const FilterOverlap<T> overlap = filters.overlaps[i];
    const Index lower = overlap.row * L, upper = lower + L;
    const V lower_pull = load(errors + lower) * overlap.step;
    const V upper_pull = load(errors + upper) * overlap.step;
    V lower_sum{}, upper_sum{};  // from zero, so that no overlap waits for the one before
    for (Index bin = overlap.begin; bin < overlap.end; ++bin) {
      const T lower_weight = weights[2 * bin], upper_weight = weights[2 * bin + 1];
      const V here = load(newer + bin * L);
      const V ahead = here + momentum * (here - load(older + bin * L));
      const V next = max(ahead - lower_weight * lower_pull - upper_weight * upper_pull, V{});
      store(older + bin * L, next);
      lower_sum += lower_weight * next;
      upper_sum += upper_weight * next;
    }
    store(mixed + lower, load(mixed + lower) + lower_sum);
    store(mixed + upper, load(mixed + upper) + upper_sum);
  }
}

// Takes an even number of steps, so that the newest estimate is the first again. Returns the lanes
// whose bands it still misses by more than `tolerance` of their norm.
template <class T>
PV_FLATTEN std::uint32_t unmix_tile(const OverlapsView<T>& filters, const T* bands,
                                    const T* momenta, Index n_steps, T tolerance,
                                    const Unmixing<T>& state) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  const Index bands_size = (filters.n_rows + 2) * L;
  const auto [estimates, mixed, errors] = state;
  for (Index step = 0; step < n_steps; ++step) {
    const Index newer = step % 2, older = 1 - newer;
    for (Index at = L; at < bands_size - L; at += L) {
      const V here = load(mixed[newer] + at);
      const V ahead = here + momenta[step] * (here - load(mixed[older] + at));
      store(errors + at, ahead - load(bands + at - L));
      store(mixed[older] + at, V{});
    }
    descend(filters, errors, momenta[step], estimates[newer], estimates[older], mixed[older]);
  }
  V largest = splat(kSmallestNormal<T>), misfit{}, energy{};
  for (Index at = 0; at < filters.n_rows * L; at += L)
    largest = max(largest, abs(load(bands + at)));
  const V scale = 1 / largest;  // keeps the squares in range
  for (Index at = 0; at < filters.n_rows * L; at += L) {
    const V band = load(bands + at) * scale, miss = load(mixed[0] + at + L) * scale - band;
    misfit += miss * miss;
    energy += band * band;
  }
  return greater_mask(misfit, energy * (tolerance * tolerance));
}

}  // namespace pv::PV_ISA
