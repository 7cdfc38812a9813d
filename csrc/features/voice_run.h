// The one pitch track of a channel, which all the families of its voice share.
#pragma once

#include "measures/pulses.h"
#include "transforms/part.h"
#include "transforms/spectrum_source.h"

namespace pv {

// Steps and samples are counted as the tracks count them: from the start of the signal, or for a
// part of a long clip, from the last frame before that part's first sample.
template <class T>
class VoiceRun {
 public:
  // On each side of a part, so that its ends are judged much as they are in the whole clip.
  static constexpr double kContextSeconds = 3;

  // For a stream, whose samples come with its frames.
  VoiceRun(const VoiceAnalysis<T>& analysis, const Framing& framing, Workspace& workspace)
      : framing_(framing),
        streams_(true),
        tracks_(analysis, analysis.steps.of_frame(analysis.kernels.lanes), workspace) {}

  // Tracks the part at once.
  VoiceRun(const VoiceAnalysis<T>& analysis, const Framing& framing, const Part<T>& part,
           Workspace& workspace)
      : framing_(framing),
        first_frame_(part.offset / framing.hop),
        signal_{part.samples, part.n_samples, part.offset % framing.hop},
        own_begin_(signal_.origin + part.begin - part.offset),
        own_end_(signal_.origin + part.end - part.offset),
        n_steps_(std::max(analysis.steps.from_sample(signal_.end()),
                          analysis.steps.of_frame(framing.count_or_zero(signal_.end()) - 1) + 1)),
        tracks_(analysis, n_steps_, workspace) {
    require_valid_samples(analysis.kernels, part.samples, 0, part.n_samples);
    tracks_.track(signal_, n_steps_, workspace);
  }

  void reset() { tracks_.reset(); }

  // Has the tracks settle these frames, and returns the step of the first.
  Index reach(const Frames<T>& frames) {
    const Index first = steps().of_frame(frames.first - first_frame_);
    if (!streams_) return first;
    signal_ = signal_of(frames, framing_);
    tracks_.advance(signal_, first + steps().of_frame(frames.count - 1));
    return first;
  }

  const VoiceTracks<T>& tracks() const { return tracks_; }
  const Steps& steps() const { return tracks_.analysis().steps; }
  const Signal<T>& signal() const { return signal_; }
  // The steps that are the part's own, and not its context.
  FrameRange own_steps() const {
    return {steps().from_sample(own_begin_), steps().from_sample(own_end_)};
  }

  // The part's own.
  const std::vector<Pulse>& pulses(Workspace& workspace) {
    if (pulses_) return *pulses_;
    pulses_.emplace();
    for (const Pulse& pulse : find_pulses(tracks_, signal_, n_steps_, workspace))
      if (own_begin_ <= pulse.place && pulse.place < own_end_) pulses_->push_back(pulse);
    if (!pulses_->empty()) pulses_->front().likeness = 0;
    return *pulses_;
  }

  static Signal<T> signal_of(const Frames<T>& frames, const Framing& framing) {
    return {frames.samples, frames.n_samples, framing.start(frames.first) - frames.start};
  }

 private:
  Framing framing_;
  bool streams_ = false;
  Index first_frame_ = 0;
  Signal<T> signal_{};
  Index own_begin_ = 0, own_end_ = 0, n_steps_ = 0;
  VoiceTracks<T> tracks_;
  std::optional<std::vector<Pulse>> pulses_;
};

}  // namespace pv
