// One tile of spectra, with what several families derive from it computed only once.
#pragma once

#include "base/workspace.h"
#include "tables/filterbank.h"

namespace pv {

template <class T>
class Block {
 public:
  Block(const Kernels<T>& kernels, Index bins, bool squared, Index mel_rows, Workspace& workspace)
      : kernels_(kernels),
        size_(bins * kernels.lanes),
        squared_(squared),
        raised_(workspace.take<T>(size_)),
        mel_(workspace.take<T>(mel_rows * kernels.lanes)) {}

  void load(const T* tile) {
    tile_ = tile;
    raised_power_ = kUnset;
    has_mel_ = false;
  }

  // Powers if squared(), or else magnitudes or the caller's own values.
  const T* tile() const { return tile_; }
  bool squared() const { return squared_; }

  // Magnitudes to the given power. The caller's own values are left as they are.
  const T* spectrum(double power) {
    if (!squared_ || power == 2) return tile_;
    if (power != raised_power_) kernels_.raise(tile_, size_, static_cast<T>(power / 2), raised_);
    raised_power_ = power;
    return raised_;
  }

  // A plan has one mel filterbank, so the arguments are the same on every call.
  const T* mel(const Filterbank<T>& filters, double power) {
    if (!has_mel_) filters.apply(spectrum(power), mel_);
    has_mel_ = true;
    return mel_;
  }

  const Filterbank<T>* chroma_filters = nullptr;  // at the clip's tuning

 private:
  const Kernels<T>& kernels_;
  Index size_;
  bool squared_, has_mel_ = false;
  const T* tile_ = nullptr;
  T *raised_, *mel_;
  double raised_power_ = kUnset;
};

}  // namespace pv
