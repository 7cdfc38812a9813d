// Work on whole arrays that needs no tables, and so no plan.
#pragma once

#include "features/decibels.h"
#include "plan.h"

namespace pv {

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

}  // namespace pv
