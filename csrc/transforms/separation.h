// A signal's harmonic and percussive parts: its STFT, masked and turned back into samples.
#pragma once

#include <functional>

#include "transforms/istft.h"
#include "transforms/medians.h"

namespace pv {

template <class T>
class Separation {
 public:
  // Sees each tile of the signal's magnitude spectrogram, in order.
  using Observer = std::function<void(T* tile, Index first_frame, Index n_frames)>;

  // Without `precise`, errors are relative to the input, which may be far louder than a part.
  Separation(const KernelSet& set, const StftOptions& stft, const SeparationOptions& options,
             bool precise);

  Index parts() const { return masks_.count(); }
  Index bytes() const {
    return analysis_.bytes() + (own_inverse_ ? own_inverse_->bytes() : 0) + synthesis_.bytes();
  }

  // Writes n samples of each part in turn.
  void run(const T* samples, Index n, T* out, Workspace& workspace,
           const Observer& observer = nullptr) const;

 private:
  const Kernels<T>& kernels_;
  SeparationOptions options_;
  Masks masks_;
  Stft<T> analysis_;
  std::optional<RealFft<T>> own_inverse_;
  SynthesisWindow<T> synthesis_;
};

}  // namespace pv
