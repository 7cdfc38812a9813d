#include "measures/voice_tracks.h"

namespace pv {
namespace {

constexpr double kLongestLookahead = 10;
// Harmonicity compares tapered stretches of at least this length, and of at least two periods.
constexpr double kHarmonicitySeconds = 0.025;
// The share by which the best lag in the whole band may differ from the tracked period.
constexpr double kPeriodLeeway = 0.03;
// Beyond 60 dB either way, rounding is all that is left to measure.
constexpr double kLeastShare = 1e-6;

Index lag_in_steps(const PitchOptions& options, const Steps& steps) {
  require_finite("voicing_threshold", options.voicing_threshold);
  if (!is_set(options.lookahead)) return 0;
  require_within("lookahead", options.lookahead, 0, kLongestLookahead);
  return std::lrint(options.lookahead / steps.seconds());
}

Index longest_stretch(double sr, Index longest_period) {
  return std::max(2 * longest_period, std::lrint(sr * kHarmonicitySeconds) + Index{0});
}

// The unsettled steps are kept too, and the one before them all.
template <class T>
Index capacity_for(const VoiceAnalysis<T>& analysis, Index n_steps) {
  return n_steps + analysis.pitch_lag + analysis.formant_lag + 1;
}

}  // namespace

template <class T>
VoiceAnalysis<T>::VoiceAnalysis(const KernelSet& set, double sr, const Framing& frames,
                                const PitchOptions& options, bool with_formants)
    : kernels(kernels_for<T>(set)),
      sr(sr),
      options(options),
      pitch(kernels, sr, options),
      longest_period(std::lrint(1.3 * sr / options.fmin) + 4),
      matcher(kernels, longest_stretch(sr, longest_period), longest_period + matcher.kMargin),
      steps(sr, frames),
      pitch_lag(lag_in_steps(options, steps)),
      formant_lag(with_formants ? pitch_lag : 0) {
  if (with_formants) formants.emplace(set, sr);
}

template <class T>
Index VoiceAnalysis<T>::reach() const {
  const Index of_match = (longest_stretch(sr, longest_period) + longest_period) / 2 + kSlack;
  const Index of_formants = formants ? steps.span(formant_lag) + formants->reach() : 0;
  return std::max({steps.span(pitch_lag + formant_lag) + pitch.reach() + 1, of_formants, of_match});
}

template <class T>
VoiceTracks<T>::VoiceTracks(const VoiceAnalysis<T>& analysis, Index n_steps, Workspace& workspace)
    : analysis_(analysis),
      pitch_(analysis.options, analysis.steps.seconds(), capacity_for(analysis, n_steps),
             workspace),
      pitch_scratch_(workspace.take<T>(analysis.pitch.scratch_size())),
      matcher_scratch_(workspace.take_zeros<T>(analysis.matcher.scratch_size())) {
  if (!analysis.formants) return;
  formants_.emplace(analysis.steps.seconds(), capacity_for(analysis, n_steps), workspace);
  formant_scratch_ = workspace.take_zeros<T>(analysis.formants->scratch_size());
}

template <class T>
void VoiceTracks<T>::reset() {
  pitch_.reset();
  if (formants_) formants_->reset();
  next_pitch_ = next_formants_ = 0;
}

template <class T>
Index VoiceTracks<T>::measure_pitch(const Signal<T>& signal, Index begin, Index end) {
  const Index count = std::min(analysis_.kernels.lanes, end - begin);
  Index centres[kMostLanes] = {};
  PitchEvidence found[kMostLanes];
  for (Index i = 0; i < count; ++i) centres[i] = analysis_.steps.centre(begin + i);
  analysis_.pitch.measure(signal, centres, count, found, pitch_scratch_);
  for (Index i = 0; i < count; ++i) pitch_.evidence(begin + i) = found[i];
  return begin + count;
}

template <class T>
Index VoiceTracks<T>::measure_formants(const Signal<T>& signal, Index begin, Index end) {
  Index centres[kMostLanes], count = 0, step = begin;
  FormantEvidence* places[kMostLanes];
  for (; step < end && count < analysis_.kernels.lanes; ++step) {
    if (pitch(step) == 0) continue;
    centres[count] = analysis_.steps.centre(step);
    places[count++] = &formants_->evidence(step);
  }
  if (count > 0) analysis_.formants->measure(signal, centres, count, places, formant_scratch_);
  return step;
}

template <class T>
void VoiceTracks<T>::track(const Signal<T>& signal, Index n_steps, Workspace& workspace) {
  if (n_steps == 0) return;
  const Index tile_work = 2 * analysis_.pitch.reach() * analysis_.kernels.lanes;
  if (analysis_.looks_ahead()) {
    for (Index end = 0; end < n_steps; workspace.progress(4 * tile_work)) {
      end = std::min(end + 4 * analysis_.kernels.lanes, n_steps);
      advance(signal, end - 1);
    }
    return;
  }
  for (Index step = 0; step < n_steps; workspace.progress(tile_work))
    step = measure_pitch(signal, step, n_steps);
  pitch_.extend_through(n_steps, workspace);
  pitch_.settle(n_steps - 1, 0, n_steps - 1);
  if (!formants_) return;
  for (Index step = 0; step < n_steps; workspace.progress(tile_work)) {
    for (const Index end = measure_formants(signal, step, n_steps); step < end; ++step)
      formants_->extend(step, pitch(step));
  }
  formants_->settle(n_steps - 1, 0, n_steps - 1);
}

template <class T>
void VoiceTracks<T>::advance(const Signal<T>& signal, Index step) {
  const Index formants_end = step + analysis_.formant_lag + 1;
  const Index pitch_end = formants_end + analysis_.pitch_lag;
  while (next_pitch_ < pitch_end) {
    for (const Index end = measure_pitch(signal, next_pitch_, pitch_end); next_pitch_ < end;) {
      const Index newest = next_pitch_++, due = newest - analysis_.pitch_lag;
      pitch_.extend(newest);
      if (due >= 0) pitch_.settle(newest, due, due);
    }
  }
  while (formants_ && next_formants_ < formants_end) {
    const Index end = measure_formants(signal, next_formants_, formants_end);
    while (next_formants_ < end) {
      const Index newest = next_formants_++, due = newest - analysis_.formant_lag;
      formants_->extend(newest, pitch(newest));
      if (due >= 0) formants_->settle(newest, due, due);
    }
  }
}

template <class T>
float VoiceTracks<T>::harmonicity(const Signal<T>& signal, Index step) const {
  if (pitch(step) == 0) return 0;
  const Index period = std::lrint(analysis_.sr / pitch(step));
  const Index leeway = std::lrint(period * kPeriodLeeway) + 1;
  const Index n = longest_stretch(analysis_.sr, period);
  const Index start = analysis_.steps.centre(step) - (n + period) / 2;
  const Match next = match(signal, start, n, period - leeway, period + leeway);
  const double periodic = std::clamp(next.correlation, kLeastShare, 1 - kLeastShare);
  return static_cast<float>(10 * std::log10(periodic / (1 - periodic)));
}

template struct VoiceAnalysis<float>;
template struct VoiceAnalysis<double>;
template class VoiceTracks<float>;
template class VoiceTracks<double>;

}  // namespace pv
