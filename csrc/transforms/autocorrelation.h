// A signal's products with its own past, by way of its power spectrum.
#pragma once

#include "plan.h"
#include "transforms/stft.h"

namespace pv {

template <class T>
class Autocorrelator {
 public:
  // A signal's length and its longest lag may add up to `span`.
  Autocorrelator(const KernelSet& set, Index span);

  Index bytes() const { return fft_.bytes() + bytes_of(inverse_window_); }

  struct Scratch {
    T *padded, *powers, *zeros, *lags, *fft;
  };
  // For signals of one length.
  Scratch take_scratch(Workspace& workspace) const;

  // The sums from lag 0 on, which lie in the scratch.
  const T* run(const T* samples, Index n, const Scratch& scratch) const;

 private:
  const Kernels<T>& kernels_;
  Index size_;
  WindowedFft<T> fft_;
  AlignedVector<T> inverse_window_;
};

constexpr Index kLongestAutocorrelation = Index{1} << 22;

// A signal to as many of its lags as the output holds.
PlanPtr make_autocorrelation(const Target&, Index span);

}  // namespace pv
