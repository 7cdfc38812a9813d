// Into and out of tiles. Nothing here touches memory past the values it is given.
#pragma once

#include "kernels/shuffle.h"

namespace pv::PV_ISA {

template <class T>
PV_FLATTEN void rows_to_tile(const T* rows, Index stride, Index n_frames, Index n_bins, T* tile) {
  constexpr int L = kLanes<T>;
  if (n_frames == 1) {  // as in a stream
    for (Index bin = 0; bin < n_bins; ++bin) store(tile + bin * L, splat(rows[bin]));
    return;
  }
  const T* starts[L];
  for (int i = 0; i < L; ++i) starts[i] = rows + least(i, n_frames - 1) * stride;
  Index bin = 0;
  // The last square may overlap the one before; a few bins are quicker one by one.
  for (; n_bins >= L && 4 * (n_bins - bin) > L; bin += L) {
    bin = least(bin, n_bins - L);
    Vec<T> square[L];
    repeat<L>([&](auto i) { square[i] = pinned(load(starts[i] + bin)); });
    transpose(square);
    repeat<L>([&](auto i) { store(tile + (bin + i) * L, square[i]); });
  }
  for (; bin < n_bins; ++bin)
    for (int i = 0; i < L; ++i) tile[bin * L + i] = starts[i][bin];
}

template <class T>
PV_FLATTEN void tile_to_rows(const T* tile, Index n_bins, Index n_frames, T* rows, Index stride) {
  constexpr int L = kLanes<T>;
  if (n_frames < L) {
    for (Index frame = 0; frame < n_frames; ++frame)
      for (Index bin = 0; bin < n_bins; ++bin) rows[frame * stride + bin] = tile[bin * L + frame];
    return;
  }
  for (Index bin = 0; bin < n_bins; bin += L) {
    const Index count = least(L, n_bins - bin);
    Vec<T> square[L];
    repeat<L>([&](auto i) { square[i] = load(tile + (bin + least(i, count - 1)) * L); });
    transpose(square);
    if (count == L) repeat<L>([&](auto i) { store(rows + i * stride + bin, square[i]); });
    else repeat<L>([&](auto i) { store_first(rows + i * stride + bin, square[i], count); });
  }
}

template <class T>
void load_tile(const T* matrix, Index stride, Index n_rows, Index n_frames, T* tile) {
  constexpr int L = kLanes<T>;
  for (Index row = 0; row < n_rows; ++row, matrix += stride)
    store(tile + row * L, n_frames == L ? load(matrix) : load_first(matrix, n_frames));
}

template <class T>
void store_tile(const T* tile, Index n_rows, Index n_frames, T* matrix, Index stride) {
  constexpr int L = kLanes<T>;
  for (Index row = 0; row < n_rows; ++row, matrix += stride) {
    __builtin_prefetch(matrix + 2 * L, 1, 2);  // the processor cannot follow so many rows itself
    if (n_frames == L) store(matrix, load(tile + row * L));
    else store_first(matrix, load(tile + row * L), n_frames);
  }
}

// `stride` counts complex values.
template <class T>
void store_complex_tile(const T* re, const T* im, Index n_rows, Index n_frames, T* matrix,
                        Index stride) {
  constexpr int L = kLanes<T>;
  for (Index row = 0; row < n_rows; ++row, matrix += 2 * stride) {
    const Complex<Vec<T>> z{load(re + row * L), load(im + row * L)};
    store_first(matrix, interleave<0>(z), least(L, 2 * n_frames));
    if (2 * n_frames > L) store_first(matrix + L, interleave<1>(z), 2 * n_frames - L);
  }
}

// Adds the frames to sums[row][lane], and their squares to `squares` unless that is null.
template <class T>
void sum_tile(const T* tile, Index n_rows, Index n_frames, double* sums, double* squares) {
  constexpr int L = kLanes<T>;
  for (int lane = 0; lane < n_frames; lane += kLanes<double>) {
    const auto present = lane_numbers<double>() < static_cast<double>(n_frames - lane);
    for (Index i = lane; i < n_rows * L; i += L) {
      const Vec<double> x = present ? load_as<double>(tile + i) : Vec<double>{};
      store(sums + i, load(sums + i) + x);
      if (squares) store(squares + i, load(squares + i) + x * x);
    }
  }
}

}  // namespace pv::PV_ISA
