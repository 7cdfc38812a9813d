// Tables that fold frequencies into pitch classes, and pitch classes into tonal space.
#pragma once

#include "options.h"
#include "tables/matrix.h"

namespace pv {

// A Gaussian bump around each pitch class, over the bins of an FFT (Ellis 2007).
Matrix chroma_filters(const KernelSet& kernels, double sr, Index n_fft, double tuning,
                      const ChromaFilterOptions& options);

// The pitch class, counted from C, of each of n_bins constant-Q bins.
std::vector<std::int32_t> cqt_pitch_classes(Index n_bins, const ChromaCqtOptions& options);

// The circles of fifths, minor thirds and major thirds (Harte, Sandler and Gasser 2006).
Matrix tonnetz_matrix(Index n_chroma);

}  // namespace pv
