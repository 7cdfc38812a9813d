// Where the tiles of one family go: into the rows of a matrix, or into their means.
#pragma once

#include <numeric>

#include "base/array.h"
#include "base/workspace.h"

namespace pv {

template <class T>
class Sink {
 public:
  // Writes rows [first_row, first_row + n_rows) of one channel of `out`.
  Sink(const Kernels<T>& kernels, const Array& out, Index channel, Index first_row, Index n_rows,
       bool pooled, Workspace& workspace)
      : kernels_(&kernels),
        out_(out.channel<T>(channel) + first_row * out.columns),
        stride_(out.columns),
        n_rows_(n_rows),
        sums_(pooled ? workspace.take_zeros<double>(n_rows * kernels.lanes) : nullptr) {}

  bool pooled() const { return sums_ != nullptr; }

  void write(const T* tile, Index first_frame, Index n_frames) {
    if (sums_) kernels_->sum_tile(tile, n_rows_, n_frames, sums_);
    else kernels_->store_tile(tile, n_rows_, n_frames, out_ + first_frame, stride_);
    n_written_ += n_frames;
  }

  void finish() const {
    if (!sums_) return;
    const Index lanes = kernels_->lanes;
    for (Index row = 0; row < n_rows_; ++row) {
      const double* sums = sums_ + row * lanes;
      out_[row * stride_] = static_cast<T>(std::accumulate(sums, sums + lanes, 0.0) / n_written_);
    }
  }

 private:
  const Kernels<T>* kernels_;
  T* out_;
  Index stride_, n_rows_, n_written_ = 0;
  double* sums_;
};

}  // namespace pv
