// Vector logarithm, exponential and power.
#pragma once

#include "kernels/simd.h"

namespace pv::PV_ISA {

constexpr double kLn2 = 0.693147180559945309417;
template <class T>
constexpr int kMantissaBits = kIsFloat<T> ? 23 : 52;
// Adding this rounds to a whole number and leaves that number in the low bits.
template <class T>
constexpr T kRounder = static_cast<T>(1.5 * (std::uint64_t{1} << kMantissaBits<T>));

template <class V>
PV_INLINE V floor(V x) {
  using T = Scalar<V>;
  const V nearest = (x + kRounder<T>)-kRounder<T>;
  return nearest > x ? nearest - 1 : nearest;
}

// Natural logarithm of positive normal numbers, within 3 units in the last place.
// With x = m * 2^e and z = (m - 1) / (m + 1), ln x = e ln 2 + 2 (z + z^3 / 3 + z^5 / 5 + ...).
template <class V>
PV_INLINE V log(V x) {
  using T = Scalar<V>;
  constexpr int shift = kMantissaBits<T>, n_terms = kIsFloat<T> ? 5 : 11;
  const auto one = to_bits(splat(T{1}));
  // Rounding the exponent at sqrt(2) keeps |z| below 0.172.
  const auto biased = (to_bits(x) + (one - to_bits(splat(T(0.70710678118654752))))) >> shift;
  const V m = from_bits<T>(to_bits(x) + one - (biased << shift));
  const V e = from_bits<T>(to_bits(splat(kRounder<T>)) + biased - (one >> shift)) - kRounder<T>;
  const V z = (m - 1) / (m + 1), z2 = z * z;
  V series = splat(T(2.0 / (2 * n_terms - 1)));
  PV_UNROLL
  for (int k = n_terms - 2; k >= 0; --k) series = series * z2 + T(2.0 / (2 * k + 1));
  return e * T(kLn2) + z * series;
}

constexpr double inverse_factorial(int n) { return n < 2 ? 1 : inverse_factorial(n - 1) / n; }

// e^x within 2 units in the last place. Results too small to be normal are 0, and those too
// large stop just short of the largest number.
template <class V>
PV_INLINE V exp(V x) {
  using T = Scalar<V>;
  constexpr T limit = kIsFloat<T> ? 87 : 708;
  constexpr int degree = kIsFloat<T> ? 7 : 13;
  constexpr double ln2_head = 0.693359375, ln2_tail = -2.121944400546905827679e-4;
  const V bounded = min(max(x, splat(-limit)), splat(limit));
  const V shifted = bounded * T(1 / kLn2) + kRounder<T>;
  const V n = shifted - kRounder<T>;
  const V rest = (bounded - n * T(ln2_head)) - n * T(ln2_tail);
  V series{};
  repeat<degree + 1>([&](auto i) {
    constexpr T coefficient = T(inverse_factorial(degree - i.value));
    series = series * rest + coefficient;
  });
  const V result = from_bits<T>(to_bits(series) + (to_bits(shifted) << kMantissaBits<T>));
  return x < -limit ? V{} : result;
}

// x^exponent for x >= 0 and exponent > 0.
template <class V>
PV_INLINE V pow(V x, Scalar<V> exponent) {
  return x < kSmallestNormal<Scalar<V>> ? V{} : exp(log(x) * exponent);
}

}  // namespace pv::PV_ISA
