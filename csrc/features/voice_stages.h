// The measures of a voice, frame by frame.
#pragma once

#include "features/stage.h"
#include "features/voice_run.h"
#include "measures/cepstral_peak.h"
#include "measures/intensity.h"

namespace pv {

// For a stage that reads `reach` samples on either side of a frame's centre.
inline Index overhang_of(Index reach, const Framing& framing) {
  return std::max<Index>(reach + 1 - framing.length / 2, 0);
}

enum class Tracked { pitch, formants, bandwidths, hnr };

// One of the measures that rest on the channel's pitch track.
template <class T>
class TrackedStage final : public Stage<T> {
 public:
  TrackedStage(const VoiceAnalysis<T>& analysis, const Framing& framing, Tracked measure)
      : Stage<T>(
            {rows_of(measure), rows_of(measure), 0, 0, overhang_of(analysis.reach(), framing)}),
        measure_(measure) {}

  const T* measure(Block<T>& block, T* scratch) const override {
    VoiceRun<T>& voice = *block.voice;
    const VoiceTracks<T>& tracks = voice.tracks();
    const Index first = voice.reach(block.frames()), lanes = tracks.analysis().kernels.lanes;
    for (Index lane = 0; lane < block.frames().count; ++lane) {
      const Index step = first + voice.steps().of_frame(lane);
      if (measure_ == Tracked::pitch) {
        scratch[lane] = tracks.pitch(step);
      } else if (measure_ == Tracked::hnr) {
        scratch[lane] = tracks.harmonicity(voice.signal(), step);
      } else {
        const Formants found = tracks.formants(step);
        const float* values = measure_ == Tracked::formants ? found.hz : found.bandwidths;
        for (int k = 0; k < kFormants; ++k) scratch[k * lanes + lane] = values[k];
      }
    }
    return scratch;
  }

 private:
  static Index rows_of(Tracked measure) {
    return measure == Tracked::formants || measure == Tracked::bandwidths ? kFormants : 1;
  }

  Tracked measure_;
};

// A measure that needs only the samples around each frame's centre: Intensity or CepstralPeak.
template <class T, class Meter>
class MeterStage final : public Stage<T> {
 public:
  MeterStage(const KernelSet& set, std::unique_ptr<const Meter> meter, const Framing& framing)
      : Stage<T>({1, divide_up(meter->scratch_size(), kernels_for<T>(set).lanes), 0, 0,
                  overhang_of(meter->reach(), framing)}),
        meter_(std::move(meter)),
        framing_(framing) {}

  const T* measure(Block<T>& block, T* scratch) const override {
    const Frames<T>& frames = block.frames();
    Index centres[kMostLanes] = {};
    for (Index lane = 0; lane < frames.count; ++lane)
      centres[lane] = framing_.start(frames.first + lane) + framing_.length / 2;
    return meter_->measure(VoiceRun<T>::signal_of(frames, framing_), centres, frames.count,
                           scratch);
  }

  Index bytes() const override { return meter_->bytes(); }

 private:
  std::unique_ptr<const Meter> meter_;
  Framing framing_;
};

}  // namespace pv
