// The tables of kernels/grid_dft.h.
#pragma once

#include "base/aligned.h"
#include "transforms/fft_layout.h"

namespace pv {

template <class T>
class GridDft {
 public:
  GridDft(GridLayout layout, Index lanes);
  GridDft(const GridDft&) = delete;

  GridDftView<T> view() const { return {height_, width_, down_.data(), across_.data()}; }
  Index bytes() const { return bytes_of(down_, across_); }
  Index work_size() const { return work_size_; }

 private:
  Index height_, width_, work_size_;
  AlignedVector<T> down_, across_;
};

}  // namespace pv
