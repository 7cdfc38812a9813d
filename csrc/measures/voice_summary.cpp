#include "measures/voice_summary.h"

namespace pv {
namespace {

// Semitones count from A0, so that every voice has a positive number of them.
constexpr float kLowestNoteHz = 27.5;
// A peak of intensity, mostly a syllable, stands this far above the dips on both sides.
constexpr float kPeakDb = 3;

float semitones_of(float hz) { return 12 * std::log2(hz / kLowestNoteHz); }

// Reorders the values. 0 if there are none.
double percentile(std::vector<float>& values, double percent) {
  if (values.empty()) return 0;
  const auto nearest = values.begin() + std::lrint(percent / 100 * (values.size() - 1));
  std::nth_element(values.begin(), nearest, values.end());
  return *nearest;
}

// The spacing of the resonances of the uniform tube that fits best (Reby and McComb 2003).
double formant_spacing(const double* hz) {
  double moment = 0, spread = 0;
  for (int k = 0; k < kFormants && hz[k] > 0; ++k) {
    moment += (k + 0.5) * hz[k];
    spread += (k + 0.5) * (k + 0.5);
  }
  return spread > 0 ? moment / spread : 0;
}

// The root mean square change of the bands' levels.
float distance(const Timbre& a, const Timbre& b) {
  float sum = 0;
  for (int band = 0; band < kTimbreBands; ++band)
    sum += (a.levels[band] - b.levels[band]) * (a.levels[band] - b.levels[band]);
  return std::sqrt(sum / kTimbreBands);
}

}  // namespace

void VoiceSummary::add(const StepMeasures& step) {
  if ((step.pitch > 0) != (before_.pitch > 0)) end_stretch();
  ++stretch_steps_;
  ++n_steps_;
  if (step.pitch > 0) add_voiced(step);
  if (step.pitch > 0 || step.intensity > 0) add_sound(step);

  const float retreat = (intensity_extreme_ - step.intensity) * (intensity_rises_ ? 1 : -1);
  if (retreat > kPeakDb) {
    n_intensity_peaks_ += intensity_rises_;
    intensity_rises_ = !intensity_rises_;
  }
  if (retreat < 0 || retreat > kPeakDb) intensity_extreme_ = step.intensity;
  before_ = step;
}

// What comes before the first voiced stretch is no gap, and nor is what follows the last.
void VoiceSummary::end_stretch() {
  if (before_.pitch > 0) voiced_seconds_.add(stretch_steps_ * step_seconds_);
  else if (voiced_seconds_.count() > 0) gap_seconds_.add(stretch_steps_ * step_seconds_);
  stretch_steps_ = 0;
}

void VoiceSummary::add_voiced(const StepMeasures& step) {
  const float semitones = semitones_of(step.pitch);
  if (before_.pitch > 0) pitch_slopes_.add((semitones - semitones_.back()) / step_seconds_);
  semitones_.push_back(semitones);
  pitch_.add(semitones);
  hnr_.add(step.hnr);
  voiced_power_.add(std::exp(step.intensity / float(kDecibels)));
  for (int k = 0; k < kFormants && step.formants.hz[k] > 0; ++k) {
    formants_[k].push_back(step.formants.hz[k]);
    formant_spreads_[k].add(step.formants.hz[k]);
    bandwidths_[k].add(std::log(step.formants.bandwidths[k]));
  }
  h1_h2_.add(step.harmonics.h1_h2);
  if (step.formants.hz[0] > 0) h1_a1_.add(step.harmonics.h1_a1);
  if (step.formants.hz[2] > 0) h1_a3_.add(step.harmonics.h1_a3);
}

void VoiceSummary::add_sound(const StepMeasures& step) {
  Sounds& sounds = step.pitch > 0 ? voiced_ : unvoiced_;
  const Timbre& timbre = step.timbre;
  intensities_.push_back(step.intensity);
  sounds.intensity.add(step.intensity);
  if (step.cpps != 0) sounds.cpps.add(step.cpps);
  sounds.alpha_ratio.add(timbre.alpha_ratio);
  sounds.hammarberg.add(timbre.hammarberg);
  sounds.low_slope.add(timbre.low_slope);
  sounds.mid_slope.add(timbre.mid_slope);
  for (int k = 0; k < kTimbreMfccs; ++k) sounds.mfccs[k].add(timbre.mfccs[k]);
  if (before_.intensity == 0) return;
  sounds.flux.add(distance(timbre, before_.timbre) / step_seconds_);
  intensity_slopes_.add((step.intensity - before_.intensity) / step_seconds_);
}

// The one list of the set's values: calls put(name, value) for each.
template <class Put>
void VoiceSummary::list(const Jitter& jitter, const Shimmer& shimmer, const Put& put) {
  const double low = percentile(semitones_, 5), high = percentile(semitones_, 95);
  put("pitch_mean_st", pitch_.mean());
  put("pitch_median_st", percentile(semitones_, 50));
  put("pitch_p5_st", low);
  put("pitch_p25_st", percentile(semitones_, 25));
  put("pitch_p75_st", percentile(semitones_, 75));
  put("pitch_p95_st", high);
  put("pitch_range_st", high - low);
  put("pitch_sd_st", pitch_.deviation());
  put("pitch_rise_st_per_s", pitch_slopes_.rising.mean());
  put("pitch_fall_st_per_s", pitch_slopes_.falling.mean());

  double medians[kFormants];
  for (int k = 0; k < kFormants; ++k) {
    const std::string formant = "f" + std::to_string(k + 1);
    medians[k] = percentile(formants_[k], 50);
    put(formant + "_median_hz", medians[k]);
    put(formant + "_sd_hz", formant_spreads_[k].deviation());
    put(formant + "_bandwidth_hz", medians[k] > 0 ? std::exp(bandwidths_[k].mean()) : 0);
  }
  // The corners of the vowel space.
  put("f1_p90_hz", percentile(formants_[0], 90));
  put("f2_p10_hz", percentile(formants_[1], 10));
  put("f2_p90_hz", percentile(formants_[1], 90));
  put("f3_p90_hz", percentile(formants_[2], 90));
  put("formant_spacing_hz", formant_spacing(medians));

  const double n_cpps = std::max(voiced_.cpps.count() + unvoiced_.cpps.count(), 1.0);
  put("jitter_local", jitter.local);
  put("shimmer_local", shimmer.local);
  put("hnr_db", hnr_.mean());
  put("hnr_sd_db", hnr_.deviation());
  put("cpps_db", (voiced_.cpps.sum() + unvoiced_.cpps.sum()) / n_cpps);
  put("cpps_voiced_db", voiced_.cpps.mean());
  put("cpps_voiced_sd_db", voiced_.cpps.deviation());
  put("h1_h2_db", h1_h2_.mean());
  put("h1_h2_sd_db", h1_h2_.deviation());
  put("h1_a1_db", h1_a1_.mean());
  put("h1_a3_db", h1_a3_.mean());
  put("h1_a3_sd_db", h1_a3_.deviation());

  const double seconds = std::max<Index>(n_steps_, 1) * step_seconds_;
  put("loudness_db", pitch_.count() > 0 ? 10 * std::log10(voiced_power_.mean()) : 0);
  put("intensity_p20_db", percentile(intensities_, 20));
  put("intensity_median_db", percentile(intensities_, 50));
  put("intensity_p95_db", percentile(intensities_, 95));
  put("intensity_voiced_sd_db", voiced_.intensity.deviation());
  put("intensity_unvoiced_db", unvoiced_.intensity.mean());
  put("intensity_rise_db_per_s", intensity_slopes_.rising.mean());
  put("intensity_fall_db_per_s", intensity_slopes_.falling.mean());
  put("intensity_peaks_per_s", n_intensity_peaks_ / seconds);

  put("voiced_share", pitch_.count() * step_seconds_ / seconds);
  put("voiced_stretches_per_s", voiced_seconds_.count() / seconds);
  put("voiced_stretch_s", voiced_seconds_.mean());
  put("voiced_stretch_sd_s", voiced_seconds_.deviation());
  put("gap_s", gap_seconds_.mean());
  put("gap_sd_s", gap_seconds_.deviation());

  const auto put_shape = [&](const std::string& name, Moments Sounds::* of, const char* unit) {
    put(name + "_voiced_" + unit, (voiced_.*of).mean());
    put(name + "_voiced_sd_" + unit, (voiced_.*of).deviation());
    put(name + "_unvoiced_" + unit, (unvoiced_.*of).mean());
  };
  put_shape("alpha_ratio", &Sounds::alpha_ratio, "db");
  put_shape("hammarberg", &Sounds::hammarberg, "db");
  put_shape("slope_0_500", &Sounds::low_slope, "db_per_octave");
  put_shape("slope_500_1500", &Sounds::mid_slope, "db_per_octave");
  put_shape("flux", &Sounds::flux, "db_per_s");
  for (int k = 0; k < kTimbreMfccs; ++k) {
    const std::string mfcc = "mfcc" + std::to_string(k + 1);
    put(mfcc + "_voiced", voiced_.mfccs[k].mean());
    if (k < 9) put(mfcc + "_voiced_sd", voiced_.mfccs[k].deviation());
    if (k < 2) put(mfcc + "_unvoiced", unvoiced_.mfccs[k].mean());
  }
}

std::vector<std::string> VoiceSummary::names() {
  std::vector<std::string> names;
  VoiceSummary().list({}, {}, [&](const std::string& name, double) { names.push_back(name); });
  return names;
}

std::vector<double> VoiceSummary::values(const Jitter& jitter, const Shimmer& shimmer) {
  if (before_.pitch > 0) end_stretch();
  std::vector<double> values;
  list(jitter, shimmer, [&](const auto&, double value) { values.push_back(value); });
  return values;
}

}  // namespace pv
