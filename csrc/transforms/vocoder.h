// A phase vocoder (Flanagan and Golden 1966): spectra at another pace, with each bin's phase
// advancing as fast as before.
#pragma once

#include "plan.h"

namespace pv {

struct VocoderOptions {
  double rate = 1;
  Index n_fft = 2048, hop_length = 512;
};

// Complex spectra to complex spectra, both column-major.
PlanPtr make_vocoder(const Target&, Index n_bins, const VocoderOptions&);

// Signal to signal, through plans of the STFT and its inverse for the target's type. It has no
// tables of its own, so that each call may have a new rate.
PlanPtr make_stretch(const Target&, const PlanPtr& stft, const PlanPtr& istft,
                     const VocoderOptions&);

}  // namespace pv
