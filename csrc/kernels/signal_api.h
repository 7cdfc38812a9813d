// The kernels behind YIN, linear prediction, gain control and the ways back from spectra to sound.
// As in api.h, there is only plain data here.
#pragma once

#include "kernels/api.h"

namespace pv {

struct LagRange {
  Index shortest, longest;  // 1 <= shortest < longest
};

template <class T>
struct Dip {
  T period, depth;
};

// Pitch bin j is reached from bin j + first + k with the weight at k. The weights are symmetric.
struct BandedMoves {
  Index first, n_weights;
  const double* log_weights;
};

struct Voicing {
  double stay, change;
};

// Pitch bins whose arrivals are found together.
constexpr Index kArrivalBlock = 64;

// Bins [begin, end) lie under filters `row` and `row + 1` and no others.
template <class T>
struct FilterOverlap {
  std::int32_t row, begin, end;
  T step;  // of gradient descent
};

// Rows count from 1, so that there is an empty one at each end.
template <class T>
struct OverlapsView {
  Index n_rows, n_bins, n_overlaps;
  const FilterOverlap<T>* overlaps;
  const T* weights;  // [bin][lower filter, upper filter]
};

// Tiles that start as zeros.
template <class T>
struct Unmixing {
  T* estimates[2];  // the last two, of n_bins rows
  T* mixed[2];      // what the filters make of those, of n_rows + 2 rows
  T* errors;        // of n_rows + 2 rows
};

template <class T>
struct PolarRow {
  T *magnitudes, *angles;
};

struct LatticeSums {
  double cross, energy;
};

struct GainControl {
  double gain = 0.98, bias = 2, power = 0.5, eps = 1e-6;
  double b = 0.05;  // the weight of the newest frame in the smoothed level
};

template <class T>
struct SignalKernels {
  // periods.h
  void (*normalize_differences)(T* lags, const T* heads, const LagRange&);
  void (*first_periods)(const T* differences, const LagRange&, T threshold, T* periods);
  void (*list_dips)(const T* differences, const LagRange&, T ceiling, Dip<T>* dips, Index stride,
                    Index* counts);

  // phases.h
  void (*to_polar)(const T* pairs, Index n, PolarRow<T> out);
  void (*from_turns)(const T* magnitudes, const T* turns, Index n, T* re, T* im);
  void (*advance_phases)(PolarRow<T> before, PolarRow<T> after, T share, const double* advances,
                         Index n, T* phases, T* re, T* im);
  void (*impose_magnitudes)(const T* pairs, const T* magnitudes, T share, Index n, T* previous,
                            T* re, T* im);
  void (*interleave_rows)(const T* re, const T* im, Index n, T* pairs);

  // unmixing.h
  std::uint32_t (*unmix_tile)(const OverlapsView<T>&, const T* bands, const T* momenta,
                              Index n_steps, T tolerance, const Unmixing<T>&);

  // lattice.h
  LatticeSums (*lattice_stage)(T* forward, T* backward, Index n, T reflection);

  // viterbi.h
  double (*take_shares)(double* shares, Index first, Index n, double decay);
  double (*best_departures)(const double* same, const double* other, const double* log_totals,
                            Index n, Voicing log_chances, double* out);
  void (*best_arrivals)(const double* departures, Index n, const BandedMoves&, double least,
                        double gain, double* out);
  double (*best_arrival)(const double* departures, const BandedMoves&);

  // gain_control.h
  void (*control_gain)(const double* energies, const double* smoothed, Index n, const GainControl&,
                       double* out);
};

}  // namespace pv
