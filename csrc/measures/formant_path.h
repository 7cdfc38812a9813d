// Choosing a vocal tract at each voiced step: the path whose formants fit best and move least.
#pragma once

#include "measures/best_path.h"
#include "measures/formant_candidates.h"

namespace pv {

// In Hz, and 0 for a formant that was not found.
struct Formants {
  float hz[kFormants], bandwidths[kFormants];
};

class FormantPath {
 public:
  FormantPath(double step_seconds, Index capacity, Workspace& workspace);

  void reset() { path_.reset(); }
  // Where the evidence of a voiced step must be before the path is extended to it.
  FormantEvidence& evidence(Index step) { return steps_[step].evidence; }
  // The pitch is 0 at an unvoiced step.
  void extend(Index step, float pitch);
  // Fixes the tract of steps `first` to `last`, by the path up to `newest`.
  void settle(Index newest, Index first, Index last);
  Formants formants(Index step) const;

 private:
  using Path = BestPath<kTracts>;
  struct Step {
    FormantEvidence evidence;
    bool voiced;
    int tract;
  };

  float share_;  // of 10 ms, for which the costs are given
  Path::Costs log_ceilings_;
  Path path_;
  Ring<Step> steps_;
};

}  // namespace pv
