// Choosing how an FFT is cut into passes.
#pragma once

#include <vector>

#include "base/numbers.h"

namespace pv {

struct FftLayout {
  Index size = 0;
  int columns = 1;
  std::vector<int> radices;
  double cost = kInf;  // in vector operations, roughly
};

// The cheapest layout for `size` points. If `size` has a prime factor above 7, it is that of a
// longer transform, of at least 2 * size - 1 points, for Bluestein's method.
FftLayout choose_fft_layout(Index size, Index lanes, int registers);

struct GridLayout {
  Index height = 0, width = 0;
};

// The cheapest grid for a real transform of `size` points. It has no height if none costs less than
// `least_cost`.
GridLayout choose_grid_layout(Index size, Index lanes, double least_cost);

// The size of the cheapest transform of at least `size` points.
Index fast_fft_size(Index size, Index lanes, int registers);

}  // namespace pv
