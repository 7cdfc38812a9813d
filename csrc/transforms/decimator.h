// Halving the sample rate with the response of soxr's "HQ" setting, which librosa's constant-Q
// transform uses. A short half-band filter would do inside a clip, but its different ringing at
// the two ends moves the result by up to 5 %.
#pragma once

#include "transforms/fft.h"

namespace pv {

// A signal that may go on for `margin` samples before its start and after its end.
template <class T>
struct Signal {
  const T* samples;
  Index length;
  Index margin = 0;
};

template <class T>
class Decimator {
 public:
  static constexpr Index kMargin = 96;  // of the output, which holds the filter's ringing

  Decimator(const KernelSet& set, double gain);

  Index bytes() const { return forward_.bytes() + inverse_.bytes() + bytes_of(response_); }
  static Index buffer_size(Index n_samples) { return divide_up(n_samples, 2) + 2 * kMargin; }

  // `buffer` may be the one that holds the input, if that came from this function.
  Signal<T> run(const Signal<T>& in, T* buffer, Workspace& workspace) const;

 private:
  const Kernels<T>& kernels_;
  Fft<T> forward_, inverse_;
  AlignedVector<T> response_;
};

}  // namespace pv
