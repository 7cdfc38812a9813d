// From spectra back to samples, by weighted overlap-add (Griffin and Lim 1984).
#pragma once

#include "transforms/stft.h"

namespace pv {

template <class T>
struct SynthesisWindow {
  explicit SynthesisWindow(const std::vector<double>& window);
  Index bytes() const { return bytes_of(scaled, squared); }

  AlignedVector<T> scaled;  // by the inverse FFT's 1 / n
  AlignedVector<T> squared;
};

// Builds one channel of `length` samples from `n_frames` spectra, given in order.
template <class T>
class OverlapAdder {
 public:
  OverlapAdder(const Kernels<T>& kernels, const Framing& framing, const RealFft<T>& fft,
               const SynthesisWindow<T>& window, Index n_frames, T* out, Index length,
               Workspace& workspace);

  // The rows need slack, and are changed.
  void add(T* re, T* im);

 private:
  void write_finished(Index count);

  const Kernels<T>& kernels_;
  const Framing& framing_;
  const RealFft<T>& fft_;
  const SynthesisWindow<T>& window_;
  Index n_frames_, length_, shift_;
  T *out_, *scratch_;
  // Sums of frames and of squared windows, both from the start of the latest frame.
  T *sum_, *weights_;
  T* gains_;
  Index frame_ = 0, written_ = 0;
};

}  // namespace pv
