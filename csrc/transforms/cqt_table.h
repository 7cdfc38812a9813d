// The filters of a constant-Q transform at one tuning, octave by octave (Schörkhuber and
// Klapuri 2010). Each octave is a sparse matrix on the FFT of unwindowed frames.
#pragma once

#include <memory>

#include "transforms/stft.h"

namespace pv {

template <class T>
struct OctaveFilters {
  Index n_fft;
  Band support;             // the FFT bins that any filter reads
  std::vector<Band> bands;  // counted from support.begin
  AlignedVector<T> weights;
};

template <class T>
struct Octave {
  Index first_bin;
  Index halvings;  // of the sample rate, before this octave
  std::shared_ptr<const OctaveFilters<T>> filters;
  std::shared_ptr<const WindowedFft<T>> fft;
};

// How often the rate is halved before each octave, from the top down.
std::vector<Index> octave_halvings(double sr, const CqtOptions& options, double tuning);

template <class T>
struct CqtTable {
  // FFT plans are shared with `similar` where it has them.
  CqtTable(const KernelSet& set, double sr, const CqtOptions& options, double tuning,
           const CqtTable* similar);

  std::vector<Octave<T>> octaves;  // from the top down
  Index filter_bytes = 0, fft_bytes = 0;
};

}  // namespace pv
