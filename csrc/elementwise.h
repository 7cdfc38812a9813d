// Work on whole arrays that needs no tables, and so no plan.
#pragma once

#include "features/decibels.h"
#include "plan.h"

namespace pv {

void check_signal(const Target&, const Array& signal);

// `refs` holds one reference power for each channel; each channel has its own floor.
void power_to_db(const Target&, const Array& in, const double* refs, double amin,
                 const FloorOptions&, const Array& out);

// `states` holds the filter's initial state for each channel, or is null for librosa's default.
void preemphasis(const Target&, const Array& in, double coef, const double* states,
                 const Array& out);

}  // namespace pv
