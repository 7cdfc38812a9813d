// Triangular filters on the mel scale: Slaney's (linear below 1 kHz) or HTK's.
#pragma once

#include "options.h"
#include "tables/matrix.h"

namespace pv {

double hz_to_mel(double hz, bool htk);
double mel_to_hz(double mel, bool htk);

Matrix mel_filters(double sr, Index n_fft, const MelOptions& options);

// A message for the user if some filters cover no bin, or else an empty string.
std::string empty_filter_warning(const Matrix& filters);

}  // namespace pv
