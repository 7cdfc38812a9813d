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

// How a state of a hidden Markov model moves: to `first + k` bins below it with weights[k].
// Read the other way, bin j is reached from bin j + first + k.
struct BandedMoves {
  Index first, n_weights;
  const double* log_weights;
};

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

template <class T>
struct PolarRow {
  T *magnitudes, *angles;
};

template <class T>
struct LatticeSums {
  T cross, energy;
};

struct GainControl {
  double gain, bias, power, eps;
};

template <class T>
struct SignalKernels {
  // periods.h
  void (*normalize_differences)(T* lags, const T* heads, const LagRange&);
  void (*first_periods)(const T* differences, const LagRange&, T threshold, T* periods);
  void (*list_dips)(const T* differences, const LagRange&, Dip<T>* dips, Index stride,
                    Index* counts);

  // viterbi.h
  T (*take_shares)(T* shares, Index n, T decay);
  T (*best_departures)(const T* same, const T* other, const T* log_totals, Index n, T stay,
                       T change, T* out);
  void (*best_arrivals)(const T* departures, Index n, const BandedMoves&, T least, T gain, T* out);
  T (*best_arrival)(const T* departures, const BandedMoves&);

  // phases.h; rows need slack
  void (*to_polar)(const T* pairs, Index n, PolarRow<T> out);
  void (*from_turns)(const T* magnitudes, const T* turns, Index n, T* re, T* im);
  void (*advance_phases)(PolarRow<T> before, PolarRow<T> after, T share, const double* advances,
                         Index n, T* phases, T* re, T* im);
  void (*impose_magnitudes)(const T* pairs, const T* magnitudes, T momentum, Index n, T* previous,
                            T* re, T* im);
  void (*interleave_rows)(const T* re, const T* im, Index n, T* pairs);

  // unmixing.h
  const T* (*unmix_tile)(const OverlapsView<T>&, const T* bands, Index n_steps, T* scratch);

  // lattice.h
  LatticeSums<double> (*lattice_stage)(T* forward, T* backward, Index n, T reflection);

  // gain_control.h
  void (*control_gain)(const T* energies, const T* smoothed, Index n, const GainControl&, T* out);
};

}  // namespace pv
