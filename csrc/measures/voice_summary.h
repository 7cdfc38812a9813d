// The voice set: what the steps of a recording add up to, in named values.
#pragma once

#include <string>

#include "measures/perturbation.h"
#include "measures/timbre.h"

namespace pv {

// Everything measured at one step. What rests on the pitch is 0 if that is.
struct StepMeasures {
  float pitch, intensity, cpps, hnr;
  Formants formants;
  HarmonicDifferences harmonics;
  Timbre timbre;
};

// The mean and the deviation of what was added, or 0 if nothing was.
class Moments {
 public:
  void add(double value) { ++count_, sum_ += value, squares_ += value * value; }
  double count() const { return count_; }
  double sum() const { return sum_; }
  double mean() const { return sum_ / std::max(count_, 1.0); }
  double deviation() const {
    return std::sqrt(std::max(squares_ / std::max(count_, 1.0) - mean() * mean(), 0.0));
  }

 private:
  double count_ = 0, sum_ = 0, squares_ = 0;
};

class VoiceSummary {
 public:
  explicit VoiceSummary(double step_seconds = 0.01) : step_seconds_(step_seconds) {}

  static std::vector<std::string> names();
  // Steps come in order.
  void add(const StepMeasures& step);
  // In the order of `names`; 0 for a value that does not exist.
  std::vector<double> values(const Jitter& jitter, const Shimmer& shimmer);

 private:
  // The steps of one kind: voiced, or unvoiced but not silent.
  struct Sounds {
    Moments intensity, cpps, flux, alpha_ratio, hammarberg, low_slope, mid_slope;
    Moments mfccs[kTimbreMfccs];
  };
  // How fast something moves, by the second, where it rises and where it falls.
  struct Slopes {
    Moments rising, falling;
    void add(double slope) { slope > 0 ? rising.add(slope) : falling.add(-slope); }
  };

  void add_voiced(const StepMeasures& step);
  void add_sound(const StepMeasures& step);
  void end_stretch();
  template <class Put>
  void list(const Jitter& jitter, const Shimmer& shimmer, const Put& put);

  double step_seconds_;
  Index n_steps_ = 0;
  StepMeasures before_{};
  Sounds voiced_, unvoiced_;

  std::vector<float> semitones_, intensities_, formants_[kFormants];
  Moments pitch_, hnr_, voiced_power_, h1_h2_, h1_a1_, h1_a3_;
  Moments formant_spreads_[kFormants], bandwidths_[kFormants];
  Slopes pitch_slopes_, intensity_slopes_;

  Index stretch_steps_ = 0;  // since voicing last began or ended
  Moments voiced_seconds_, gap_seconds_;
  Index n_intensity_peaks_ = 0;
  float intensity_extreme_ = 0;  // the highest while it rises, and the lowest while it falls
  bool intensity_rises_ = false;
};

}  // namespace pv
