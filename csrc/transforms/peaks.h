// The refined peaks of each tile of a spectrogram.
#pragma once

#include "transforms/spectrum_source.h"

namespace pv {

PeakSearch peak_search(const SpectrumOptions& spectrum, const TuningOptions& options, Index n_bins);

template <class T>
class PeakFinder {
 public:
  PeakFinder(const Kernels<T>& kernels, const PeakSearch& search, Workspace& workspace)
      : capacity(divide_up(search.end - search.begin, 2) * kernels.lanes + kSlack),
        positions(workspace.take<std::int32_t>(capacity)),
        frequencies(workspace.take<T>(capacity)),
        kernels_(kernels),
        search_(search),
        scratch_(workspace.take<T>(2 * capacity)) {}

  // Returns the number of peaks. `heights` has room for `capacity`. With `squared`, the peaks are
  // those of the tile's square roots.
  Index find(T* tile, Index n_frames, bool squared, T* heights) {
    if (search_.begin == search_.end) return 0;
    return kernels_.find_peaks(tile, n_frames, search_, squared, positions, heights, frequencies,
                               scratch_);
  }

  const Index capacity;
  std::int32_t* const positions;  // in the tile
  T* const frequencies;

 private:
  const Kernels<T>& kernels_;
  PeakSearch search_;
  T* scratch_;
};

}  // namespace pv
