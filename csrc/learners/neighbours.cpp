#include <algorithm>
#include <limits>
#include <vector>

#include "learners/learners.h"

namespace pv {

void smallest(const float* row, const float* offsets, Index n, Index k, std::int64_t* places) {
  constexpr Index kRun = 32;
  std::vector<float> kept(k, std::numeric_limits<float>::infinity());
  std::fill_n(places, k, 0);
  for (Index begin = 0; begin < n; begin += kRun) {
    const Index end = std::min(n, begin + kRun);
    // Few runs hold a new neighbour, and this test of a whole run compiles to vector code.
    int n_nearer = 0;
    const float limit = kept[k - 1];
    for (Index i = begin; i < end; ++i) n_nearer += row[i] + offsets[i] < limit;
    for (Index i = begin; n_nearer && i < end; ++i) {
      const float value = row[i] + offsets[i];
      if (!(value < kept[k - 1])) continue;
      Index at = k - 1;
      for (; at > 0 && value < kept[at - 1]; --at)
        kept[at] = kept[at - 1], places[at] = places[at - 1];
      kept[at] = value, places[at] = i;
    }
  }
}

}  // namespace pv
