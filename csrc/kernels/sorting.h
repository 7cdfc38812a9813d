// Sorting networks, one independent list per lane (Batcher 1968).
#pragma once

#include "kernels/simd.h"

namespace pv::PV_ISA {

template <class V, int N>
struct List {
  V at[N];
};

template <class V>
PV_INLINE void order(V& low, V& high) {
  const V smaller = min(low, high);
  high = max(low, high);
  low = smaller;
}

// Sorts a list that rises and then falls, or a rotation of one. N is a power of two.
template <class V, int N>
PV_INLINE List<V, N> sort_bitonic(List<V, N> list) {
  PV_UNROLL
  for (int gap = N / 2; gap > 0; gap /= 2) {
    PV_UNROLL
    for (int i = 0; i < N; ++i)
      if ((i & gap) == 0) order(list.at[i], list.at[i + gap]);
  }
  return list;
}

// The odd-even merge of two sorted lists whose length is a power of two.
template <class V, int N>
PV_INLINE List<V, 2 * N> merge(const List<V, N>& a, const List<V, N>& b) {
  List<V, 2 * N> list;
  PV_UNROLL
  for (int i = 0; i < N; ++i) {
    list.at[i] = min(a.at[i], b.at[i]);
    list.at[N + i] = max(a.at[i], b.at[i]);
  }
  PV_UNROLL
  for (int gap = N / 2; gap > 0; gap /= 2) {
    PV_UNROLL
    for (int i = 0; i < 2 * N; ++i)
      if ((i & gap) != 0 && i + gap < 2 * N) order(list.at[i], list.at[i + gap]);
  }
  return list;
}

// read(first) ... read(first + N - 1) in ascending order. N is a power of two.
template <int N, class Read>
PV_INLINE auto sorted(const Read& read, Index first) {
  if constexpr (N == 1) return List<decltype(read(first)), 1>{{read(first)}};
  else return merge(sorted<N / 2>(read, first), sorted<N / 2>(read, first + N / 2));
}

}  // namespace pv::PV_ISA
