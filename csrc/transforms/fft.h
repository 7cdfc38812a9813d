// FFT plans: the tables behind the views that the kernels take.
#pragma once

#include <optional>

#include "base/aligned.h"
#include "base/dispatch.h"
#include "base/workspace.h"
#include "transforms/grid_dft.h"

namespace pv {

template <class T>
class Fft {
 public:
  Fft(const KernelSet& set, Index size);
  Fft(const Fft&) = delete;

  const FftView<T>& view() const { return view_; }
  double cost() const { return cost_; }
  Index bytes() const { return bytes_of(twiddles_, row_offsets_, bluestein_); }

  // Starts with two planes that the caller may use as input and output.
  T* take_scratch(Workspace& workspace, Index extra = 0) const;
  // The same within scratch_size() values that start as zeros.
  Index scratch_size() const {
    return kSlack + 2 * (view_.plane_size + kernels_.lanes * view_.smooth.rows);
  }
  static T* scratch_in(T* zeros) { return zeros + kSlack; }

  // Planes need slack. Exchanging real and imaginary planes gives the unscaled inverse.
  void run(const T* in_re, const T* in_im, T* re, T* im, T* scratch) const {
    kernels_.fft(view_, in_re, in_im, re, im, scratch);
  }

 private:
  void build_passes(const FftLayout& layout);
  void build_bluestein(const KernelSet& set, Index length);

  const Kernels<T>& kernels_;
  AlignedVector<T> twiddles_, bluestein_;
  std::vector<std::int32_t> row_offsets_;
  FftView<T> view_{};
  double cost_;
};

template <class T>
class RealFft {
 public:
  RealFft(const KernelSet& set, Index size);

  const RealFftView<T>& view() const { return view_; }
  Index bytes() const { return fft_.bytes() + bytes_of(untangle_) + (grid_ ? grid_->bytes() : 0); }
  Index scratch_size() const { return fft_.scratch_size() + grid_work(); }
  T* take_scratch(Workspace& workspace) const { return fft_.take_scratch(workspace, grid_work()); }

  // An analysis window of the FFT's size, in the order and scale that the kernels read.
  AlignedVector<T> arrange_window(const std::vector<double>& window) const;

 private:
  Index grid_work() const { return grid_ ? grid_->work_size() : 0; }

  Index lanes_;
  RealFftView<T> view_;
  Fft<T> fft_;
  AlignedVector<T> untangle_;
  std::optional<GridDft<T>> grid_;
};

}  // namespace pv
