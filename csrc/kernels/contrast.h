// The means of the smallest and of the largest few values of a band, for spectral contrast.
#pragma once

#include "kernels/sorting.h"

namespace pv::PV_ISA {

// Keeps the n most extreme values seen, the most extreme first.
template <bool Largest, class V>
PV_INLINE void insert_extreme(V* kept, Index n, V value) {
  PV_UNROLL
  for (Index i = 0; i < n; ++i) {
    if constexpr (Largest) order(value, kept[i]);
    else order(kept[i], value);
  }
}

// The same for a sorted run of values at once, in about half the steps: the N most extreme of
// two sorted lists are the pairwise extremes of one and the reverse of the other.
template <bool Largest, class V, int N, int Run>
PV_INLINE void merge_extremes(List<V, N>& kept, const List<V, Run>& run) {
  repeat<(N < Run ? N : Run)>([&](auto i) {
    if constexpr (Largest) kept.at[i] = max(kept.at[i], run.at[Run - 1 - i]);
    else kept.at[N - 1 - i] = min(kept.at[N - 1 - i], run.at[i]);
  });
  kept = sort_bitonic(kept);
}

// Writes at least the n smallest and n largest values, the most extreme first, for n <= N.
template <int N, class T>
PV_FLATTEN void select_extremes(const T* tile, const ContrastBand& band, Vec<T>* smallest,
                                Vec<T>* largest) {
  using V = Vec<T>;
  constexpr int run = N < 2 ? 2 : N;
  const auto read = [=](Index bin) { return load(tile + bin * kLanes<T>); };
  List<V, N> low, high;
  repeat<N>([&](auto i) { low.at[i] = splat(kInfinity<T>), high.at[i] = splat(-kInfinity<T>); });
  Index bin = band.begin;
  for (const Index end = band.end; bin + run <= end; bin += run) {
    const List<V, run> values = sorted<run>(read, bin);
    merge_extremes<false>(low, values);
    merge_extremes<true>(high, values);
  }
  repeat<N>([&](auto i) { smallest[i] = low.at[i], largest[i] = high.at[N - 1 - i]; });
  for (; bin < band.end; ++bin) {
    insert_extreme<false>(smallest, N, read(bin));
    insert_extreme<true>(largest, N, read(bin));
  }
}

// For more than registers can hold: the n smallest of sign * value, in lists of 16. Each sorted run
// passes down the lists, leaving the smaller half of the two in each.
template <class T>
PV_FLATTEN void select_many(const T* tile, const ContrastBand& band, T sign, Vec<T>* kept) {
  using V = Vec<T>;
  const Index n = (band.n_extremes + 15) / 16 * 16;
  const auto read = [&](Index bin) {
    return bin < band.end ? sign * load(tile + bin * kLanes<T>) : splat(kInfinity<T>);
  };
  for (Index i = 0; i < n; ++i) kept[i] = splat(kInfinity<T>);
  for (Index bin = band.begin; bin < band.end; bin += 16) {
    List<V, 16> run = sorted<16>(read, bin), low;
    for (V* list = kept; list < kept + n; list += 16) {
      repeat<16>([&](auto i) { order(low.at[i] = list[i], run.at[15 - i]); });
      low = sort_bitonic(low);
      repeat<16>([&](auto i) { list[i] = low.at[i]; });
      run = sort_bitonic(run);
    }
  }
  for (Index i = 0; i < n; ++i) kept[i] *= sign;
}

// `scratch` holds 2 * (n_extremes + 16) rows.
// With `squared`, the means are of square roots.
template <class T>
void band_extremes(const T* tile, const ContrastBand& band, bool squared, T* peak, T* valley,
                   T* scratch) {
  using V = Vec<T>;
  const Index n = band.n_extremes;
  V *smallest = reinterpret_cast<V*>(scratch), *largest = smallest + n + 16;
  if (n == 1) select_extremes<1>(tile, band, smallest, largest);
  else if (n == 2) select_extremes<2>(tile, band, smallest, largest);
  else if (n <= 4) select_extremes<4>(tile, band, smallest, largest);
  else if (n <= 8) select_extremes<8>(tile, band, smallest, largest);
  else if (n <= 16) select_extremes<16>(tile, band, smallest, largest);
  else select_many(tile, band, T{1}, smallest), select_many(tile, band, T{-1}, largest);
  V low{}, high{};
  for (Index i = 0; i < n; ++i) {
    low += squared ? sqrt(smallest[i]) : smallest[i];
    high += squared ? sqrt(largest[i]) : largest[i];
  }
  store(valley, low / static_cast<T>(n));
  store(peak, high / static_cast<T>(n));
}

}  // namespace pv::PV_ISA
