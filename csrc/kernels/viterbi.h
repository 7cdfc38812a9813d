// The steps of pYIN's hidden Markov model (Mauch and Dixon 2014). Scores are log probabilities.
#pragma once

#include "kernels/shuffle.h"
#include "kernels/signal_api.h"

namespace pv::PV_ISA {

// Returns the sum of shares [first, n) and multiplies them by `decay`. Zeros follow the shares.
inline double take_shares(double* shares, Index first, Index n, double decay) {
  using V = Vec<double>;
  constexpr int L = kLanes<double>;
  V sum{};
  // Whole vectors, so that each load finds the store of the call before.
  for (Index i = first / L * L; i < n; i += L) {
    const auto taken = lane_numbers<double>() >= static_cast<double>(first - i);
    const V values = load(shares + i);
    sum += taken ? values : V{};
    store(shares + i, taken ? values * decay : values);
  }
  return sum_of_lanes(sum);
}

// The better way to leave each bin for one voicing: from the `same` voicing or from the `other`.
// Returns the highest score in `same`.
inline double best_departures(const double* same, const double* other, const double* log_totals,
                              Index n, Voicing log_chances, double* out) {
  using V = Vec<double>;
  V highest = splat(-kInfinity<double>);
  const auto depart = [&](V staying, V changing, V log_total) {
    highest = max(highest, staying);
    return max(staying + log_chances.stay, changing + log_chances.change) - log_total;
  };
  map(n, out, depart, same, other, log_totals);
  return largest_lane(highest);
}

// out[j] = gain + the best score with which a move reaches bin j, or `least` if that is more.
// Works in whole blocks of kArrivalBlock bins.
PV_FLATTEN inline void best_arrivals(const double* departures, Index n, const BandedMoves& moves,
                                     double least, double gain, double* out) {
  using V = Vec<double>;
  constexpr int L = kLanes<double>, kVectors = 8;
  static_assert(kArrivalBlock % (kVectors * L) == 0);
  for (Index bin = 0; bin < n; bin += kVectors * L) {
    V best[kVectors];
    repeat<kVectors>([&](auto i) { best[i] = splat(least); });
    // The weights are symmetric, so two moves share each addition.
    const double *low = departures + bin + moves.first, *high = low + moves.n_weights - 1;
    for (const double* weight = moves.log_weights; low <= high; ++low, --high, ++weight) {
      repeat<kVectors>([&](auto i) {
        best[i] = max(best[i], max(load(low + i * L), load(high + i * L)) + *weight);
      });
    }
    repeat<kVectors>([&](auto i) { store(out + bin + i * L, best[i] + gain); });
  }
}

// The same for the one bin that `departures` points to. Minus infinity follows the weights.
inline double best_arrival(const double* departures, const BandedMoves& moves) {
  Vec<double> best = splat(-kInfinity<double>);
  for (Index k = 0; k < moves.n_weights; k += kLanes<double>)
    best = max(best, load(departures + moves.first + k) + load(moves.log_weights + k));
  return largest_lane(best);
}

}  // namespace pv::PV_ISA
