// The formants of each step as they would be in vocal tracts of several lengths.
//
// Each tract has a ceiling below which it has five resonances, and is fitted to that part of the
// spectrum alone (selective linear prediction, Makhoul 1975), so one transform serves them all.
#pragma once

#include "measures/signal.h"
#include "tables/filterbank.h"
#include "transforms/stft.h"

namespace pv {

constexpr int kTracts = 8;

// In Hz, from a large man's to a small child's.
inline double tract_ceiling(int tract) {
  return 4300 * std::pow(7200.0 / 4300, tract / (kTracts - 1.0));
}

struct FormantEvidence {
  float rows[kFormantRows][kTracts];  // see FormantRow
};

template <class T>
class FormantCandidates {
 public:
  FormantCandidates(const KernelSet& set, double sr);

  Index reach() const { return length_ / 2 + 1; }
  // Of scratch that starts as zeros.
  Index scratch_size() const;
  Index bytes() const { return fft_.bytes() + wide_.cosines.bytes() + narrow_.cosines.bytes(); }

  // For up to a tile's worth of centres.
  void measure(const Signal<T>& signal, const Index* centres, Index count,
               FormantEvidence* const* out, T* scratch) const;

 private:
  // The tracts, as far as sound with nothing above some frequency shows them.
  struct Models {
    std::vector<FormantModel> tracts;
    Filterbank<T> cosines;  // from powers to each tract's autocorrelation
  };

  Models models_up_to(double highest_hz) const;
  bool is_narrow(const T* powers) const;

  const Kernels<T>& kernels_;
  Index length_, n_fft_;
  double bin_hz_;
  Index n_bins_;
  WindowedFft<T> fft_;
  Models wide_, narrow_;
};

}  // namespace pv
