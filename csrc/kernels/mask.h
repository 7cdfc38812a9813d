// The soft mask of median-filter separation (Fitzgerald 2010; margins from Driedger et al. 2014).
#pragma once

#include "kernels/elementary.h"

namespace pv::PV_ISA {

// `kept` and `other` are medians of magnitudes. Rows need slack.
template <class T>
PV_FLATTEN void apply_soft_mask(const SoftMask& mask, const T* kept, const T* other, const T* re,
                                const T* im, Index n, T* out_re, T* out_im) {
  using V = Vec<T>;
  const T exponent = static_cast<T>(mask.power);
  const T margin = static_cast<T>(mask.margin);
  const V undecided = splat(static_cast<T>(mask.where_both_zero));
  // `weigh` gives the smaller median's weight from its ratio to the larger, whose weight is 1.
  const auto apply = [=](auto weigh) {
    for (Index i = 0; i < n; i += kLanes<T>) {
      const V a = load(kept + i), b = load(other + i) * margin, larger = max(a, b);
      const V weight = weigh(min(a, b) / larger);
      const V share = (a > b ? splat(T{1}) : weight) / (1 + weight);
      const V gain = larger < kSmallestNormal<T> ? undecided : share;
      store(out_re + i, load(re + i) * gain);
      store(out_im + i, load(im + i) * gain);
    }
  };
  if (exponent == 2) apply([](V ratio) { return ratio * ratio; });
  else if (exponent == kInfinity<T>) apply([](V) { return V{}; });
  else apply([=](V ratio) { return pow(ratio, exponent); });
}

}  // namespace pv::PV_ISA
