// The filters of each kind of resampler, as a chain of steps from one rate to the other.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/numbers.h"
#include "resampling/lowpass.h"

namespace pv {

// A long filter, applied through FFTs. Its time is counted at `up` times the input's rate.
struct SharpStep {
  Index up, down;
  Lowpass filter;
};

// A short filter, applied tap by tap. An output that lies `phase` after input i is the sum of
// weight(phase, k) * input[i + k], for -reach < k <= reach.
struct TapStep {
  double in_rate, out_rate;
  Index reach;
  std::function<double(double phase, Index tap)> weight;
};

struct ResamplerDesign {
  std::vector<TapStep> before;
  std::vector<SharpStep> sharp;  // one at most
  std::vector<TapStep> after;
  // n inputs give floor(n * ratio + rounding) outputs. Zeros make that up to the next whole number.
  double rounding;
};

// `res_type` is soxr_hq, kaiser_best, kaiser_fast or polyphase, as in librosa.
ResamplerDesign design_resampler(double in_rate, double out_rate, const std::string& res_type);

// Outputs and inputs in one period, or 0 for both unless the rates are whole numbers.
struct Ratio {
  Index up, down;
};
Ratio lowest_terms(double in_rate, double out_rate);

}  // namespace pv
