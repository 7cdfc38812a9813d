// Element-wise work on runs of samples. Nothing here touches memory past n values.
#pragma once

#include "kernels/butterfly.h"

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

// Magnitudes and unit phasors of interleaved complex values. Zero has the phasor 1.
template <class T>
void split_polar(const T* pairs, Index n, T* magnitudes, T* phasors) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  const auto convert = [](const T* from, T* lengths, T* directions) {
    const Complex<V> z = load_interleaved<T>(from);
    const V length = magnitude(z);
    store(lengths, length);
    store_interleaved(directions, Complex<V>{length == 0 ? splat(T{1}) : z.re / length,
                                             length == 0 ? V{} : z.im / length});
  };
  Index i = 0;
  for (; i + L <= n; i += L) convert(pairs + 2 * i, magnitudes + i, phasors + 2 * i);
  T rest[2 * L] = {}, lengths[L];
  __builtin_memcpy(rest, pairs + 2 * i, 2 * (n - i) * sizeof(T));
  convert(rest, lengths, rest);
  __builtin_memcpy(magnitudes + i, lengths, (n - i) * sizeof(T));
  __builtin_memcpy(phasors + 2 * i, rest, 2 * (n - i) * sizeof(T));
}

// out[i] is the sum of taps[k] * values[i + k], for n outputs.
template <class T>
void correlate(const T* values, Index n, const T* taps, Index n_taps, T* out) {
  constexpr int L = kLanes<T>;
  for (Index i = 0; i < n; i += L) {
    const Index count = least(L, n - i);
    Vec<T> sum{};
    for (Index k = 0; k < n_taps; ++k)
      sum += taps[k] * (count == L ? load(values + i + k) : load_first(values + i + k, count));
    if (count == L) store(out + i, sum);
    else store_first(out + i, sum, count);
  }
}

}  // namespace pv::PV_ISA
