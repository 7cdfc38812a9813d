// The pitch of one channel, and the measures that rest on it. A whole clip is tracked at once; with
// a look-ahead, each step is settled as soon as that much has followed it.
#pragma once

#include <optional>

#include "measures/formant_path.h"
#include "measures/period_matcher.h"
#include "measures/pitch_path.h"

namespace pv {

// The tables, which threads may share.
template <class T>
struct VoiceAnalysis {
  VoiceAnalysis(const KernelSet& set, double sr, const Framing& frames, const PitchOptions& options,
                bool with_formants);

  bool looks_ahead() const { return is_set(options.lookahead); }
  // With a look-ahead, the most samples that a step needs on either side of its centre.
  Index reach() const;
  Index bytes() const { return pitch.bytes() + (formants ? formants->bytes() : 0); }

  const Kernels<T>& kernels;
  double sr;
  PitchOptions options;
  PitchCandidates<T> pitch;
  std::optional<FormantCandidates<T>> formants;
  Index longest_period;  // in samples, with leeway
  PeriodMatcher<T> matcher;
  Steps steps;
  // Steps between hearing a sound and settling its pitch, and from there to its formants.
  Index pitch_lag, formant_lag;
};

template <class T>
class VoiceTracks {
 public:
  // Keeps `n_steps` settled steps at a time. Once it exists, `advance` allocates nothing.
  VoiceTracks(const VoiceAnalysis<T>& analysis, Index n_steps, Workspace& workspace);

  const VoiceAnalysis<T>& analysis() const { return analysis_; }
  void reset();
  // Settles every step of a whole clip.
  void track(const Signal<T>& signal, Index n_steps, Workspace& workspace);
  // With a look-ahead: settles the steps up to this one.
  void advance(const Signal<T>& signal, Index step);

  // Each is 0 at an unvoiced step.
  float pitch(Index step) const { return pitch_.hz(step); }
  Formants formants(Index step) const { return formants_->formants(step); }
  // The harmonics-to-noise ratio in dB, from the correlation of neighbouring periods (Boersma
  // 1993).
  float harmonicity(const Signal<T>& signal, Index step) const;

  Match match(const Signal<T>& signal, Index start, Index n, Index least, Index most) const {
    return analysis_.matcher.find(signal, start, n, least, most, matcher_scratch_);
  }

 private:
  // Each returns the step after the last that it measured, which is at most a tile's worth.
  Index measure_pitch(const Signal<T>& signal, Index begin, Index end);
  Index measure_formants(const Signal<T>& signal, Index begin, Index end);

  const VoiceAnalysis<T>& analysis_;
  PitchPath pitch_;
  std::optional<FormantPath> formants_;
  T *pitch_scratch_, *formant_scratch_ = nullptr, *matcher_scratch_;
  Index next_pitch_ = 0, next_formants_ = 0;  // the steps that each path reaches next
};

}  // namespace pv
