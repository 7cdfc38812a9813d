// The FFT of a real frame and its inverse, with the window and the output format fused in.
#pragma once

#include "kernels/fft.h"
#include "kernels/grid_dft.h"

namespace pv::PV_ISA {

// Even samples as real parts and odd samples as imaginary parts. The window is stored in the
// order in which the rows are read.
template <class S, class T>
struct WindowedRows {
  const S* start;
  Index row_size;
  const T* window;
  Complex<Vec<T>> read(const S* row) {
    const Complex<Vec<T>> x = load_interleaved<T>(row);
    const Complex<Vec<T>> w = load_row(window);
    window += 2 * kLanes<T>;
    return {x.re * w.re, x.im * w.im};
  }
};

// Leaves the complex transform of the frame in the two planes of `scratch`.
template <class S, class T>
void transform_frame(const RealFftView<T>& plan, const S* frame, const T* window, T* scratch) {
  constexpr int L = kLanes<T>;
  const FftView<T>& inner = plan.fft;
  T *re = scratch, *im = scratch + inner.plane_size;
  if (plan.grid.height) {
    grid_dft(plan.grid, frame, window, re, im, im + inner.plane_size);
  } else if (plan.packed && !inner.chirp_re) {
    const WindowedRows<S, T> rows{frame, 2 * inner.smooth.columns, window};
    smooth_fft(inner.smooth, rows, re, im, im + inner.plane_size);
  } else {
    WindowedRows<S, T> rows{frame, 2 * L, window};
    for (Index i = 0; i < inner.size; i += L) {
      if (plan.packed) store(re + i, im + i, rows.read(frame + 2 * i));
      else store(re + i, im + i, {load_as<T>(frame + i) * load(window + i), Vec<T>{}});
    }
    fft(inner, re, im, re, im, scratch);
  }
}

template <class V>
struct MirroredBins {
  Complex<V> low, high;  // bins k, k + 1, ... and half - k, half - k - 1, ...
};

// Separates the spectra of the even and the odd samples and joins them into the real frame's, or
// the reverse, one vector of bins after another. The factor of 1/2 is in the window.
template <bool Inverse, class T>
class Untangler {
 public:
  PV_INLINE Untangler(const RealFftView<T>& plan, const T* re, const T* im, Index first)
      : re_(re),
        im_(im),
        twiddle_re_(plan.untangle_re),
        twiddle_im_(plan.untangle_im),
        half_(plan.fft.size) {
    const Index mirror = first == 0 && !Inverse ? 0 : half_ - first;
    above_ = load(re + mirror, im + mirror);
  }

  // The mirror image is pieced together from whole vectors: one load across two that were just
  // stored would have to wait for both to reach the cache.
  PV_INLINE MirroredBins<Vec<T>> next(Index k) {
    const Index mirror = half_ - k - kLanes<T>;
    const Complex<Vec<T>> a = load(re_ + k, im_ + k), below = load(re_ + mirror, im_ + mirror);
    const Complex<Vec<T>> b{mirror_image(below.re, above_.re), -mirror_image(below.im, above_.im)};
    above_ = below;
    Complex<Vec<T>> twiddle = load(twiddle_re_ + k, twiddle_im_ + k);
    if constexpr (Inverse) twiddle.im = -twiddle.im;
    const Complex<Vec<T>> even = a + b, odd = (a - b) * twiddle;
    return {even + odd, {even.re - odd.re, odd.im - even.im}};
  }

 private:
  const T *re_, *im_, *twiddle_re_, *twiddle_im_;
  Index half_;
  Complex<Vec<T>> above_;
};

// Calls emit(first bin, values, order) for every bin; order(v) puts a vector in ascending order.
template <bool Inverse, class T, class Emit>
PV_FLATTEN void emit_bins(const RealFftView<T>& plan, const T* re, const T* im, const Emit emit) {
  constexpr int L = kLanes<T>;
  const Index size = plan.size, half = size / 2;
  const auto ascending = [](Vec<T> values) { return values; };
  const auto descending = [](Vec<T> values) { return reverse(values); };
  if (!Inverse && !plan.packed) {
    for (Index k = 0; k <= half; k += L) emit(k, load(re + k, im + k), ascending);
    return;
  }
  Untangler<Inverse, T> untangler(plan, re, im, 0);
  for (Index k = 0; 2 * k <= half; k += L) {
    const MirroredBins<Vec<T>> bins = untangler.next(k);
    emit(half - k - (L - 1), bins.high, descending);
    emit(k, bins.low, ascending);
  }
}

template <class S, class T, class Emit>
PV_INLINE void real_fft(const RealFftView<T>& plan, const S* frame, const T* window, T* scratch,
                        const Emit& emit) {
  transform_frame(plan, frame, window, scratch);
  emit_bins<false>(plan, scratch, scratch + plan.fft.plane_size, emit);
}

template <class S, class T>
void power_spectrum(const RealFftView<T>& plan, const S* frame, const T* window, S* row,
                    T* scratch) {
  real_fft(plan, frame, window, scratch, [row](Index k, Complex<Vec<T>> z, auto order) {
    store(row + k, order(squared_magnitude(z)));
  });
}

template <class S, class T>
void complex_spectrum(const RealFftView<T>& plan, const S* frame, const T* window, S* row,
                      T* scratch) {
  real_fft(plan, frame, window, scratch, [row](Index k, Complex<Vec<T>> z, auto order) {
    store_interleaved(row + 2 * k, Complex<Vec<T>>{order(z.re), order(z.im)});
  });
}

template <class S, class T>
void magnitude_spectrum(const RealFftView<T>& plan, const S* frame, const T* window, S* row,
                        T* scratch) {
  real_fft(plan, frame, window, scratch,
           [row](Index k, Complex<Vec<T>> z, auto order) { store(row + k, order(magnitude(z))); });
}

template <class S, class T>
void split_spectrum(const RealFftView<T>& plan, const S* frame, const T* window, S* const* rows,
                    T* scratch) {
  S *re = rows[0], *im = rows[1], *magnitudes = rows[2];
  real_fft(plan, frame, window, scratch, [=](Index k, Complex<Vec<T>> z, auto order) {
    z = {order(z.re), order(z.im)};
    store(re + k, z.re);
    store(im + k, z.im);
    store(magnitudes + k, magnitude(z));
  });
}

template <class T>
void spectrum_band(const RealFftView<T>& plan, const T* frame, const T* window, Band band, T* re,
                   T* im, T* scratch) {
  transform_frame(plan, frame, window, scratch);
  T *z_re = scratch, *z_im = scratch + plan.fft.plane_size;
  const Index half = plan.size / 2;
  if (plan.packed && band.end > half) z_re[half] = z_re[0], z_im[half] = z_im[0];
  Untangler<false, T> untangler(plan, z_re, z_im, band.begin);
  for (Index k = band.begin; k < band.end; k += kLanes<T>, re += kLanes<T>, im += kLanes<T>)
    store(re, im, plan.packed ? untangler.next(k).low : load(z_re + k, z_im + k));
}

// Leaves the even and the odd samples of the unscaled inverse in the two planes of `scratch`.
template <class T>
void inverse_packed(const RealFftView<T>& plan, const T* re, const T* im, T* scratch) {
  T *z_re = scratch, *z_im = scratch + plan.fft.plane_size;
  emit_bins<true>(plan, re, im, [=](Index k, Complex<Vec<T>> z, auto order) {
    store(z_re + k, z_im + k, {order(z.re), order(z.im)});
  });
  fft(plan.fft, z_im, z_re, z_im, z_re, scratch);
}

template <class T>
void inverse_overlap_add(const RealFftView<T>& plan, T* re, T* im, const T* window, Index hop,
                         T* sum, T* scratch) {
  constexpr int L = kLanes<T>;
  const Index size = plan.size, n_bins = size / 2 + 1;
  T *z_re = scratch, *z_im = scratch + plan.fft.plane_size;
  const auto add = [=](Index i, Vec<T> samples) {
    store(sum + i, load(sum + i + hop) + load(window + i) * samples);
  };
  im[0] = 0;
  if (size % 2 == 0) im[size / 2] = 0;

  if (plan.inverse_packed) {
    inverse_packed(plan, re, im, scratch);
    for (Index i = 0; i < size; i += 2 * L) {
      const Complex<Vec<T>> z = load(z_re + i / 2, z_im + i / 2);
      add(i, interleave<0>(z));
      add(i + L, interleave<1>(z));
    }
    return;
  }
  for (Index k = 0; k < n_bins; ++k) z_re[k] = re[k], z_im[k] = im[k];
  for (Index k = n_bins; k < size; ++k) z_re[k] = re[size - k], z_im[k] = -im[size - k];
  fft(plan.fft, z_im, z_re, z_im, z_re, scratch);
  for (Index i = 0; i < size; i += L) add(i, load(z_re + i));
}

}  // namespace pv::PV_ISA
