// One number for the shape of each spectrum in a tile.
#pragma once

#include "kernels/elementary.h"

namespace pv::PV_ISA {

// The sum of f(value, bin) over the bins.
template <class T, class F>
PV_INLINE Vec<T> sum_bins(const T* tile, Index n_bins, const F& f) {
  Vec<T> sums[4] = {};
  Index bin = 0;
  for (; bin + 4 <= n_bins; bin += 4)
    repeat<4>([&](auto k) { sums[k] += f(load(tile + (bin + k) * kLanes<T>), bin + k); });
  for (; bin < n_bins; ++bin) sums[0] += f(load(tile + bin * kLanes<T>), bin);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// What each frame is divided by to sum to one. Silent frames stay as they are.
template <class T>
PV_INLINE Vec<T> totals_or_one(const T* tile, Index n_bins) {
  const Vec<T> totals = sum_bins(tile, n_bins, [](Vec<T> x, Index) { return x; });
  return totals < kSmallestNormal<T> ? splat(T{1}) : totals;
}

template <class T>
PV_FLATTEN void centroid(const T* tile, const T* hz, Index n_bins, T* out) {
  const Vec<T> moments = sum_bins(tile, n_bins, [=](Vec<T> x, Index bin) { return x * hz[bin]; });
  store(out, moments / totals_or_one(tile, n_bins));
}

template <class T>
PV_FLATTEN void bandwidth(const T* tile, const T* hz, Index n_bins, const T* centroids, T p,
                          bool normalize, T* out) {
  using V = Vec<T>;
  const V centre = load(centroids), totals = normalize ? totals_or_one(tile, n_bins) : splat(T{1});
  if (p == 2) {
    const auto spread = [=](V x, Index bin) {
      return x * ((centre - hz[bin]) * (centre - hz[bin]));
    };
    return store(out, sqrt(sum_bins(tile, n_bins, spread) / totals));
  }
  // Distances relative to the largest cannot overflow at a high power.
  const V unit = max(max(abs(centre - hz[0]), abs(centre - hz[n_bins - 1])), splat(T{1}));
  const auto spread = [=](V x, Index bin) { return x * pow(abs(centre - hz[bin]) / unit, p); };
  store(out, unit * pow(sum_bins(tile, n_bins, spread) / totals, 1 / p));
}

// The first bin at which the running sum reaches `share` of the total. The sums run in plain
// order, as NumPy's do, so that they round the same way.
template <class T>
void rolloff_bin(const T* tile, Index n_bins, T share, T* out) {
  Vec<T> total{}, running{}, below{};
  for (Index bin = 0; bin < n_bins; ++bin) total += load(tile + bin * kLanes<T>);
  const Vec<T> goal = total * share;
  for (Index bin = 0; bin < n_bins - 1; ++bin) {
    running += load(tile + bin * kLanes<T>);
    below += running < goal ? splat(T{1}) : Vec<T>{};
  }
  store(out, below);
}

// The geometric over the arithmetic mean.
template <class T>
PV_FLATTEN void flatness(const T* tile, Index n_bins, T amin, T* out) {
  using V = Vec<T>;
  const V least = splat(amin), count = splat(static_cast<T>(n_bins));
  const V mean = sum_bins(tile, n_bins, [=](V x, Index) { return max(x, least); }) / count;
  const V mean_log = sum_bins(tile, n_bins, [=](V x, Index) { return log(max(x, least)); }) / count;
  store(out, exp(mean_log - log(mean)));
}

// Shannon's entropy of the shares of the bins, over its largest possible value.
template <class T>
PV_FLATTEN void entropy(const T* tile, Index n_bins, T* out) {
  using V = Vec<T>;
  const V scale = 1 / totals_or_one(tile, n_bins);
  const V nats = sum_bins(tile, n_bins, [=](V x, Index) {
    const V share = x * scale;
    return -share * log(max(share, splat(kSmallestNormal<T>)));
  });
  store(out, max(nats, V{}) / log(splat(static_cast<T>(n_bins))));
}

// The first of the largest bins from `begin` on.
template <class T>
void largest_bin(const T* tile, Index begin, Index n_bins, T* out) {
  Vec<T> largest{}, place{};
  for (Index bin = begin; bin < n_bins; ++bin) {
    const Vec<T> x = load(tile + bin * kLanes<T>);
    place = x > largest ? splat(static_cast<T>(bin)) : place;
    largest = max(largest, x);
  }
  store(out, place);
}

}  // namespace pv::PV_ISA
