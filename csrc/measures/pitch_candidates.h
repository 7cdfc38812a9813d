// What each step of a recording says about its pitch, before any is chosen.
#pragma once

#include "measures/signal.h"

namespace pv {

struct PitchEvidence {
  float octaves[kPitchCandidates];  // log2 of each candidate in Hz, the likeliest first
  float heights[kPitchCandidates];  // its correlation, or 0 where there is none
  float clarity;                    // the share of the low band that is periodic
  float level;                      // of the low band, in dB of full scale
  float rise;                       // in dB over the last few milliseconds
  float prominence;                 // in dB over the level of the whole frame
};

template <class T>
class PitchCandidates {
 public:
  PitchCandidates(const Kernels<T>& kernels, double sr, const PitchOptions& options);
  PitchCandidates(const PitchCandidates&) = delete;

  // How many samples it reads on either side of a centre.
  Index reach() const { return length_ / 2; }
  Index scratch_size() const;
  Index bytes() const { return bytes_of(taps_); }

  // For up to a tile's worth of centres.
  void measure(const Signal<T>& signal, const Index* centres, Index count, PitchEvidence* out,
               T* scratch) const;

 private:
  const Kernels<T>& kernels_;
  std::vector<T> taps_;
  PitchSearch<T> search_;
  Index length_;
  float rate_octaves_;
};

}  // namespace pv
