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

template <class T>
class IstftPlan final : public Plan {
 public:
  IstftPlan(const KernelSet& set, const StftOptions& options)
      : kernels_(kernels_for<T>(set)),
        framing_(Framing::of(options)),
        fft_(set, options.n_fft),
        window_(padded_window(options)) {}

  Index input_rows() const override { return framing_.length / 2 + 1; }
  Index rows() const override { return 1; }
  Index columns(Index n_frames) const override { return framing_.span(n_frames); }
  Index bytes() const override { return fft_.bytes() + window_.bytes(); }

  OverlapAdder<T> adder(Index n_frames, T* out, Index length, Workspace& workspace) const {
    return {kernels_, framing_, fft_, window_, n_frames, out, length, workspace};
  }

 private:
  bool any_output_length() const override { return true; }

  void compute(const Array& in, const Array& out, Workspace& workspace) const override;

  const Kernels<T>& kernels_;
  Framing framing_;
  RealFft<T> fft_;
  SynthesisWindow<T> window_;
};

}  // namespace pv
