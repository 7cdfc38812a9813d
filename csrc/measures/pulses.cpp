#include "measures/pulses.h"

#include "measures/inverse_filter.h"

namespace pv {
namespace {

// The next pulse is sought within this share of a period of where the pitch puts it.
constexpr double kSearchShare = 0.25;
// The lengths of the tapered stretches that are matched, and whose level is a pulse's amplitude.
constexpr double kMatchPeriods = 1.5, kAmplitudePeriods = 0.3;
// Below this, the best match says less about the next pulse than the pitch does.
constexpr double kLeastLikeness = 0.2;
// Above this, no other lag is likely to match better.
constexpr double kClearLikeness = 0.85;
// A held vowel has this many cycles, which are this alike both as heard and at the glottis.
constexpr double kHeldLikeness = 0.96;
constexpr Index kHeldCycles = 24;
// The part of a cycle, counted from its peak, in which the glottis is taken to be closed.
constexpr double kClosedFrom = 0.1, kClosedTo = 0.7;
constexpr Index kFittedCycles = 12;

// The pulses of one voiced stretch.
template <class T>
class PulseFinder {
 public:
  PulseFinder(const VoiceTracks<T>& tracks, const Signal<T>& signal, Index first_step,
              Index last_step, Workspace& workspace)
      : tracks_(tracks),
        analysis_(tracks.analysis()),
        signal_(signal),
        workspace_(workspace),
        staging_(workspace.take<T>(row_stride(2 * analysis_.longest_period))),
        first_step_(first_step),
        last_step_(last_step),
        half_step_(analysis_.steps.span(1) / 2),
        begin_(std::max<Index>(analysis_.steps.centre(first_step) - half_step_, signal.origin)),
        end_(std::min(analysis_.steps.centre(last_step) + half_step_ + 1, signal.end())) {}

  // Each cycle rings on into the next, which in a high voice distorts jitter and shimmer by up to
  // a half. So a held vowel that is clean enough is measured with its resonances filtered out.
  std::vector<Pulse> find() const {
    if (begin_ >= end_) return {};
    const std::vector<Pulse> heard = pulses_in(signal_);
    if (length_of(heard) < kHeldCycles || !is_held(signal_, heard)) return heard;
    const Index order = std::lrint(analysis_.sr / 1000) + 2;
    const InverseFilter filter = fitted_filter(heard, order);
    const Index start = begin_ - analysis_.longest_period;
    const Index n = end_ + analysis_.longest_period - start;
    T *staging = workspace_.take<T>(n + order + kSlack), *filtered = workspace_.take<T>(n);
    const T* samples = signal_.read(analysis_.kernels, start - order, n + order, staging);
    // The less noise it assumes, the more ringing the filter takes out, and the more noise it adds.
    for (const double noise : {1e-3, 1e-2, 1e-1}) {
      const std::vector<double> exact = filter.taps(noise);
      const std::vector<T> taps(exact.begin(), exact.end());
      analysis_.kernels.correlate(samples, n, taps.data(), order + 1, filtered);
      const Signal<T> source{filtered, n, start};
      if (is_held(source, heard)) return as_strong_as(heard, pulses_in(source));
    }
    return heard;
  }

 private:
  double period_at(double place) const {
    const Index step = analysis_.steps.from_sample(std::lrint(place) - half_step_);
    return analysis_.sr / tracks_.pitch(std::clamp(step, first_step_, last_step_));
  }

  // In the middle period, where the voice is likeliest to be steady.
  Index highest_peak(const Signal<T>& sound) const {
    const Index middle = (begin_ + end_) / 2;
    const Index n = std::min<Index>(std::lrint(period_at(middle)), end_ - begin_);
    const T* samples = sound.read_centred(analysis_.kernels, middle - n / 2, n, staging_);
    const auto smaller = [](T a, T b) { return std::abs(a) < std::abs(b); };
    return middle - n / 2 + (std::max_element(samples, samples + n, smaller) - samples);
  }

  // The taper is centred between samples if the pulse is, so that equal pulses measure the same.
  double amplitude_at(const Signal<T>& sound, double place) const {
    const double period = period_at(place);
    const double half_width = std::max(period * kAmplitudePeriods / 2, 4.0);
    const Index half = std::max<Index>(std::lrint(period), 6), start = std::lrint(place) - half;
    const T* samples = sound.read(analysis_.kernels, start, 2 * half, staging_);
    const double mean = analysis_.kernels.sum(samples, 2 * half) / (2 * half);
    const double centre = place - start, scale = 1 / half_width;
    double energy = 0, total = 0;
    for (Index i = static_cast<Index>(centre - half_width) + 1; i < centre + half_width; ++i) {
      const double x = (i - centre) * scale, weight = (1 - x * x) * (1 - x * x);
      energy += weight * (samples[i] - mean) * (samples[i] - mean);
      total += weight;
    }
    return std::sqrt(energy / total);
  }

  Match neighbour(const Signal<T>& sound, double place, double signed_period) const {
    const double period = std::abs(signed_period);
    const Index half = std::lrint(period * kMatchPeriods / 2), lag = std::lrint(signed_period);
    const Index leeway = static_cast<Index>(period * kSearchShare);
    workspace_.progress(half * leeway / 8 + 1);
    const auto within = [&](Index reach) {
      return tracks_.match(sound, std::lrint(place) - half, 2 * half + 1, lag - reach, lag + reach);
    };
    // Most cycles are found close to where the pitch puts them, for a fraction of the work.
    const Index close = std::max<Index>(leeway / 5, 7);
    if (leeway <= 2 * close) return within(leeway);
    const Match near = within(close);
    const bool is_clear = near.correlation > kClearLikeness && std::abs(near.lag - lag) < close - 1;
    return is_clear ? near : within(leeway);
  }

  // From the last of the pulses to the stretch's start or end.
  void walk(const Signal<T>& sound, int direction, std::vector<Pulse>& pulses) const {
    for (double place = pulses.back().place;;) {
      const double period = period_at(place + direction * period_at(place) / 2);
      const Match match = neighbour(sound, place, direction * period);
      place += match.correlation > kLeastLikeness ? match.lag : direction * period;
      // A cycle that the recording cuts short cannot be measured.
      const bool whole = signal_.origin + period <= place && place + period <= signal_.end();
      if (!whole || place < begin_ || place >= end_) return;
      if (direction < 0) pulses.back().likeness = match.correlation;
      pulses.push_back({place, amplitude_at(sound, place), direction > 0 ? match.correlation : 0});
    }
  }

  std::vector<Pulse> pulses_in(const Signal<T>& sound) const {
    const double anchor = static_cast<double>(highest_peak(sound));
    std::vector<Pulse> pulses{{anchor, amplitude_at(sound, anchor), 0}};
    walk(sound, -1, pulses);
    std::reverse(pulses.begin(), pulses.end());
    walk(sound, 1, pulses);
    return pulses;
  }

  // Judged at a few of the pulses, of which one may be an exception.
  bool is_held(const Signal<T>& sound, const std::vector<Pulse>& pulses) const {
    int exceptions = 0;
    for (Index sixth = 1; sixth < 6 && exceptions < 2; ++sixth) {
      const double place = pulses[length_of(pulses) * sixth / 6].place;
      exceptions += neighbour(sound, place, period_at(place)).correlation < kHeldLikeness;
    }
    return exceptions < 2;
  }

  InverseFilter fitted_filter(const std::vector<Pulse>& pulses, Index order) const {
    InverseFilter filter(order);
    const Workspace::Scope scope(workspace_);
    T* staging = workspace_.take<T>(row_stride(order + 2 * analysis_.longest_period));
    const Pulse* first = &pulses[(length_of(pulses) - kFittedCycles) / 2];
    for (const Pulse* pulse = first; pulse < first + kFittedCycles; ++pulse) {
      const double period = pulse[1].place - pulse[0].place;
      const Index start = std::lrint(pulse->place + kClosedFrom * period) - order;
      const Index n = std::lrint((kClosedTo - kClosedFrom) * period);
      filter.fit(signal_.read(analysis_.kernels, start, order + n, staging) + order, n);
    }
    return filter;
  }

  // Amplitudes from different stretches must be comparable.
  static std::vector<Pulse> as_strong_as(const std::vector<Pulse>& heard,
                                         std::vector<Pulse> pulses) {
    const auto mean_amplitude = [](const std::vector<Pulse>& of) {
      double sum = std::numeric_limits<float>::min();
      for (const Pulse& pulse : of) sum += pulse.amplitude;
      return sum / length_of(of);
    };
    const double gain = mean_amplitude(heard) / mean_amplitude(pulses);
    for (Pulse& pulse : pulses) pulse.amplitude *= gain;
    return pulses;
  }

  const VoiceTracks<T>& tracks_;
  const VoiceAnalysis<T>& analysis_;
  const Signal<T>& signal_;
  Workspace& workspace_;
  T* staging_;
  Index first_step_, last_step_;
  Index half_step_, begin_, end_;  // in samples
};

}  // namespace

template <class T>
std::vector<Pulse> find_pulses(const VoiceTracks<T>& tracks, const Signal<T>& signal, Index n_steps,
                               Workspace& workspace) {
  std::vector<Pulse> pulses;
  for (Index step = 0; step < n_steps; ++step) {
    const Index first = step;
    while (step < n_steps && tracks.pitch(step) > 0) ++step;
    if (step == first) continue;
    const Workspace::Scope scope(workspace);
    const std::vector<Pulse> found =
        PulseFinder<T>(tracks, signal, first, step - 1, workspace).find();
    pulses.insert(pulses.end(), found.begin(), found.end());
  }
  return pulses;
}

template std::vector<Pulse> find_pulses(const VoiceTracks<float>&, const Signal<float>&, Index,
                                        Workspace&);
template std::vector<Pulse> find_pulses(const VoiceTracks<double>&, const Signal<double>&, Index,
                                        Workspace&);

}  // namespace pv
