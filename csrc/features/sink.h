// Where the tiles of one family go: into a matrix, into running sums, or both.
#pragma once

#include <numeric>
#include <vector>

#include "base/array.h"
#include "base/workspace.h"

namespace pv {

// The rows of a matrix from some row on.
template <class T>
struct RowsOf {
  T* data = nullptr;
  Index stride = 0;  // between rows, or if column-major between columns
  bool column_major = false;

  RowsOf from_row(Index row) const {
    return {data + row * (column_major ? 1 : stride), stride, column_major};
  }
};

template <class T>
class Sink {
 public:
  // With `has_gaps`, a value of 0 is left out of its row's sums.
  Sink(const Kernels<T>& kernels, Index n_rows, bool has_gaps)
      : kernels_(&kernels), n_rows_(n_rows), has_gaps_(has_gaps) {}

  // Frame `first_frame` goes into the first column.
  void keep_frames(const RowsOf<T>& frames, Index first_frame = 0) {
    frames_ = frames;
    first_frame_ = first_frame;
  }

  void keep_sums(bool squares, Workspace& workspace) {
    sums_ = workspace.take_zeros<double>(n_rows_ * kernels_->lanes);
    if (has_gaps_) n_missing_ = workspace.take_zeros<Index>(n_rows_);
    if (squares) squares_ = workspace.take_zeros<double>(n_rows_ * kernels_->lanes);
  }

  // Has finish() write the means into the first column, and the deviations into any second one.
  void pool_into(const RowsOf<T>& pooled, Workspace& workspace) {
    pooled_ = pooled;
    keep_sums(pooled.stride > 1, workspace);
  }

  bool keeps_frames() const { return frames_.data != nullptr; }

  void write(const T* tile, Index first_frame, Index n_frames) {
    const Index column = first_frame - first_frame_, stride = frames_.stride;
    if (frames_.column_major)
      kernels_->tile_to_rows(tile, n_rows_, n_frames, frames_.data + column * stride, stride);
    else if (frames_.data)
      kernels_->store_tile(tile, n_rows_, n_frames, frames_.data + column, stride);
    if (!sums_) return;
    kernels_->sum_tile(tile, n_rows_, n_frames, sums_, squares_);
    n_summed_ += n_frames;
    for (Index row = 0; has_gaps_ && row < n_rows_; ++row, tile += kernels_->lanes)
      n_missing_[row] += std::count(tile, tile + n_frames, T{});
  }

  // One value for each row, as the only frame.
  void write_statistics(const std::vector<double>& values, Workspace& workspace) {
    const Workspace::Scope scope(workspace);
    T* tile = workspace.take_zeros<T>(n_rows_ * kernels_->lanes);
    for (Index row = 0; row < n_rows_; ++row)
      tile[row * kernels_->lanes] = static_cast<T>(values[row]);
    write(tile, 0, 1);
  }

  // 0 if there is no frame to take it of.
  double mean(Index row) const { return average(sums_, row); }

  void clear_sums() {
    std::fill_n(sums_, n_rows_ * kernels_->lanes, 0.0);
    if (squares_) std::fill_n(squares_, n_rows_ * kernels_->lanes, 0.0);
    if (has_gaps_) std::fill_n(n_missing_, n_rows_, 0);
    n_summed_ = 0;
  }

  void finish() const {
    for (Index row = 0; pooled_.data && row < n_rows_; ++row) {
      T* out = pooled_.from_row(row).data;
      const double centre = mean(row);
      out[0] = static_cast<T>(centre);
      if (squares_)
        out[1] = static_cast<T>(std::sqrt(std::max(0.0, average(squares_, row) - centre * centre)));
    }
  }

 private:
  double average(const double* sums, Index row) const {
    const double* lanes = sums + row * kernels_->lanes;
    const Index n_values = n_summed_ - (has_gaps_ ? n_missing_[row] : 0);
    return std::accumulate(lanes, lanes + kernels_->lanes, 0.0) / std::max<Index>(n_values, 1);
  }

  const Kernels<T>* kernels_;
  Index n_rows_;
  bool has_gaps_;
  RowsOf<T> frames_, pooled_;
  Index first_frame_ = 0, n_summed_ = 0;
  double *sums_ = nullptr, *squares_ = nullptr;
  Index* n_missing_ = nullptr;
};

}  // namespace pv
