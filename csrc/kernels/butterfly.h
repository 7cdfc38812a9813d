// Straight-line DFTs of a few points, one independent transform per lane.
#pragma once

#include "kernels/shuffle.h"

namespace pv::PV_ISA {

template <class V>
PV_INLINE Complex<V> operator+(Complex<V> a, Complex<V> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class V>
PV_INLINE Complex<V> operator-(Complex<V> a, Complex<V> b) {
  return {a.re - b.re, a.im - b.im};
}

template <class V, class W>
PV_INLINE Complex<V> operator*(Complex<V> a, Complex<W> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class V>
PV_INLINE Complex<V> times_minus_i(Complex<V> z) {
  return {z.im, -z.re};
}

template <class V>
PV_INLINE V squared_magnitude(Complex<V> z) {
  return z.re * z.re + z.im * z.im;
}

// Unlike the root of the square, this holds down to the smallest numbers, which the fading tails
// of decoded audio do reach.
template <class V>
PV_INLINE V magnitude(Complex<V> z) {
  using T = Scalar<V>;
  const V square = squared_magnitude(z);
  if constexpr (kIsFloat<T>) {
    constexpr T faint = 0x1p-80f, lift = 0x1p90f;
    if (__builtin_expect(greater_mask(splat(faint), square) != 0, 0)) {
      const V lifted = sqrt(squared_magnitude(Complex<V>{z.re * lift, z.im * lift})) * (1 / lift);
      return square < faint ? lifted : sqrt(square);
    }
  }
  return sqrt(square);
}

template <class T>
PV_INLINE Complex<Vec<T>> load(const T* re, const T* im) {
  return {pinned(load(re)), pinned(load(im))};
}

template <class T>
PV_INLINE void store(T* re, T* im, Complex<Vec<T>> z) {
  store(re, z.re);
  store(im, z.im);
}

// cos(2 pi k / n) at compile time, by its Taylor series.
constexpr double cos_of_turn(int k, int n) {
  k = (k % n + n) % n;
  if (2 * k > n) k = n - k;
  if (4 * k > n) return -cos_of_turn(n - 2 * k, 2 * n);
  const long double angle = 6.283185307179586476925286766559L * k / n;
  long double term = 1, sum = 1;
  for (int i = 2; i < 40; i += 2) sum += term *= -angle * angle / (i * (i - 1));
  return static_cast<double>(sum);
}

template <class T, int K, int N>
constexpr T kCos = static_cast<T>(cos_of_turn(K, N));
template <class T, int K, int N>
constexpr T kSin = static_cast<T>(cos_of_turn(4 * K - N, 4 * N));

// z * exp(-2 pi i K / N)
template <int K, int N, class V>
PV_INLINE Complex<V> rotate(Complex<V> z) {
  using T = Scalar<V>;
  if constexpr (K == 0) {
    return z;
  } else if constexpr (4 * K >= N && 8 * K % N == 0) {
    return times_minus_i(rotate<4 * K - N, 4 * N>(z));
  } else if constexpr (8 * K == N) {
    return {(z.re + z.im) * kCos<T, 1, 8>, (z.im - z.re) * kCos<T, 1, 8>};
  } else {
    return z * Complex<T>{kCos<T, K, N>, -kSin<T, K, N>};
  }
}

constexpr int first_factor(int n) {
  if (n > 4 && n % 4 == 0) return 4;
  for (int factor = 2; factor < n; ++factor)
    if (n % factor == 0) return factor;
  return n;
}

// An odd prime size: outputs k and N - k share their cosine sum and their sine sum.
template <class V, int N>
PV_INLINE void prime_dft(Complex<V> (&x)[N]) {
  using T = Scalar<V>;
  constexpr int half = N / 2;
  const Complex<V> first = x[0];
  Complex<V> sums[half], differences[half];
  repeat<half>([&](auto j) {
    sums[j] = x[j + 1] + x[N - 1 - j];
    differences[j] = x[j + 1] - x[N - 1 - j];
    x[0] = x[0] + sums[j];
  });
  repeat<half>([&](auto output) {
    constexpr int k = output.value + 1;
    Complex<V> even = first, odd{};
    repeat<half>([&](auto j) {
      constexpr T c = kCos<T, k*(j.value + 1), N>, s = kSin<T, k*(j.value + 1), N>;
      const Complex<V> term{differences[j].re * s, differences[j].im * s};
      even = even + Complex<V>{sums[j].re * c, sums[j].im * c};
      odd = j == 0 ? term : odd + term;
    });
    x[k] = even + times_minus_i(odd);
    x[N - k] = even - times_minus_i(odd);
  });
}

// In place and in natural order. Composite sizes split as in Cooley and Tukey (1965).
template <class V, int N>
PV_INLINE void dft(Complex<V> (&x)[N]) {
  constexpr int A = first_factor(N), B = N / A;
  if constexpr (N == 2) {
    const Complex<V> difference = x[0] - x[1];
    x[0] = x[0] + x[1];
    x[1] = difference;
  } else if constexpr (N > 2 && B == 1) {
    prime_dft(x);
  } else if constexpr (N > 2) {
    Complex<V> middle[A][B];
    repeat<B>([&](auto column) {
      constexpr int b = column.value;
      Complex<V> part[A];
      repeat<A>([&](auto a) { part[a] = x[a * B + b]; });
      dft(part);
      repeat<A>([&](auto a) { middle[a][b] = rotate<a.value * b, N>(part[a]); });
    });
    repeat<A>([&](auto a) {
      dft(middle[a]);
      repeat<B>([&](auto b) { x[a + A * b] = middle[a][b]; });
    });
  }
}

}  // namespace pv::PV_ISA
