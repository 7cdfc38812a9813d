// Probabilistic YIN (Mauch and Dixon 2014), in librosa's form.
#pragma once

#include "transforms/yin.h"

namespace pv {

struct PyinOptions {
  Index n_thresholds = 100;
  double beta_a = 2, beta_b = 18, boltzmann_parameter = 2;
  double resolution = 0.1, max_transition_rate = 35.92;
  double switch_prob = 0.01, no_trough_prob = 0.01;
};

// Signal to three rows of float64: the frequency, 1 where it is voiced, and the voicing's
// probability.
PlanPtr make_pyin(const Target&, const StftOptions& frames, const YinOptions&, const PyinOptions&);

}  // namespace pv
