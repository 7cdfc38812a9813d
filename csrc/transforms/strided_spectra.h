// The STFT and its inverse on one channel of the caller's spectra, wherever those lie in memory.
#pragma once

#include "plan.h"

namespace pv {

struct StridedSpectra {
  void* data;
  Index n_bins, n_frames;
  Index bin_step, frame_step;  // in complex values
  bool float64;
};

// `stft` and `istft` are plans of those kinds, for the target's type.
void stft_into(const Target&, const Plan& stft, const Array& signal, const StridedSpectra& out,
               Workspace& workspace);
void istft_into(const Target&, const Plan& istft, const StridedSpectra& spectra, const Array& out,
                Workspace& workspace);

}  // namespace pv
