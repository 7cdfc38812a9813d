// Running medians, one independent series per lane.
#pragma once

#include "kernels/shuffle.h"
#include "kernels/sorting.h"

namespace pv::PV_ISA {

// The middle N of 3N values, given as sorted lists of 2N and of N.
template <class V, int N>
PV_INLINE List<V, N> middle_third(const List<V, 2 * N>& longer, const List<V, N>& shorter) {
  List<V, N> middle;
  repeat<N>([&](auto i) {
    middle.at[i] = min(max(longer.at[i], shorter.at[N - 1 - i]), longer.at[N + i]);
  });
  return sort_bitonic(middle);
}

// N neighbouring windows of 31 share all but N - 1 of their values, so only the middle N of the
// shared ones can be a median. Each half of the windows shares N / 2 more, and so on down to one.
// That takes 28 steps per output, against 124 for updating a sorted window.
template <int N, class V, class Read>
PV_INLINE void narrow_medians(const List<V, N>& candidates, const Read& read, int first, V* out) {
  if constexpr (N == 1) {
    out[first] = candidates.at[0];
  } else {
    constexpr int half = N / 2;
    const auto left = sorted<half>(read, first + half - 1);
    narrow_medians(middle_third(candidates, left), read, first, out);
    const auto right = sorted<half>(read, first + 31);
    narrow_medians(middle_third(candidates, right), read, first + half, out);
  }
}

// Any other width: a sorted window that loses one value and gains one, without branches.
// With `warm`, the window still holds the inputs of the run before.
template <class V, class Read>
PV_INLINE void sliding_medians(const Read& read, Index width, bool warm, V* window, V* out) {
  const V infinity = splat(kInfinity<Scalar<V>>);
  if (!warm)
    for (Index i = 0; i <= width; ++i) window[i] = infinity;
  for (Index next = warm ? width - 1 : 0; next < kMedianRun + width - 1; ++next) {
    const V leaving = warm || next >= width ? read(next - width) : infinity, entering = read(next);
    V below = -infinity;
    for (Index i = 0, n = least(next + 1, width); i < n; ++i) {
      const V remaining = window[i] < leaving ? window[i] : window[i + 1];
      window[i] = max(below, min(remaining, entering));
      below = remaining;
    }
    if (next >= width - 1) out[next - width + 1] = window[width / 2];
  }
}

// Calls body(medians), where medians(read, warm, out) sets out[i], for one run, to the median of
// read(i) ... read(i + width - 1). `scratch` holds width + 1 vectors.
template <class T, class Body>
PV_INLINE void with_medians(Index width, T* scratch, const Body& body) {
  static_assert(kMedianRun == 16);
  if (width == 31) {
    body([](const auto& read, bool, Vec<T>* out) {
      narrow_medians(sorted<kMedianRun>(read, kMedianRun - 1), read, 0, out);
    });
  } else {
    body([=](const auto& read, bool warm, Vec<T>* out) {
      sliding_medians(read, width, warm, reinterpret_cast<Vec<T>*>(scratch), out);
    });
  }
}

// kMedianRun output rows from kMedianRun + width - 1 rows. All rows need slack.
template <class T>
PV_FLATTEN void median_across_rows(const T* const* rows, Index n_bins, Index width, T* out,
                                   Index stride, T* scratch) {
  with_medians(width, scratch, [=](const auto& medians) {
    for (Index bin = 0; bin < n_bins; bin += kLanes<T>) {
      Vec<T> run[kMedianRun];
      medians([=](Index i) { return load(rows[i] + bin); }, false, run);
      repeat<kMedianRun>([&](auto i) { store(out + i * stride + bin, run[i]); });
    }
  });
}

// One row for each frame of a tile of n_bins + width - 1 rows. The tile and the rows need slack.
template <class T>
PV_FLATTEN void median_down_tile(const T* tile, Index n_bins, Index width, T* rows, Index stride,
                                 T* scratch) {
  constexpr int L = kLanes<T>;
  with_medians(width, scratch, [=](const auto& medians) {
    for (Index bin = 0; bin < n_bins; bin += kMedianRun) {
      Vec<T> run[kMedianRun];
      medians([=](Index i) { return load(tile + (bin + i) * L); }, bin > 0, run);
      repeat<kMedianRun / L>([&](auto part) {
        Vec<T> square[L];
        repeat<L>([&](auto i) { square[i] = run[part * L + i]; });
        transpose(square);
        repeat<L>([&](auto i) { store(rows + i * stride + bin + part * L, square[i]); });
      });
    }
  });
}

}  // namespace pv::PV_ISA
