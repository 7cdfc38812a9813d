#include "features/voice_statistics.h"

#include "features/voice_run.h"
#include "measures/cepstral_peak.h"
#include "measures/intensity.h"
#include "measures/voice_summary.h"

namespace pv {
namespace {

// What the voice set measures besides the tracks.
template <class T>
struct Meters {
  Meters(const KernelSet& set, double sr) : intensity(set, sr), cpps(set, sr), timbre(set, sr) {}

  void measure(const VoiceRun<T>& voice, VoiceSummary& summary, Workspace& workspace) const {
    const Workspace::Scope scope(workspace);
    T* intensity_scratch = workspace.take_zeros<T>(intensity.scratch_size());
    T* cpps_scratch = workspace.take_zeros<T>(cpps.scratch_size());
    T* timbre_scratch = workspace.take_zeros<T>(timbre.scratch_size());
    const VoiceTracks<T>& tracks = voice.tracks();
    const Signal<T>& signal = voice.signal();
    const FrameRange own = voice.own_steps();
    const Index lanes = tracks.analysis().kernels.lanes;

    for (Index first = own.first; first < own.end; first += lanes) {
      const Index count = std::min(lanes, own.end - first);
      Index centres[kMostLanes] = {};
      for (Index lane = 0; lane < count; ++lane) centres[lane] = voice.steps().centre(first + lane);
      Index edges[kMostLanes + 1] = {};  // halfway between steps
      for (Index i = 0; i <= count; ++i)
        edges[i] = voice.steps().centre(first + i) - voice.steps().span(1) / 2;
      const T* intensities = intensity.measure(signal, centres, count, intensity_scratch);
      const T* prominences = cpps.measure_spans(signal, edges, edges + 1, count, cpps_scratch);
      Timbre timbres[kMostLanes];
      timbre.measure(signal, centres, count, timbres, timbre_scratch);
      for (Index lane = 0; lane < count; ++lane) {
        StepMeasures step{};
        step.pitch = tracks.pitch(first + lane);
        step.intensity = static_cast<float>(intensities[lane]);
        step.cpps = static_cast<float>(prominences[lane]);
        step.timbre = timbres[lane];
        if (step.pitch > 0) {
          step.hnr = tracks.harmonicity(signal, first + lane);
          step.formants = tracks.formants(first + lane);
          const float* hz = step.formants.hz;
          step.harmonics = timbre.harmonics(lane, step.pitch, hz[0], hz[2], timbre_scratch);
        }
        summary.add(step);
      }
      workspace.progress(4 * count * cpps.reach());
    }
  }

  Intensity<T> intensity;
  CepstralPeak<T> cpps;
  TimbreMeter<T> timbre;
};

template <class T>
class VoiceStatisticsFamily final : public ClipFamily<T> {
 public:
  VoiceStatisticsFamily(const KernelSet& set, const VoiceAnalysis<T>& analysis,
                        VoiceStatistics kind)
      : ClipFamily<T>({length_of(names_of(kind))}), sr_(analysis.sr), kind_(kind) {
    if (kind == VoiceStatistics::voice_set) meters_.emplace(set, sr_);
  }

  std::unique_ptr<typename ClipFamily<T>::Run> start() const override {
    return std::make_unique<Run>(*this);
  }
  Index bytes() const override {
    return meters_ ? meters_->intensity.bytes() + meters_->cpps.bytes() + meters_->timbre.bytes()
                   : 0;
  }

 private:
  class Run final : public ClipFamily<T>::Run {
   public:
    explicit Run(const VoiceStatisticsFamily& family) : family_(family) {}

    void push(const Part<T>& part, Sink<T>& sink, Workspace& workspace,
              const typename ClipFamily<T>::Shared& shared) override {
      VoiceRun<T>& voice = *shared.voice;
      const std::vector<Pulse>& found = voice.pulses(workspace);
      pulses_.insert(pulses_.end(), found.begin(), found.end());
      if (family_.meters_) {
        if (!summary_) summary_.emplace(voice.steps().seconds());
        family_.meters_->measure(voice, *summary_, workspace);
      }
      if (part.is_last()) sink.write_statistics(values(), workspace);
    }

   private:
    std::vector<double> values() {
      if (summary_) return summary_->values(jitter_of(pulses_, family_.sr_), shimmer_of(pulses_));
      if (family_.kind_ == VoiceStatistics::jitter) {
        const auto [local, absolute, rap, ppq5, ddp] = jitter_of(pulses_, family_.sr_);
        return {local, absolute, rap, ppq5, ddp};
      }
      const auto [local, db, apq3, apq5, apq11, dda] = shimmer_of(pulses_);
      return {local, db, apq3, apq5, apq11, dda};
    }

    const VoiceStatisticsFamily& family_;
    std::vector<Pulse> pulses_;
    std::optional<VoiceSummary> summary_;
  };

  double sr_;
  VoiceStatistics kind_;
  std::optional<Meters<T>> meters_;
};

template <class T>
class PulsesPlan final : public Plan {
 public:
  PulsesPlan(const KernelSet& set, double sr, const PitchOptions& options)
      : framing_{2, hop_at(sr), 1, 1}, analysis_(set, sr, framing_, options, false) {}

  Index rows() const override { return 1; }
  // A pulse may come a quarter of a period early, and each voiced stretch may add one.
  Index columns(Index n) const override {
    return std::lrint(2 * n * analysis_.options.fmax / analysis_.sr) + framing_.count(n);
  }
  Index bytes() const override { return analysis_.bytes(); }

 private:
  static Index hop_at(double sr) {
    require_rate(sr);
    return std::max<Index>(std::lrint(sr / 100), 1);
  }

  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    for (Index channel = 0; channel < in.channels; ++channel) {
      const Workspace::Scope scope(workspace);
      const auto clip = Part<T>::whole(in.channel<const T>(channel), in.columns);
      VoiceRun<T> voice(analysis_, framing_, clip, workspace);
      const std::vector<Pulse>& pulses = voice.pulses(workspace);
      double* seconds = out.channel<double>(channel);
      for (Index i = 0; i < out.columns; ++i)
        seconds[i] = i < length_of(pulses) ? pulses[i].place / analysis_.sr : kUnset;
    }
  }

  Framing framing_;
  VoiceAnalysis<T> analysis_;
};

}  // namespace

std::vector<std::string> names_of(VoiceStatistics kind) {
  if (kind == VoiceStatistics::jitter) return {"local", "absolute", "rap", "ppq5", "ddp"};
  if (kind == VoiceStatistics::shimmer) return {"local", "db", "apq3", "apq5", "apq11", "dda"};
  return VoiceSummary::names();
}

template <class T>
std::unique_ptr<const ClipFamily<T>> make_voice_statistics(const KernelSet& set,
                                                           const VoiceAnalysis<T>& analysis,
                                                           VoiceStatistics kind) {
  return std::make_unique<VoiceStatisticsFamily<T>>(set, analysis, kind);
}

template std::unique_ptr<const ClipFamily<float>> make_voice_statistics(const KernelSet&,
                                                                        const VoiceAnalysis<float>&,
                                                                        VoiceStatistics);
template std::unique_ptr<const ClipFamily<double>> make_voice_statistics(
    const KernelSet&, const VoiceAnalysis<double>&, VoiceStatistics);

PlanPtr make_pulses(const Target& target, double sr, const PitchOptions& options) {
  return make_plan<PulsesPlan>(target, sr, options);
}

}  // namespace pv
