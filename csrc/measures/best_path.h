// The cheapest way through a few states at each step (Viterbi 1967).
#pragma once

#include <array>

#include "measures/signal.h"

namespace pv {

template <int kStates>
class BestPath {
 public:
  using Costs = std::array<float, kStates>;

  // It can be traced back over `capacity` steps.
  BestPath(Index capacity, Workspace& workspace) : origins_(capacity, workspace) {}

  void reset() { totals_ = {}; }

  // moves_from(state) gives the cost of going from there to each state of this step.
  template <class Moves>
  void extend(Index step, const Costs& costs, const Moves& moves_from) {
    Costs cheapest;
    cheapest.fill(std::numeric_limits<float>::max());
    std::array<std::int32_t, kStates> origins{};
    for (int from = 0; from < kStates; ++from) {
      const Costs moves = moves_from(from);
#pragma GCC unroll 1  // left as a loop, it is vectorised
      for (int to = 0; to < kStates; ++to) {
        const float total = totals_[from] + moves[to];
        const std::int32_t cheaper = -(total < cheapest[to]);
        origins[to] = (from & cheaper) | (origins[to] & ~cheaper);
        cheapest[to] = std::min(cheapest[to], total);
      }
    }
    // Only differences matter, and small totals keep their precision.
    const float least = *std::min_element(cheapest.begin(), cheapest.end());
    for (int to = 0; to < kStates; ++to) {
      totals_[to] = cheapest[to] - least + costs[to];
      origins_[step][to] = static_cast<std::uint8_t>(origins[to]);
    }
  }

  // A step at which every path stays where it is.
  void pause(Index step) {
    for (int state = 0; state < kStates; ++state) origins_[step][state] = state;
  }

  // Calls settle(step, state) for steps `last` down to `first` of the best path up to `newest`.
  template <class Settle>
  void trace(Index newest, Index first, Index last, const Settle& settle) const {
    int state = std::min_element(totals_.begin(), totals_.end()) - totals_.begin();
    for (Index step = newest; step >= first; state = origins_[step--][state])
      if (step <= last) settle(step, state);
  }

 private:
  Costs totals_{};
  Ring<std::array<std::uint8_t, kStates>> origins_;
};

}  // namespace pv
