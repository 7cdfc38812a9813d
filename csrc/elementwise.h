// Work on whole arrays that needs no tables, and so no plan.
#pragma once

#include "base/denormals.h"
#include "features/decibels.h"
#include "kernels/signal_api.h"
#include "plan.h"

namespace pv {

// Calls body(kernels, T{}) for the target's type.
template <class Body>
void with_kernels(const Target& target, const Body& body) {
  const FlushDenormals flush;
  if (target.float64) body(target.kernels->f64, double{});
  else body(target.kernels->f32, float{});
}

void check_signal(const Target&, const Array& signal);

// `refs` holds one reference value for each channel; each channel has its own floor.
void to_decibels(const Target&, const Array& in, bool amplitudes, const double* refs, double amin,
                 const FloorOptions&, const Array& out);

// `states` holds the filter's initial state for each channel, or is null for librosa's default.
void preemphasis(const Target&, const Array& in, double coef, const double* states,
                 const Array& out);

void deemphasis(const Target&, const Array& in, double coef, const double* states,
                const Array& out);

// n complex values to magnitudes and unit phasors.
void split_polar(const Target&, const void* values, Index n, void* magnitudes, void* phasors);

// The filter of linear prediction for each channel, by Burg's method. `out` sets the order.
void burg(const Target&, const Array& in, const Array& out, Workspace& workspace);

// Per-channel energy normalisation of float64 series, each by the smoothed level of its `ref`.
// `states` holds the smoothing filter's state for each, and is updated.
void pcen(const Target&, const Array& in, const Array& ref, double* states, const GainControl&,
          const Array& out);

}  // namespace pv
