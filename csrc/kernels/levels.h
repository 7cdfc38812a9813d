// Changes of scale: powers, decibels, floors and norms.
#pragma once

#include "kernels/elementary.h"

namespace pv::PV_ISA {

template <class T>
void raise(const T* values, Index n, T exponent, T* out) {
  if (exponent == T(0.5)) map(n, out, [](Vec<T> x) { return sqrt(x); }, values);
  else if (exponent == 2) map(n, out, [](Vec<T> x) { return x * x; }, values);
  else map(n, out, [=](Vec<T> x) { return pow(x, exponent); }, values);
}

template <class T>
PV_FLATTEN void exponential(const T* values, Index n, T* out) {
  map(n, out, [](Vec<T> x) { return exp(x); }, values);
}

template <class T>
PV_FLATTEN T scaled_log(const T* values, Index n, T smallest, T scale, T offset, T* out) {
  Vec<T> largest = splat(-kInfinity<T>);
  const auto convert = [&](Vec<T> x) {
    const Vec<T> level = pinned(log(max(x, splat(smallest))) * scale) + offset;
    largest = max(largest, level);
    return level;
  };
  map(n, out, convert, values);
  return largest_lane(largest);
}

template <class T>
void clamp_below(T* values, Index n, T floor) {
  map(n, values, [=](Vec<T> x) { return max(x, splat(floor)); }, values);
}

template <class T>
void zero_below(T* values, Index n, T threshold) {
  map(n, values, [=](Vec<T> x) { return x < threshold ? Vec<T>{} : x; }, values);
}

template <class T>
Vec<T> frame_norms(const T* tile, Index n_rows, T norm) {
  using V = Vec<T>;
  const auto fold = [=](V total, auto step) {
    for (Index row = 0; row < n_rows; ++row) total = step(total, abs(load(tile + row * kLanes<T>)));
    return total;
  };
  if (norm == 1) return fold(V{}, [](V total, V x) { return total + x; });
  if (norm == 0) return fold(V{}, [](V total, V x) { return x > 0 ? total + 1 : total; });
  if (norm < 0) return fold(splat(kInfinity<T>), [](V total, V x) { return min(total, x); });
  const V largest = fold(V{}, [](V total, V x) { return max(total, x); });
  if (norm == kInfinity<T>) return largest;
  // Powers of values relative to the largest can neither overflow nor all underflow.
  const V unit = max(largest, splat(kSmallestNormal<T>));
  const V sum = fold(V{}, [&](V total, V x) { return total + pow(x / unit, norm); });
  return largest * pow(sum, 1 / norm);
}

// Divides each frame by its norm (-inf, 0, a positive number or inf). Silent frames stay as they
// are.
template <class T>
void normalize_tile(T* tile, Index n_rows, T norm) {
  const Vec<T> norms = frame_norms(tile, n_rows, norm);
  const Vec<T> divisors = norms < kSmallestNormal<T> ? splat(T{1}) : norms;
  map(n_rows * kLanes<T>, tile, [=](Vec<T> x) { return x / divisors; }, tile);
}

}  // namespace pv::PV_ISA
