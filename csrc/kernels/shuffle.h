// Moving values between lanes.
#pragma once

#include "kernels/simd.h"

namespace pv::PV_ISA {

template <class Pattern, class V, int... I>
PV_INLINE V shuffle_lanes(V a, V b, std::integer_sequence<int, I...>) {
  constexpr int n = sizeof...(I);
#if defined(__clang__)
  return __builtin_shufflevector(a, b, Pattern::source(I, n)...);
#else
  return __builtin_shuffle(a, b, Bits<Scalar<V>>{Pattern::source(I, n)...});
#endif
}

// Lane i of the result is lane Pattern::source(i, lanes) of a followed by b.
template <class Pattern, class V>
PV_INLINE V shuffle(V a, V b) {
  return shuffle_lanes<Pattern>(a, b, std::make_integer_sequence<int, kLanes<Scalar<V>>>{});
}

struct Reversed {
  static constexpr int source(int i, int n) { return n - 1 - i; }
};

// Alternates between a and b, taking their low or high half within each span of lanes.
template <int Span, int Half>
struct Zipped {
  static constexpr int source(int i, int n) {
    return i % 2 * n + i / Span * Span + Half * Span / 2 + i % Span / 2;
  }
};

// The even or odd spans of lanes of a, then those of b.
template <int Span, int Parity>
struct Unzipped {
  static constexpr int source(int i, int) { return (i / Span * 2 + Parity) * Span + i % Span; }
};

template <class V>
struct Complex {
  Complex() = default;
  PV_INLINE Complex(V real, V imaginary) : re(real), im(imaginary) {}
  // Copied part by part: GCC leaves a struct that is copied whole in memory.
  PV_INLINE Complex(const Complex& other) : re(other.re), im(other.im) {}
  PV_INLINE Complex& operator=(const Complex& other) {
    re = other.re;
    im = other.im;
    return *this;
  }

  V re, im;
};

template <class V>
PV_INLINE V reverse(V values) {
  return shuffle<Reversed>(values, values);
}

struct FirstReplaced {
  static constexpr int source(int i, int n) { return i == 0 ? n : i; }
};

template <bool KeepFirst>
struct Mirrored {
  static constexpr int source(int i, int n) { return KeepFirst && i == 0 ? 0 : n - i; }
};

// The first value of `above`, then those of `below` from the last back to the second.
template <class V>
PV_INLINE V mirror_image(V below, V above) {
  if constexpr (kVectorBytes == 64 || kLanes<Scalar<V>> == 2)
    return shuffle<Mirrored<false>>(below, above);
  // Elsewhere no one instruction does it, and the compiler's own choice takes up to six.
  const V joined = pinned(shuffle<FirstReplaced>(below, above));
  return shuffle<Mirrored<true>>(joined, joined);
}

template <int Distance>
struct Swapped {
  static constexpr int source(int i, int) { return i ^ Distance; }
};

template <class V, int Distance = kLanes<Scalar<V>> / 2>
PV_INLINE Scalar<V> sum_of_lanes(V values) {
  if constexpr (Distance == 0) return values[0];
  else return sum_of_lanes<V, Distance / 2>(values + shuffle<Swapped<Distance>>(values, values));
}

template <class T, class S>
PV_INLINE Complex<Vec<T>> load_interleaved(const S* pairs) {
  const Vec<T> low = pinned(load_as<T>(pairs)), high = pinned(load_as<T>(pairs + kLanes<T>));
  return {shuffle<Unzipped<1, 0>>(low, high), shuffle<Unzipped<1, 1>>(low, high)};
}

template <int Half, class V>
PV_INLINE V interleave(Complex<V> z) {
  return shuffle<Zipped<kLanes<Scalar<V>>, Half>>(z.re, z.im);
}

template <class S, class V>
PV_INLINE void store_interleaved(S* pairs, Complex<V> z) {
  store(pairs, interleave<0>(z));
  store(pairs + kLanes<Scalar<V>>, interleave<1>(z));
}

// Transposes a square of values: first within 128-bit spans, then between them, since those
// shuffles are the cheap ones on every instruction set.
template <class V, int N>
PV_INLINE void transpose(V (&rows)[N]) {
  constexpr int span = 16 / sizeof(Scalar<V>), n_spans = N / span;
  V next[N];
  PV_UNROLL
  for (int step = 1; step < span; step *= 2) {
    PV_UNROLL
    for (int i = 0; i < N; i += 2) {
      const int first = i / span * span + i % span / 2;
      next[i] = shuffle<Zipped<span, 0>>(rows[first], rows[first + span / 2]);
      next[i + 1] = shuffle<Zipped<span, 1>>(rows[first], rows[first + span / 2]);
    }
    PV_UNROLL
    for (int i = 0; i < N; ++i) rows[i] = next[i];
  }
  if constexpr (n_spans > 1) {
    PV_UNROLL
    for (int step = 1; step < n_spans; step *= 2) {
      PV_UNROLL
      for (int i = 0; i < N / 2; ++i) {
        const int first = i / span * 2 * span + i % span;
        next[i] = shuffle<Unzipped<span, 0>>(rows[first], rows[first + span]);
        next[i + N / 2] = shuffle<Unzipped<span, 1>>(rows[first], rows[first + span]);
      }
      PV_UNROLL
      for (int i = 0; i < N; ++i) rows[i] = next[i];
    }
  }
}

}  // namespace pv::PV_ISA
