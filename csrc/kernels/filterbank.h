// Banded matrices times a tile: mel, chroma, DCT, tonnetz and constant-Q filters.
#pragma once

#include "kernels/butterfly.h"

namespace pv::PV_ISA {

// Even and odd bins have their own sums, to hide the adder's latency.
template <int Group, class T>
PV_FLATTEN void apply_groups(const FilterbankView<T> bank, const T* tile, T* out) {
  constexpr int L = kLanes<T>;
  const T* weights = bank.weights;
  for (Index group = 0; group < bank.n_groups; ++group, out += Group * L) {
    const Band band = bank.bands[group];
    Vec<T> even[Group] = {}, odd[Group] = {};
    Index bin = band.begin;
    for (; bin + 1 < band.end; bin += 2, weights += 2 * Group) {
      const Vec<T> first = load(tile + bin * L), second = load(tile + (bin + 1) * L);
      repeat<Group>([&](auto i) {
        even[i] += first * weights[i];
        odd[i] += second * weights[Group + i];
      });
    }
    if (bin < band.end) {
      repeat<Group>([&](auto i) { even[i] += load(tile + bin * L) * weights[i]; });
      weights += Group;
    }
    repeat<Group>([&](auto i) { store(out + i * L, even[i] + odd[i]); });
  }
}

template <class T>
void apply_filterbank(const FilterbankView<T>& bank, const T* tile, T* out) {
  if (bank.group_size == kNarrowGroup) apply_groups<kNarrowGroup>(bank, tile, out);
  else apply_groups<kWideGroup>(bank, tile, out);
}

// `weights` holds each filter's band in turn, as interleaved complex values.
template <class T>
void apply_complex_filters(const Band* bands, Index n_filters, const T* weights, const T* re,
                           const T* im, T* out_re, T* out_im) {
  constexpr int L = kLanes<T>;
  for (Index filter = 0; filter < n_filters; ++filter) {
    Vec<T> re_re{}, re_im{}, im_re{}, im_im{};
    for (Index bin = bands[filter].begin; bin < bands[filter].end; ++bin, weights += 2) {
      const Complex<Vec<T>> z = load(re + bin * L, im + bin * L);
      re_re += z.re * weights[0];
      re_im += z.re * weights[1];
      im_re += z.im * weights[0];
      im_im += z.im * weights[1];
    }
    store(out_re + filter * L, out_im + filter * L, {re_re - im_im, re_im + im_re});
  }
}

// Adds the magnitude of each row to row targets[row] of `tile`.
template <class T>
void add_magnitudes(const T* re, const T* im, Index n_rows, const std::int32_t* targets, T* tile) {
  constexpr int L = kLanes<T>;
  for (Index row = 0; row < n_rows; ++row) {
    T* target = tile + targets[row] * L;
    store(target, load(target) + magnitude(load(re + row * L, im + row * L)));
  }
}

}  // namespace pv::PV_ISA
