// The shape of the spectrum at each step, in the terms of GeMAPS (Eyben et al. 2016).
#pragma once

#include "measures/signal.h"
#include "tables/filterbank.h"
#include "transforms/stft.h"

namespace pv {

constexpr int kTimbreMfccs = 20, kTimbreBands = 30;

// In dB, but slopes are in dB an octave.
struct Timbre {
  float levels[kTimbreBands];  // of the mel bands
  float mfccs[kTimbreMfccs];   // from the first on
  float alpha_ratio;           // the energy from 1 to 5 kHz over that below
  float hammarberg;            // the strongest band below 2 kHz over the strongest up to 5 kHz
  float low_slope, mid_slope;  // up to 500 Hz, and from there to 1,500 Hz
};

// A harmonic's level over another's, in dB.
struct HarmonicDifferences {
  float h1_h2, h1_a1, h1_a3;  // A1 and A3 are the strongest near the first and third formants
};

template <class T>
class TimbreMeter {
 public:
  TimbreMeter(const KernelSet& set, double sr);

  // Of scratch that starts as zeros.
  Index scratch_size() const;
  Index bytes() const { return fft_.bytes() + bands_.bytes() + shapes_.bytes(); }

  // For up to a tile's worth of centres.
  void measure(const Signal<T>& signal, const Index* centres, Index count, Timbre* out,
               T* scratch) const;
  // In one of the spectra that `measure` has just left in the scratch.
  HarmonicDifferences harmonics(Index lane, double pitch, double f1, double f3,
                                const T* scratch) const;

 private:
  Matrix band_matrix() const;
  Matrix shape_matrix() const;
  Index bands_below(double hz) const;

  const Kernels<T>& kernels_;
  Index n_fft_;
  double bin_hz_;
  std::vector<double> edges_;  // of the bands, each of which spans three
  Index n_bins_;
  WindowedFft<T> fft_;
  Filterbank<T> bands_, shapes_;
};

}  // namespace pv
