// A matrix packed for multiplication with tiles.
#pragma once

#include <algorithm>

#include "base/aligned.h"
#include "tables/matrix.h"

namespace pv {

template <class T>
class Filterbank {
 public:
  Filterbank(const Kernels<T>& kernels, const Matrix& matrix)
      : kernels_(&kernels), rows_(length_of(matrix.rows)) {
    Index n_weights = 0;
    for (const BandedRow& row : matrix.rows) n_weights += length_of(row.weights);
    group_size_ = 2 * n_weights > rows_ * matrix.columns ? kWideGroup : kNarrowGroup;
    for (Index first = 0; first < rows_; first += group_size_)
      pack(&matrix.rows[first], std::min<Index>(group_size_, rows_ - first));
    weights_.shrink_to_fit();
  }

  Index rows() const { return rows_; }
  // The rows that `apply` writes; those past rows() are zero.
  Index padded_rows() const { return round_up(rows_, group_size_); }
  Index bytes() const { return bytes_of(bands_, weights_); }

  void apply(const T* tile, T* out) const {
    kernels_->apply_filterbank({group_size_, length_of(bands_), bands_.data(), weights_.data()},
                               tile, out);
  }

 private:
  void pack(const BandedRow* group, Index n_rows) {
    Index begin = kMaxTableValues, end = 0;
    for (Index i = 0; i < n_rows; ++i) {
      if (group[i].weights.empty()) continue;
      begin = std::min(begin, group[i].begin);
      end = std::max(end, group[i].end());
    }
    begin = std::min(begin, end);
    bands_.push_back({static_cast<std::int32_t>(begin), static_cast<std::int32_t>(end)});
    const Index offset = length_of(weights_);
    weights_.resize(offset + (end - begin) * group_size_);
    for (Index i = 0; i < n_rows; ++i) {
      Index place = offset + (group[i].begin - begin) * group_size_ + i;
      for (const double weight : group[i].weights) {
        // Denormal weights would add nothing but time.
        weights_[place] =
            std::abs(weight) < std::numeric_limits<T>::min() ? 0 : static_cast<T>(weight);
        place += group_size_;
      }
    }
  }

  const Kernels<T>* kernels_;
  Index rows_;
  int group_size_;
  std::vector<Band> bands_;
  AlignedVector<T> weights_;
};

}  // namespace pv
