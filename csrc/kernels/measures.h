// The table of the kernels behind the measures of a voice.
#pragma once

#include "kernels/cepstral_peak.h"
#include "kernels/formants.h"
#include "kernels/likeness.h"
#include "kernels/pitch_candidates.h"

namespace pv::PV_ISA {

template <class T>
constexpr MeasureKernels<T> measure_kernels() {
  return {pitch_candidates<T>, fit_formants<T>, likeness<T>, cepstral_prominence<T>};
}

}  // namespace pv::PV_ISA
