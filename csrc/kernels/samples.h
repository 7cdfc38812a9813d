// Element-wise work on runs of samples. Nothing here touches memory past n values.
#pragma once

#include "kernels/shuffle.h"

namespace pv::PV_ISA {

// False if any value is NaN or larger in magnitude than `limit`.
template <class T>
bool all_within(const T* values, Index n, T limit) {
  constexpr int L = kLanes<T>;
  // As integers, NaN lies above every number, so the subtraction borrows for it too.
  const Bits<T> highest = to_bits(splat(limit));
  Bits<T> borrows{};
  Index i = 0;
  for (; i + 2 * L <= n; i += 2 * L) {
    borrows |=
        (highest - to_bits(abs(load(values + i)))) | (highest - to_bits(abs(load(values + i + L))));
  }
  for (; i < n; i += L) borrows |= highest - to_bits(abs(load_first(values + i, least(L, n - i))));
  Word<T> any = 0;
  for (int lane = 0; lane < L; ++lane) any |= borrows[lane];
  return any >> (8 * sizeof(T) - 1) == 0;
}

// The product is rounded on its own, as in SciPy's filter: in an empty band this rounding is
// all that the spectrum holds, so spectral contrast depends on it.
template <class T>
void preemphasize(const T* samples, Index n, T coef, T* out) {
  map(
      n, out, [=](Vec<T> now, Vec<T> before) { return now - pinned(before * coef); }, samples,
      samples - 1);
}

template <class T>
void multiply(const T* a, const T* b, Index n, T* out) {
  map(n, out, [](Vec<T> x, Vec<T> y) { return x * y; }, a, b);
}

template <class T>
void add(const T* a, const T* b, Index n, T* out) {
  map(n, out, [](Vec<T> x, Vec<T> y) { return x + y; }, a, b);
}

template <class T>
void subtract(const T* a, const T* b, Index n, T* out) {
  map(n, out, [](Vec<T> x, Vec<T> y) { return x - y; }, a, b);
}

template <class T>
void inverse_or_one(const T* values, Index n, T* out) {
  map(n, out, [](Vec<T> x) { return x > kSmallestNormal<T> ? 1 / x : splat(T{1}); }, values);
}

template <class T>
void deinterleave(const T* pairs, Index n, T* re, T* im) {
  Index i = 0;
  for (; i + kLanes<T> <= n; i += kLanes<T>) {
    const Complex<Vec<T>> z = load_interleaved<T>(pairs + 2 * i);
    store(re + i, z.re);
    store(im + i, z.im);
  }
  for (; i < n; ++i) re[i] = pairs[2 * i], im[i] = pairs[2 * i + 1];
}

}  // namespace pv::PV_ISA
