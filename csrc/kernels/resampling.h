// Changing the sample rate. Nothing here writes past the outputs that it is asked for.
#pragma once

#include "kernels/real_fft.h"

namespace pv::PV_ISA {

template <class T>
PV_FLATTEN void weigh_bins(const BlockFilterView<T>& filter, const T* z_re, const T* z_im, T* re,
                           T* im) {
  const T* gains = filter.gains;
  const auto weigh = [=](Index k, Complex<Vec<T>> z, auto order) {
    const Vec<T> gain = load(gains + k);
    store(re + k, im + k, {order(z.re) * gain, order(z.im) * gain});
  };
  if (2 * filter.inverse.size > filter.forward.size)
    return emit_bins<false>(filter.forward, z_re, z_im, weigh);
  Untangler<false, T> untangler(filter.forward, z_re, z_im, 0);
  for (Index k = 0; k <= filter.inverse.size / 2; k += kLanes<T>)
    weigh(k, untangler.next(k).low, [](Vec<T> values) { return values; });
}

template <class T>
void filter_block(const BlockFilterView<T>& filter, const T* in, T* out, T* re, T* im, T* scratch) {
  constexpr int L = kLanes<T>;
  transform_frame(filter.forward, in, filter.window, scratch);
  weigh_bins(filter, scratch, scratch + filter.forward.fft.plane_size, re, im);
  T *even = scratch, *odd = scratch + filter.inverse.fft.plane_size;
  inverse_packed(filter.inverse, re, im, scratch);
  even += filter.skipped / 2;
  odd += filter.skipped / 2;
  Index i = 0;
  for (; i + 2 * L <= filter.kept; i += 2 * L)
    store_interleaved(out + i, load(even + i / 2, odd + i / 2));
  for (; i < filter.kept; ++i) out[i] = i % 2 ? odd[i / 2] : even[i / 2];
}

// Each output is a product along the taps. A transposition adds up a vector's worth of those.
template <class T>
PV_FLATTEN void filter_anywhere(const CubicTapsView<T>& filter, const T* in, Index offset,
                                Index first, Index n, T* out) {
  constexpr int L = kLanes<T>;
  const Index n_taps = filter.n_taps, n_intervals = filter.n_intervals;
  const double step = filter.step * n_intervals;
  for (Index i = 0; i < n; i += L) {
    Vec<T> sums[L];
    for (int lane = 0; lane < L; ++lane) {
      const double place = static_cast<double>(first + least(i + lane, n - 1)) * step;
      const Index interval = static_cast<Index>(place);
      const T x = static_cast<T>(place - static_cast<double>(interval));
      const T* samples = in + ((interval >> filter.interval_bits) - offset);
      const T* terms = filter.terms + (interval & (n_intervals - 1)) * 4 * n_taps;
      Vec<T> sum{};
      for (Index tap = 0; tap < n_taps; tap += L, terms += 4 * L) {
        Vec<T> weights = load(terms);
        repeat<3>([&](auto k) { weights = weights * x + load(terms + (k + 1) * L); });
        sum += weights * load(samples + tap);
      }
      sums[lane] = sum;
    }
    transpose(sums);
    repeat<L - 1>([&](auto k) { sums[0] += sums[k + 1]; });
    store_first(out + i, sums[0], least(L, n - i));
  }
}

}  // namespace pv::PV_ISA
