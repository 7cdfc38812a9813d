// Halving the sample rate with the response of soxr's "HQ" setting, which librosa's constant-Q
// transform uses. A short half-band filter would do inside a clip, but its different ringing at
// the two ends moves the result by up to 5 %.
#pragma once

#include "transforms/fft.h"

namespace pv {

// A Kaiser-windowed sinc.
struct Lowpass {
  Index half_length;
  double cutoff;  // as a share of Nyquist
  double beta;
};

// Fitted to soxr's impulse responses: that of a single halving, within 5e-5 in gain, and that of
// the stages before the last when it divides the rate by 4 or more.
constexpr Lowpass kSoxrLastStage{192, 0.47843591, 12.84190468};
constexpr Lowpass kSoxrEarlyStage{17, 0.5, 13};

template <class T>
class Decimator {
 public:
  Decimator(const KernelSet& set, const Lowpass& filter, double gain);

  Index bytes() const { return forward_.bytes() + inverse_.bytes() + bytes_of(response_); }

  // `out` may be `in`.
  void run(const T* in, Index n_in, T* out, Index n_out, Workspace& workspace) const;

 private:
  const Kernels<T>& kernels_;
  Index guard_;  // outputs at each end of a block that wrap around
  Fft<T> forward_, inverse_;
  AlignedVector<T> response_;
};

}  // namespace pv
