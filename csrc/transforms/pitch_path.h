// The likeliest path through pYIN's states: each pitch bin, voiced or not.
#pragma once

#include <vector>

#include "base/workspace.h"
#include "kernels/signal_api.h"

namespace pv {

// What was heard in each frame.
struct PitchEvidence {
  struct Candidate {
    Index bin;
    double probability;
  };
  std::vector<Candidate> candidates;
  std::vector<Index> starts{0};  // of each frame's candidates, and their end
  std::vector<double> voiced_probability;
};

struct PitchState {
  Index bin;
  bool voiced;
};

class PitchPath {
 public:
  // From one frame to the next, the pitch moves within a triangle of `width` bins.
  PitchPath(const SignalKernels<double>& kernels, Index n_bins, Index width, double switch_prob);

  Index bytes() const { return bytes_of(log_weights_, log_totals_); }

  // By the Viterbi algorithm, with a state for each frame.
  void decode(const PitchEvidence& evidence, PitchState* path, Workspace& workspace) const;

 private:
  BandedMoves moves() const { return {first_move_, n_moves_, log_weights_.data()}; }
  // A frame's scores are a row of the voiced states and then one of the others.
  void score(const PitchEvidence& evidence, Index frame, const double* before, double* scores,
             double* departures) const;
  PitchState best_state(const double* scores) const;
  PitchState best_origin(const double* before, PitchState reached) const;

  const SignalKernels<double>& kernels_;
  Index n_bins_, stride_, first_move_, n_moves_;
  Voicing log_chances_;
  AlignedVector<double> log_weights_;
  AlignedVector<double> log_totals_;  // of the weights of the moves out of each bin
};

}  // namespace pv
