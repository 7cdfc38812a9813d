// The harmonic part of a signal, by median filtering of its spectrogram (Fitzgerald 2010).
#pragma once

#include <functional>

#include "transforms/istft.h"

namespace pv {

template <class T>
class Harmonic {
 public:
  // Sees each tile of the signal's magnitude spectrogram, in order.
  using Observer = std::function<void(T* tile, Index first_frame, Index n_frames)>;

  // Without `precise`, errors are relative to the input, which may be far louder than the result.
  Harmonic(const KernelSet& set, const StftOptions& stft, const HarmonicOptions& options,
           bool precise);

  Index bytes() const {
    return analysis_.bytes() + (own_inverse_ ? own_inverse_->bytes() : 0) + synthesis_.bytes();
  }

  // Holds only the spectra that one run of medians spans, whatever the signal's length.
  void run(const T* samples, Index n, T* out, Workspace& workspace,
           const Observer& observer = nullptr) const;

 private:
  class Run;

  const Kernels<T>& kernels_;
  Framing framing_;
  HarmonicOptions options_;
  SoftMask mask_;
  Stft<T> analysis_;
  std::optional<RealFft<T>> own_inverse_;
  SynthesisWindow<T> synthesis_;
};

}  // namespace pv
