// What the measures of a voice read: samples by their place in the whole recording.
#pragma once

#include "transforms/framing.h"

namespace pv {

// A whole clip, or the part that a stream still holds.
template <class T>
struct Signal {
  const T* samples;
  Index length;
  Index origin = 0;  // the place of samples[0]

  Index end() const { return origin + length; }

  // The n samples from `start` on, with slack, put into `staging` if need be. Past the ends the
  // edge samples repeat, so that an offset makes no step.
  const T* read(const Kernels<T>& kernels, Index start, Index n, T* staging) const {
    start -= origin;
    if (start >= 0 && start + n + kSlack <= length) return samples + start;
    FrameReader<T> reader(kernels, {n, 1, 0, 0, PadMode::edge}, staging);
    return reader.read_again(samples, length, start);
  }

  // The same with their mean taken off, always in `out`.
  const T* read_centred(const Kernels<T>& kernels, Index start, Index n, T* out) const {
    const T* values = read(kernels, start, n, out);
    kernels.condition_frame(values, n, kernels.sum(values, n) / n, 0, out);
    return out;
  }
};

// The times at which a voice is tracked: about every 10 ms, and at each frame's centre.
class Steps {
 public:
  Steps(double sr, const Framing& frames)
      : hop_(frames.hop),
        per_frame_(std::clamp<Index>(std::lrint(frames.hop / (sr * 0.01)), 1, frames.hop)),
        first_centre_(frames.length / 2 - frames.lead),
        seconds_(static_cast<double>(hop_) / per_frame_ / sr) {}

  double seconds() const { return seconds_; }
  Index of_frame(Index frame) const { return frame * per_frame_; }
  Index centre(Index step) const { return first_centre_ + step * hop_ / per_frame_; }
  // The first step at or after a sample.
  Index from_sample(Index sample) const {
    return divide_up(std::max<Index>(sample - first_centre_, 0) * per_frame_, hop_);
  }
  // The most samples that n steps can span.
  Index span(Index n) const { return divide_up(n * hop_, per_frame_); }

 private:
  Index hop_, per_frame_, first_centre_;
  double seconds_;
};

// A value for each of the latest steps.
template <class Value>
class Ring {
 public:
  Ring(Index capacity, Workspace& workspace) {
    while (mask_ + 1 < capacity) mask_ = 2 * mask_ + 1;
    values_ = workspace.take<Value>(mask_ + 1);
  }
  Value& operator[](Index step) const { return values_[step & mask_]; }

 private:
  Index mask_ = 0;
  Value* values_;
};

// About -100 dB: below the last bit of 16-bit audio.
constexpr double kSilentPower = 1e-10;
// In one unit of a power's natural logarithm.
constexpr double kDecibels = 4.342944819032518;

// 0 up to `from` and 1 from `to` on, whichever is the larger.
template <class T>
T ramp(T x, T from, T to) {
  return std::clamp<T>((x - from) / (to - from), 0, 1);
}

// The first size from n on with no prime factor above 5. Unlike the quickest size, it is the same
// on every processor, and so are the bins.
inline Index smooth_size(Index n) {
  for (;; ++n) {
    Index rest = n;
    for (const Index factor : {2, 3, 5})
      while (rest % factor == 0) rest /= factor;
    if (rest == 1) return n;
  }
}

// exp(-steepness x^2) for x from -1/2 to 1/2, lowered to end at zero.
inline std::vector<double> gaussian_window(Index length, double steepness) {
  std::vector<double> window(length);
  for (Index i = 0; i < length; ++i) {
    const double x = (i + 0.5) / length - 0.5;
    window[i] = std::exp(-steepness * x * x) - std::exp(-steepness / 4);
  }
  return window;
}

}  // namespace pv
