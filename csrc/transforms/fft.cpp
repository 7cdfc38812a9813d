#include "transforms/fft.h"

#include "tables/window.h"

namespace pv {

template <class T>
Fft<T>::Fft(const KernelSet& set, Index size) : kernels_(kernels_for<T>(set)) {
  const FftLayout layout = choose_fft_layout(size, kernels_.lanes, set.registers);
  cost_ = layout.cost;
  view_.size = size;
  view_.plane_size = row_stride(layout.size);
  build_passes(layout);
  if (layout.size != size) build_bluestein(set, layout.size);
}

template <class T>
void Fft<T>::build_passes(const FftLayout& layout) {
  const Index lanes = kernels_.lanes, columns = layout.columns, rows = layout.size / columns;
  SmoothFftView<T>& smooth = view_.smooth;
  smooth.rows = rows;
  smooth.columns = layout.columns;

  const auto roots = phasors(-2 * kPi / layout.size, 0, layout.size);
  twiddles_.resize(2 * lanes * rows);  // the passes need rows - 1 pairs of vectors in all
  T* twiddle = twiddles_.data();
  Index span = rows;
  for (const int radix : layout.radices) {
    const Index stride = span / radix, root_step = rows / span;
    smooth.passes[smooth.n_passes++] = {radix, stride, twiddle};
    for (Index row = 0; row < stride; ++row) {
      for (Index k = 1; k < radix; ++k, twiddle += 2 * lanes) {
        for (Index column = 0; column < columns; ++column) {
          const std::complex<double> root = roots[(row * columns + column) * k * root_step];
          twiddle[column] = static_cast<T>(root.real());
          twiddle[lanes + column] = static_cast<T>(root.imag());
        }
      }
    }
    span = stride;
  }

  // Decimation in frequency leaves the rows with their mixed-radix digits reversed.
  row_offsets_.resize(round_up(rows, lanes));
  for (Index row = 0; row < rows; ++row) {
    Index digits = row, place = 0;
    for (const int radix : layout.radices) {
      place = place * radix + digits % radix;
      digits /= radix;
    }
    row_offsets_[row] = static_cast<std::int32_t>(2 * lanes * place);
  }
  smooth.row_offsets = row_offsets_.data();
}

template <class T>
void Fft<T>::build_bluestein(const KernelSet& set, Index length) {
  const Index size = view_.size, plane = view_.plane_size;
  bluestein_.resize(4 * plane);
  T *chirp_re = bluestein_.data(), *chirp_im = chirp_re + plane;
  T *response_re = chirp_im + plane, *response_im = response_re + plane;

  Workspace workspace;
  const Fft<double> fft(set, length);
  double *re = fft.take_scratch(workspace), *im = re + fft.view().plane_size;
  const auto roots = phasors(kPi / size, 0, 2 * size);
  for (Index k = 0, square = 0; k < size; square += 2 * k + 1, ++k) {
    if (square >= 2 * size) square -= 2 * size;
    const std::complex<double> root = roots[square];
    chirp_re[k] = static_cast<T>(root.real());
    chirp_im[k] = static_cast<T>(-root.imag());
    re[k] = re[k ? length - k : 0] = root.real() / length;
    im[k] = im[k ? length - k : 0] = root.imag() / length;
  }
  fft.run(re, im, re, im, re);
  std::copy_n(re, length, response_re);
  std::copy_n(im, length, response_im);
  view_.chirp_re = chirp_re;
  view_.chirp_im = chirp_im;
  view_.response_re = response_re;
  view_.response_im = response_im;
}

template <class T>
T* Fft<T>::take_scratch(Workspace& workspace, Index extra) const {
  // Slack in front too, for mirrored reads. The planes start as zeros, so their slack is finite.
  T* scratch = workspace.take<T>(scratch_size() + extra);
  std::fill_n(scratch, kSlack + 2 * view_.plane_size, T{});
  return scratch_in(scratch);
}

template <class T>
RealFft<T>::RealFft(const KernelSet& set, Index size)
    : lanes_(kernels_for<T>(set).lanes),
      // Untangling works inwards from both ends, a whole vector at a time.
      view_{size, false, size % 2 == 0 && size >= 4 * lanes_, {}, nullptr, nullptr, {}},
      fft_(set, view_.inverse_packed ? size / 2 : size) {
  view_.fft = fft_.view();
  if (!view_.inverse_packed || view_.fft.chirp_re) {
    const GridLayout grid = choose_grid_layout(size, lanes_, fft_.cost());
    if (grid.height) view_.grid = grid_.emplace(grid, lanes_).view();
  }
  view_.packed = view_.inverse_packed && !grid_;
  if (!view_.inverse_packed) return;
  const Index plane = row_stride(size / 2);
  untangle_.resize(2 * plane);
  const auto roots = phasors(-2 * kPi / size, 0, size / 2 + 1);
  for (Index k = 0; k <= size / 2; ++k) {  // -i times the root
    untangle_[k] = static_cast<T>(roots[k].imag());
    untangle_[plane + k] = static_cast<T>(-roots[k].real());
  }
  view_.untangle_re = untangle_.data();
  view_.untangle_im = untangle_.data() + plane;
}

template <class T>
AlignedVector<T> RealFft<T>::arrange_window(const std::vector<double>& window) const {
  if (!view_.packed) {
    AlignedVector<T> arranged(row_stride(view_.size));
    std::copy(window.begin(), window.end(), arranged.begin());
    return arranged;
  }
  const Index half = view_.size / 2;
  const bool fused = !view_.fft.chirp_re;  // into the first pass
  const Index columns = fused ? view_.fft.smooth.columns : lanes_, rows = divide_up(half, columns);
  const Index radix = fused ? view_.fft.smooth.passes[0].radix : 1;
  AlignedVector<T> arranged(2 * lanes_ * rows);
  for (Index i = 0; i < rows; ++i) {
    const Index first = (i / radix + i % radix * (rows / radix)) * columns, place = 2 * lanes_ * i;
    for (Index column = 0; column < std::min(columns, half - first); ++column) {
      arranged[place + column] = static_cast<T>(window[2 * (first + column)] / 2);
      arranged[place + lanes_ + column] = static_cast<T>(window[2 * (first + column) + 1] / 2);
    }
  }
  return arranged;
}

template class Fft<float>;
template class Fft<double>;
template class RealFft<float>;
template class RealFft<double>;

}  // namespace pv
