// From mel bands back to the non-negative spectrum that fits them best.
#pragma once

#include "plan.h"

namespace pv {

// Bands, row-major, to the bins' magnitudes, column-major. The bands are sums of magnitudes
// raised to the options' power.
PlanPtr make_mel_inverse(const Target&, double sr, Index n_fft, const MelOptions&);

}  // namespace pv
