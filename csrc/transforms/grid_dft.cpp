#include "transforms/grid_dft.h"

#include "tables/window.h"

namespace pv {

template <class T>
GridDft<T>::GridDft(GridLayout layout, Index lanes) : height_(layout.height), width_(layout.width) {
  const Index size = height_ * width_, n_down = height_ / 2 + 1, n_across = width_ / 2 + 1;
  work_size_ = 2 * n_down * round_up(width_, lanes) + 8 * lanes * n_across;
  const auto roots = phasors(-2 * kPi / size, 0, size);
  // A point that is its own mirror is counted twice by the folding.
  const auto weight = [](Index j, Index n) { return j == 0 || 2 * j == n ? 0.5 : 1.0; };
  // Writes the roots of step * first, step * (first + 1) and so on.
  const auto fill = [&](T* re, T* im, Index n, Index first, Index step, double scale) {
    for (Index i = 0, turn = first * step % size; i < n; ++i, turn += step) {
      if (turn >= size) turn -= size;
      re[i] = static_cast<T>(scale * roots[turn].real());
      im[i] = static_cast<T>(scale * roots[turn].imag());
    }
  };

  down_.resize(round_up(n_down, 2 * lanes) * (2 * n_down + 4 * n_across));
  T* out = down_.data();
  for (Index block = 0; block < n_down; block += 2 * lanes) {
    for (Index row = 0; row < n_down; ++row, out += 4 * lanes)
      fill(out, out + 2 * lanes, 2 * lanes, block, row * width_, weight(row, height_));
    for (Index j = 0; j < n_across; ++j) {
      for (const Index first : {block, block + lanes}) {
        for (const Index column : {j, (width_ - j) % width_}) {
          fill(out, out + lanes, lanes, first, column, weight(j, width_));
          out += 2 * lanes;
        }
      }
    }
  }

  across_.resize(2 * round_up(n_across, 2) * n_across);
  out = across_.data();
  for (Index pair = 0; pair < n_across; pair += 2)
    for (Index j = 0; j < n_across; ++j, out += 4) fill(out, out + 2, 2, pair, j * height_, 1);
}

template class GridDft<float>;
template class GridDft<double>;

}  // namespace pv
