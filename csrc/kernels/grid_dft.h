// The DFT of a real frame as two matrix products, for short sizes that the FFT handles poorly.
//
// The frame is a grid of `height` rows of `width` samples. Lanes hold frequencies p of the
// transform down the columns; the one across the rows then gives bins q * height + p and, by
// symmetry, q * height - p. In both, point j is folded onto point -j, which halves the work.
#pragma once

#include "kernels/butterfly.h"

namespace pv::PV_ISA {

template <class T>
struct FourierSums {
  Vec<T> cosine[2][2], sine[2][2];  // [scalar][vector]
};

// Each of the n terms has two scalars, `gap` apart, and two vectors for the cosine sums, followed
// by the same for the sine sums.
template <class T>
PV_INLINE FourierSums<T> fourier_sums(const T* scalars, Index gap, Index half_step,
                                      const T* vectors, Index n) {
  constexpr int L = kLanes<T>;
  FourierSums<T> sums{};
  const auto add_to = [&](Vec<T>(&sum)[2][2]) {
    const T* pair = advance(scalars, half_step);
    const Complex<Vec<T>> v = load(vectors, vectors + L);
    repeat<2>([&](auto i) {
      const Vec<T> scalar = splat(pair[i * gap]);
      sum[i][0] += scalar * v.re;
      sum[i][1] += scalar * v.im;
    });
    vectors += 2 * L;
    __asm__ volatile("");  // or GCC loads so far ahead that it spills a sum
  };
  for (; n > 0; --n) add_to(sums.cosine), add_to(sums.sine);
  return sums;
}

template <class S, class T>
PV_FLATTEN void grid_dft(const GridDftView<T>& plan, const S* frame, const T* window, T* re, T* im,
                         T* work) {
  constexpr int L = kLanes<T>;
  using Bins = Complex<Vec<T>>;
  const Index height = plan.height, width = plan.width, stride = (width + L - 1) / L * L;
  const Index n_down = height / 2 + 1, n_across = width / 2 + 1;
  T *folded_rows = work, *folded_columns = work + 2 * n_down * stride;

  for (Index row = 0; row < n_down; ++row) {
    const Index first = row * width, mirror = row ? (height - row) * width : 0;
    T* sums = folded_rows + 2 * row * stride;
    for (Index i = 0; i < width; i += L) {
      const Vec<T> a = load_as<T>(frame + first + i) * load(window + first + i);
      const Vec<T> b = load_as<T>(frame + mirror + i) * load(window + mirror + i);
      store(sums + i, sums + stride + i, Bins{a + b, a - b});
    }
  }

  const T* twiddle = plan.down;
  for (Index block = 0; block < n_down; block += 2 * L) {
    const T* basis = advance(twiddle, 4 * L * n_down);
    for (Index j = 0; j < n_across; ++j, twiddle += 8 * L) {
      const auto sums = fourier_sums(folded_rows + j, j ? width - 2 * j : 0, stride, basis, n_down);
      repeat<2>([&](auto v) {
        const T* pair = twiddle + 4 * L * v;
        const Bins a = Bins{sums.cosine[0][v], sums.sine[0][v]} * load(pair, pair + L);
        const Bins b = Bins{sums.cosine[1][v], sums.sine[1][v]} * load(pair + 2 * L, pair + 3 * L);
        T* out = folded_columns + 4 * L * (v * n_across + j);
        store(out, out + L, a + b);
        store(out + 2 * L, out + 3 * L, a - b);
      });
    }

    // Lanes past the last p hold true bins as well, so the stores may overlap.
    for (Index p = block; p < least(block + 2 * L, n_down); p += L) {
      const T* columns = folded_columns + 4 * (p - block) * n_across;
      for (Index pair = (n_across - 1) / 2 * 2; pair >= 0; pair -= 2) {
        const auto sums = fourier_sums(plan.across + 2 * pair * n_across, 1, 2, columns, n_across);
        repeat<2>([&](auto step) {
          constexpr int i = 1 - step.value;
          const Index q = pair + i, above = q * height + p, below = q * height - p - (L - 1);
          const Bins even{sums.cosine[i][0], sums.cosine[i][1]};
          const Bins odd{-sums.sine[i][1], sums.sine[i][0]};
          if (q == n_across) return;
          store(re + above, im + above, even + odd);
          if (q == 0) return;
          store(re + below, im + below, Bins{reverse(even.re - odd.re), reverse(odd.im - even.im)});
        });
      }
    }
  }
}

}  // namespace pv::PV_ISA
