// The fundamental frequency of each frame, by YIN on an autocorrelation from the FFT.
#pragma once

#include "features/stage.h"

namespace pv {

template <class T>
class PitchStage final : public Stage<T> {
 public:
  enum class Method {
    librosa,  // on the plan's own frames; every frame gets a frequency
    voiced,   // on frames of its own with the same centres; 0 where the sound is not periodic
  };

  PitchStage(const KernelSet& set, double sr, const Framing& plan, const PitchOptions& options,
             Method method);

  const T* measure(Block<T>& block, T* scratch) const override;
  Index bytes() const override { return fft_.bytes() + bytes_of(inverse_window_); }

 private:
  // Where each buffer starts in the scratch.
  struct Layout {
    Index fft_size, row_size;
    Index staging, padded, powers, zeros, correlation, fft, rows, tiles, size;
  };
  struct Setup {
    Framing framing;
    PeriodSearch search;
    Layout layout;
  };

  static Setup set_up(const KernelSet& set, double sr, const Framing& plan,
                      const PitchOptions& options, Method method);
  PitchStage(const KernelSet& set, double sr, const PitchOptions& options, Method method,
             const Setup& setup);
  void correlate(const T* frame, T* scratch, T* rows) const;

  const Kernels<T>& kernels_;
  double sr_, voicing_threshold_;
  Method method_;
  Setup setup_;
  WindowedFft<T> fft_;
  AlignedVector<T> inverse_window_;
};

}  // namespace pv
