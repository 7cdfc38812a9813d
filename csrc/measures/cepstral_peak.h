// Smoothed cepstral peak prominence (Hillenbrand and Houde 1996): how clearly harmonics stand out.
#pragma once

#include "measures/signal.h"
#include "transforms/stft.h"

namespace pv {

template <class T>
class CepstralPeak {
 public:
  CepstralPeak(const KernelSet& set, double sr);

  Index reach() const { return length_ / 2 + span_ / 2 + 2; }
  // Of scratch that starts as zeros.
  Index scratch_size() const;
  Index bytes() const { return spectrum_.bytes() + cepstrum_.bytes(); }

  // In dB, or 0 in silence, for up to a tile's worth of centres.
  const T* measure(const Signal<T>& signal, const Index* centres, Index count, T* scratch) const;
  // The same from the cepstra at the two ends of each span. Spans that touch share one.
  const T* measure_spans(const Signal<T>& signal, const Index* begins, const Index* ends,
                         Index count, T* scratch) const;

 private:
  // Writes the power cepstrum, and returns whether there is any sound.
  bool cepstrum_at(const Signal<T>& signal, Index centre, T* out, T* scratch) const;

  const Kernels<T>& kernels_;
  Index length_, span_;  // two cepstra, this far apart around a centre, are averaged
  Index band_bins_;      // the spectrum's last bin that counts
  WindowedFft<T> spectrum_, cepstrum_;
  CepstralSearch search_;
};

}  // namespace pv
