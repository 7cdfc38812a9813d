// Giving spectra new phases. Every row needs slack.
#pragma once

#include "kernels/butterfly.h"
#include "kernels/elementary.h"
#include "kernels/signal_api.h"

namespace pv::PV_ISA {

constexpr double kHalfTurn = 3.141592653589793238463, kTurn = 2 * kHalfTurn;

template <class V>
PV_INLINE V nearest_whole(V x) {
  return (x + kRounder<Scalar<V>>)-kRounder<Scalar<V>>;
}

// The angle from -pi to pi, within 3 units in the last place. Zeros count with their signs.
template <class V>
PV_INLINE V angle(Complex<V> z) {
  using T = Scalar<V>;
  constexpr int n_terms = kIsFloat<T> ? 9 : 21;
  const V x = abs(z.re), y = abs(z.im), small = min(x, y), large = max(x, y);
  // Measured from the nearer of an axis and the diagonal, the tangent is below 0.42.
  const auto diagonal = small > T(0.41421356237309503) * large;
  const V tangent = (diagonal ? small - large : small) /
                    max(diagonal ? small + large : large, splat(kSmallestNormal<T>));
  V series{};
  repeat<n_terms>([&](auto i) {
    constexpr int k = n_terms - 1 - i.value;
    series = series * (tangent * tangent) + T((k % 2 ? -1.0 : 1.0) / (2 * k + 1));
  });
  V turned = tangent * series + (diagonal ? splat(T(kHalfTurn / 4)) : V{});
  turned = y > x ? T(kHalfTurn / 2) - turned : turned;
  turned = to_bits(z.re) != to_bits(x) ? T(kHalfTurn) - turned : turned;
  return from_bits<T>(to_bits(turned) | (to_bits(z.im) ^ to_bits(y)));
}

// exp(2 pi i turns), from the Taylor series at half the angle.
template <class V>
PV_INLINE Complex<V> phasor(V turns) {
  using T = Scalar<V>;
  constexpr int n_terms = kIsFloat<T> ? 7 : 11;
  const V half = (turns - nearest_whole(turns)) * T(kHalfTurn), square = -half * half;
  V sine{}, cosine{};
  repeat<n_terms>([&](auto i) {
    constexpr int degree = 2 * (n_terms - 1 - i.value);
    constexpr T even = T(inverse_factorial(degree)), odd = T(inverse_factorial(degree + 1));
    cosine = cosine * square + even;
    sine = sine * square + odd;
  });
  sine *= half;
  return {cosine * cosine - sine * sine, 2 * sine * cosine};
}

template <class V>
PV_INLINE Complex<V> scaled(Complex<V> z, V gain) {
  return {z.re * gain, z.im * gain};
}

template <class T>
PV_FLATTEN void to_polar(const T* pairs, Index n, PolarRow<T> out) {
  for (Index i = 0; i < n; i += kLanes<T>) {
    const Complex<Vec<T>> z = load_interleaved<T>(pairs + 2 * i);
    store(out.magnitudes + i, magnitude(z));
    store(out.angles + i, angle(z));
  }
}

template <class T>
PV_FLATTEN void from_turns(const T* magnitudes, const T* turns, Index n, T* re, T* im) {
  for (Index i = 0; i < n; i += kLanes<T>)
    store(re + i, im + i, scaled(phasor(load(turns + i)), load(magnitudes + i)));
}

// One step of a phase vocoder: writes the spectrum `share` of the way from one frame to the next
// at the running `phases`, and moves those on. Unwrapped phases are rounded to T as librosa's are,
// but only up to a size at which float32 still holds a hundredth of a turn.
template <class T>
PV_FLATTEN void advance_phases(PolarRow<T> before, PolarRow<T> after, T share,
                               const double* advances, Index n, T* phases, T* re, T* im) {
  using V = Vec<double>;
  constexpr double kLargestPhase = 0x1p20;
  T *turns = re, *magnitudes = im;
  for (Index i = 0; i < n; i += kLanes<double>) {
    const V phase = load_as<double>(phases + i), advance = load(advances + i);
    const V all_turns = phase * (1 / kTurn), turn = all_turns - nearest_whole(all_turns);
    V excess = load_as<double>(after.angles + i) - load_as<double>(before.angles + i) - advance;
    excess -= kTurn * nearest_whole(excess * (1 / kTurn));
    store(turns + i, turn);
    store(phases + i, (phase < kLargestPhase ? phase : turn * kTurn) + (advance + excess));
  }
  for (Index i = 0; i < n; i += kLanes<T>) {
    store(magnitudes + i,
          (1 - share) * load(before.magnitudes + i) + share * load(after.magnitudes + i));
  }
  from_turns(magnitudes, turns, n, re, im);
}

// One step of fast Griffin-Lim: the phases of `pairs` less a share of the `previous` ones, which
// they then replace, under the given magnitudes.
template <class T>
PV_FLATTEN void impose_magnitudes(const T* pairs, const T* magnitudes, T share, Index n,
                                  T* previous, T* re, T* im) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  for (Index i = 0; i < n; i += L, previous += 2 * L) {
    const Complex<V> rebuilt = load_interleaved<T>(pairs + 2 * i);
    const Complex<V> z = rebuilt - scaled(load(previous, previous + L), splat(share));
    store(previous, previous + L, rebuilt);
    const Complex<V> direction = scaled(z, 1 / (magnitude(z) + kSmallestNormal<T>));
    store(re + i, im + i, scaled(direction, load(magnitudes + i)));
  }
}

// Writes exactly n pairs.
template <class T>
void interleave_rows(const T* re, const T* im, Index n, T* pairs) {
  Index i = 0;
  for (; i + kLanes<T> <= n; i += kLanes<T>) store_interleaved(pairs + 2 * i, load(re + i, im + i));
  for (; i < n; ++i) pairs[2 * i] = re[i], pairs[2 * i + 1] = im[i];
}

}  // namespace pv::PV_ISA
