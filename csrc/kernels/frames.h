// Measurements on the samples of one frame. Frames need slack, whose values do not matter.
#pragma once

#include "kernels/shuffle.h"

namespace pv::PV_ISA {

// The sum of f(first index) over the vectors that cover n values, without the lanes past them.
template <class T, class F>
PV_INLINE T sum_over(Index n, const F& f) {
  constexpr int L = kLanes<T>;
  Vec<T> sums[4] = {};
  Index i = 0;
  for (; i + 4 * L <= n; i += 4 * L) repeat<4>([&](auto k) { sums[k] += f(i + k * L); });
  for (; i + L <= n; i += L) sums[0] += f(i);
  if (i < n) sums[1] += lane_numbers<T>() < static_cast<T>(n - i) ? f(i) : Vec<T>{};
  return sum_of_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

template <class T>
PV_FLATTEN T sum(const T* frame, Index n) {
  return sum_over<T>(n, [=](Index i) { return load(frame + i); });
}

template <class T>
PV_FLATTEN T sum_of_squares(const T* frame, Index n) {
  return sum_over<T>(n, [=](Index i) {
    const Vec<T> x = pinned(load(frame + i));
    return x * x;
  });
}

// Values within `threshold` of zero count as positive or, with `three_signs`, as a sign of their
// own.
template <class T>
PV_FLATTEN T count_crossings(const T* frame, Index n, T threshold, bool three_signs) {
  const Vec<T> one = splat(T{1});
  if (!three_signs) {
    return sum_over<T>(n - 1, [=](Index i) {
      return (load(frame + i) < -threshold) ^ (load(frame + i + 1) < -threshold) ? one : Vec<T>{};
    });
  }
  return sum_over<T>(n - 1, [=](Index i) {
    const Vec<T> a = load(frame + i), b = load(frame + i + 1);
    return ((a < -threshold) ^ (b < -threshold)) | ((a > threshold) ^ (b > threshold)) ? one
                                                                                       : Vec<T>{};
  });
}

struct ShiftedUp {
  static constexpr int source(int i, int) { return i > 0 ? i - 1 : 0; }
};

// Takes off the offset, then pre-emphasises as if the first sample came twice. The rest of
// the last vector of `out` is set to zero. Returns the energy before pre-emphasis.
template <class T>
PV_FLATTEN T condition_frame(const T* frame, Index n, T offset, T coef, T* out) {
  constexpr int L = kLanes<T>;
  Vec<T> before = shuffle<ShiftedUp>(load(frame), load(frame)), energy{};
  Index i = 0;
  for (; i + L < n; i += L, before = load(frame + i - 1)) {
    const Vec<T> centred = load(frame + i) - offset;
    energy += centred * centred;
    store(out + i, centred - pinned((before - offset) * coef));
  }
  const auto inside = lane_numbers<T>() < static_cast<T>(n - i);
  const Vec<T> centred = inside ? load(frame + i) - offset : Vec<T>{};
  store(out + i, inside ? centred - pinned((before - offset) * coef) : Vec<T>{});
  return sum_of_lanes(energy + centred * centred);
}

}  // namespace pv::PV_ISA
