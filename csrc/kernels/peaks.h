// Spectral peaks, refined by a parabola through three bins, and their offsets from equal tuning.
#pragma once

#include "kernels/elementary.h"

namespace pv::PV_ISA {

// How far the vertex of a parabola through three points lies from the middle one, or 0 if that
// would be a whole step or more.
template <class V>
PV_INLINE V parabola_shift(V below, V here, V above) {
  const V curvature = above + below - 2 * here, slope = (above - below) / 2;
  return abs(slope) < abs(curvature) ? -slope / curvature : V{};
}

template <class T>
Vec<T> peak_thresholds(const T* tile, const PeakSearch& search, bool squared) {
  constexpr int L = kLanes<T>;
  const T threshold =
      static_cast<T>(squared ? search.threshold * search.threshold : search.threshold);
  if (!search.relative) return splat(threshold);
  Vec<T> even{}, odd{};
  for (Index bin = 0; bin < search.n_bins; bin += 2) {
    even = max(even, abs(load(tile + bin * L)));
    odd = max(odd, abs(load(tile + (bin + 1) * L)));
  }
  return max(even, odd) * threshold;
}

// Lists the places in the tile that hold a local maximum above the threshold.
template <class T>
Index locate_peaks(const T* tile, Index n_frames, const PeakSearch& search, bool squared,
                   std::int32_t* positions) {
  constexpr int L = kLanes<T>;
  const Vec<T> thresholds = lane_numbers<T>() < static_cast<T>(n_frames)
                                ? peak_thresholds(tile, search, squared)
                                : splat(kInfinity<T>);
  Vec<T> below = abs(load(tile + (search.begin - 1) * L)),
         here = abs(load(tile + search.begin * L));
  Index n = 0;
  for (Index first = search.begin, end = search.end; first < end; first += 64 / L) {
    std::uint64_t found = 0;
    for (Index i = 0, n_rows = least(64 / L, end - first); i < n_rows; ++i) {
      const Vec<T> above = abs(load(tile + (first + i + 1) * L));
      const std::uint64_t mask =
          greater_mask(here, max(below, thresholds)) & ~greater_mask(above, here);
      found |= mask << (i * L);
      below = here;
      here = above;
    }
    for (; found; found &= found - 1)
      positions[n++] = static_cast<std::int32_t>(first * L + __builtin_ctzll(found));
  }
  return n;
}

// Returns the number of peaks. The outputs and each half of `scratch` hold one value for every
// second place searched, and slack.
template <class T>
PV_FLATTEN Index find_peaks(T* tile, Index n_frames, const PeakSearch& search, bool squared,
                            std::int32_t* positions, T* heights, T* frequencies, T* scratch) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  // Mirroring makes a peak in the last bin symmetric, so that it stays where it is.
  store(tile + search.n_bins * L, load(tile + (search.n_bins - 2) * L));
  const Index n = locate_peaks(tile, n_frames, search, squared, positions);

  T *belows = scratch, *aboves = frequencies, *bins = scratch + n + L;
  for (Index i = 0; i < n; ++i) {
    const std::uint32_t position = positions[i];
    belows[i] = tile[position - L];
    heights[i] = tile[position];
    aboves[i] = tile[position + L];
    bins[i] = static_cast<T>(position / L);
  }
  const auto magnitude = [=](const T* from) {
    return squared ? sqrt(load(from)) : abs(load(from));
  };
  T* shifts = belows;
  for (Index i = 0; i < n; i += L) {
    const V below = magnitude(belows + i), here = magnitude(heights + i),
            above = magnitude(aboves + i);
    const V shift = parabola_shift(below, here, above);
    store(heights + i, here + pinned(T(0.25) * (above - below) * shift));
    store(shifts + i, shift);
  }
  const double hz_per_bin = search.hz_per_bin;
  for (Index i = 0; i < n; i += kLanes<double>)
    store(frequencies + i, (load_as<double>(bins + i) + load_as<double>(shifts + i)) * hz_per_bin);
  return n;
}

// The histogram bin of each frequency's distance from the nearest step of the scale, for n_bins
// bins over [-0.5, 0.5). Each step is rounded to T, as librosa's are, since moving a single peak
// across an edge can change which bin wins. The arrays need slack.
template <class T>
PV_FLATTEN void tuning_bins(const T* frequencies, Index n, double bins_per_octave, Index n_bins,
                            std::int32_t* bins) {
  using V = Vec<double>;
  const auto round_to_t = [](V x) {
    T narrow[kLanes<double>];
    store(narrow, x);
    return load_as<double>(narrow);
  };
  constexpr double a0_hz = 27.5;
  for (Index i = 0; i < n; i += kLanes<double>) {
    const V ratio = round_to_t(load_as<double>(frequencies + i) / a0_hz);
    const V octaves = round_to_t(log(ratio) * (1 / kLn2));
    const V steps = round_to_t(octaves * bins_per_octave) + 0.5;
    const V bin = (steps - floor(steps)) * static_cast<double>(n_bins);
    store(bins + i, min(max(bin, V{}), splat(n_bins - 0.5)));
  }
}

}  // namespace pv::PV_ISA
