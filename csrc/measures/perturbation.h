// How much the periods and the amplitudes of glottal pulses vary from one to the next.
#pragma once

#include "measures/pulses.h"

namespace pv {

// Shares of the mean period, but `absolute` is in seconds. Each is 0 if there are too few cycles.
struct Jitter {
  double local, absolute, rap, ppq5, ddp;
};
Jitter jitter_of(const std::vector<Pulse>& pulses, double sr);

// Shares of the mean amplitude, but for `db`.
struct Shimmer {
  double local, db, apq3, apq5, apq11, dda;
};
Shimmer shimmer_of(const std::vector<Pulse>& pulses);

}  // namespace pv
