// A signal from magnitudes alone, by fast Griffin-Lim (Perraudin, Balazs and Søndergaard 2013).
#pragma once

#include "plan.h"

namespace pv {

struct GriffinLimOptions {
  Index n_iter = 32;
  double momentum = 0.99;
};

// Each frame's magnitudes and then its first phases in turns, column-major, to a signal of any
// length.
PlanPtr make_griffin_lim(const Target&, const StftOptions&, const GriffinLimOptions&);

}  // namespace pv
