// The complex FFT of one frame, vectorised within the frame so that it stays in L1.
//
// The points are seen as rows of `columns` values, one vector of real and one of imaginary parts
// per row. Decimation-in-frequency passes run down the rows; the last step transposes groups of
// rows and transforms across the columns, which leaves the result in natural order.
#pragma once

#include "kernels/butterfly.h"

namespace pv::PV_ISA {

template <class F>
PV_INLINE void with_radix(int radix, F&& body) {
  switch (radix) {
#define PV_CASE(n) \
  case n: return body(Constant<n>{});
    PV_FFT_RADICES(PV_CASE)
#undef PV_CASE
  }
}

template <class T>
PV_INLINE Complex<Vec<T>> load_row(const T* row) {
  return load(row, row + kLanes<T>);
}

// Sources of rows: row i is read(start + i * row_size).
template <class T>
struct PlaneRows {
  const T* start;
  Index row_size, gap_to_im;
  Complex<Vec<T>> read(const T* row) { return load(row, row + gap_to_im); }
};

template <class T>
struct WorkRows {
  const T* start;
  static constexpr Index row_size = 2 * kLanes<T>;
  Complex<Vec<T>> read(const T* row) { return load_row(row); }
};

template <int Radix, class T, class Rows>
PV_FLATTEN void fft_pass(const Rows& source, Index n_rows, const FftPass<T>& pass, T* work) {
  constexpr int L = kLanes<T>;
  Rows rows = source;
  const Index in_step = pass.stride * rows.row_size, out_step = pass.stride * 2 * L;
  const T *const twiddles = pass.twiddles, *const twiddles_end = twiddles + out_step * (Radix - 1);
  const T *twiddle = twiddles, *const work_end = work + n_rows * 2 * L;
  auto* input = rows.start;
  while (work < work_end) {
    Complex<Vec<T>> x[Radix];
    auto* in = advance(input, rows.row_size);
    repeat<Radix>([&](auto k) { x[k] = rows.read(advance(in, in_step)); });
    dft(x);
    T* place = advance(work, 2 * L);
    repeat<Radix>([&](auto k) {
      if constexpr (k.value > 0) x[k] = x[k] * load_row(twiddle + 2 * L * (k - 1));
      T* out = advance(place, out_step);
      store(out, out + L, x[k]);
    });
    twiddle += 2 * L * (Radix - 1);
    if (twiddle == twiddles_end) {  // on to the next sub-transform
      twiddle = twiddles;
      input = in - in_step + rows.row_size;
      work = place - out_step + 2 * L;
    }
  }
}

template <int Columns, class T>
PV_FLATTEN void fft_across_columns(const SmoothFftView<T>& fft, const T* work, T* re, T* im) {
  constexpr int L = kLanes<T>;
  const Index n_rows = fft.rows, plane_gap = im - re;
  // A last, partial group spills into the next output's place, so it has to go first.
  for (Index first = (n_rows - 1) / L * L; first >= 0; first -= L) {
    const std::int32_t* offsets = fft.row_offsets + first;
    Vec<T> parts[2][L];
    repeat<2>([&](auto part) {
      repeat<L>([&](auto i) { parts[part][i] = pinned(load(work + offsets[i] + part * L)); });
      transpose(parts[part]);
    });
    Complex<Vec<T>> x[Columns];
    repeat<Columns>([&](auto k) { x[k] = {parts[0][k], parts[1][k]}; });
    dft(x);
    T* place = re + first;
    repeat<Columns>([&](auto k) {
      T* out = advance(place, n_rows);
      store(out, out + plane_gap, x[k]);
    });
  }
}

template <class T, class Rows>
void run_pass(const Rows& read, Index n_rows, const FftPass<T>& pass, T* work) {
  with_radix(pass.radix, [&](auto radix) {
    if constexpr (2 * radix.value <= kRegisters) fft_pass<radix.value>(read, n_rows, pass, work);
  });
}

template <class T, class Rows>
void smooth_fft(const SmoothFftView<T>& fft, const Rows& read, T* re, T* im, T* work) {
  run_pass(read, fft.rows, fft.passes[0], work);
  for (int i = 1; i < fft.n_passes; ++i) run_pass(WorkRows<T>{work}, fft.rows, fft.passes[i], work);
  with_radix(fft.columns, [&](auto columns) {
    if constexpr (columns.value <= kLanes<T>) fft_across_columns<columns.value>(fft, work, re, im);
  });
}

template <class T>
void multiply_planes(const T* a_re, const T* a_im, const T* b_re, const T* b_im, Index n, T* re,
                     T* im) {
  for (Index i = 0; i < n; i += kLanes<T>)
    store(re + i, im + i, load(a_re + i, a_im + i) * load(b_re + i, b_im + i));
}

template <class T>
void fft(const FftView<T>& plan, const T* in_re, const T* in_im, T* re, T* im, T* scratch) {
  const SmoothFftView<T>& smooth = plan.smooth;
  const Index columns = smooth.columns;
  const auto planes = [=](const T* a, const T* b) { return PlaneRows<T>{a, columns, b - a}; };
  T* work = scratch + 2 * plan.plane_size;
  if (!plan.chirp_re) return smooth_fft(smooth, planes(in_re, in_im), re, im, work);

  // Bluestein (1970): the DFT as a convolution with a chirp. Exchanging the real and imaginary
  // planes turns the second transform into an inverse.
  T *z_re = scratch, *z_im = scratch + plan.plane_size;
  const Index length = smooth.rows * columns;
  multiply_planes(in_re, in_im, plan.chirp_re, plan.chirp_im, plan.size, z_re, z_im);
  for (Index i = plan.size; i < length; i += kLanes<T>)
    store(z_re + i, z_im + i, Complex<Vec<T>>{});
  smooth_fft(smooth, planes(z_re, z_im), z_re, z_im, work);
  multiply_planes(z_re, z_im, plan.response_re, plan.response_im, length, z_re, z_im);
  smooth_fft(smooth, planes(z_im, z_re), z_im, z_re, work);
  multiply_planes(z_re, z_im, plan.chirp_re, plan.chirp_im, plan.size, re, im);
}

}  // namespace pv::PV_ISA
