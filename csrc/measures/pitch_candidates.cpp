#include "measures/pitch_candidates.h"

namespace pv {
namespace {

// Harmonics above this add more noise than evidence, but a gentle slope keeps enough of them to
// find the pitch of a voice that has lost its lowest.
constexpr double kLowBandHz = 1100, kFilterCycles = 2.2;
constexpr double kSamplesPerCycle = 7.3;
constexpr double kShortestWindowSeconds = 0.015, kLevelSeconds = 0.012;
// The moving mean spans this share of the longest period.
constexpr double kMeanPeriods = 0.8;
// How far a period may be measured outside the range and still count.
constexpr double kRangeLeeway = 1.005;
constexpr Index kLongestFrame = Index{1} << 17;

// A sinc under a Hann window; `cutoff` is in cycles a sample.
template <class T>
std::vector<T> lowpass(double cutoff) {
  const Index half = std::lrint(kFilterCycles / cutoff / 2);
  std::vector<T> taps;
  for (Index t = 1 - half; t < half; ++t) {
    const double sinc = t == 0 ? 2 * cutoff : std::sin(2 * kPi * cutoff * t) / (kPi * t);
    taps.push_back(static_cast<T>(sinc * (1 + std::cos(kPi * t / half)) / 2));
  }
  return taps;
}

void check_range(double sr, const PitchOptions& options) {
  require_positive("fmin", options.fmin);
  require(options.fmin < options.fmax, "fmin=", options.fmin,
          " Hz must be below fmax=", options.fmax, " Hz");
  require(options.fmax <= sr / 2, "fmax=", options.fmax, " Hz exceeds Nyquist (", sr / 2,
          " Hz); lower fmax or resample");
  require(sr <= 1e6, "sr=", sr, " Hz is too high for the pitch of a voice; resample");
  require(options.fmin >= 10, "fmin=", options.fmin, " Hz is too low for a pitch; use 10 or more");
  if (options.frame_length == 0) return;
  const Index shortest_frame = 2 * std::lrint(std::ceil(sr / options.fmin));
  require(options.frame_length >= shortest_frame, "frame_length=", options.frame_length,
          " is too short for fmin=", options.fmin, " Hz; use at least ", shortest_frame,
          " samples or raise fmin");
  require_between("frame_length", options.frame_length, shortest_frame,
                  std::max(shortest_frame, kLongestFrame));
}

}  // namespace

template <class T>
PitchCandidates<T>::PitchCandidates(const Kernels<T>& kernels, double sr,
                                    const PitchOptions& options)
    : kernels_(kernels) {
  check_range(sr, options);
  const double cutoff = std::min(std::max(kLowBandHz, 1.1 * options.fmax), sr / 2);
  taps_ = lowpass<T>(cutoff / sr);
  const Index decimation = std::max<Index>(1, std::lrint(sr / (kSamplesPerCycle * cutoff)));
  const double rate = sr / decimation;
  const double shortest = rate / options.fmax, longest = rate / options.fmin;
  const double window = options.frame_length ? 1.0 * options.frame_length / decimation - longest
                                             : std::max(longest, rate * kShortestWindowSeconds);
  search_.taps = taps_.data();
  search_.n_taps = length_of(taps_);
  search_.decimation = decimation;
  search_.window = 2 * std::max<Index>(1, std::lrint(window / 2));
  search_.shortest = static_cast<T>(shortest / kRangeLeeway);
  search_.longest = static_cast<T>(longest * kRangeLeeway);
  // A peak needs a lag on each side.
  search_.first_lag = (static_cast<Index>(search_.shortest) - 1) / 2 * 2;
  search_.n_lags = round_up(std::lrint(search_.longest) + 2 - search_.first_lag, kLagBlock);
  search_.half = (search_.window + search_.first_lag + search_.n_lags) / 2;
  search_.mean_half = std::max<Index>(1, std::lrint(longest * kMeanPeriods / 2));
  search_.level_half = std::clamp<Index>(std::lrint(rate * kLevelSeconds / 2), 1, search_.half / 2);
  length_ = 2 * (search_.half + search_.mean_half) * decimation + search_.n_taps;
  rate_octaves_ = static_cast<float>(std::log2(rate));
}

template <class T>
Index PitchCandidates<T>::scratch_size() const {
  const Index kernel_rows = 8 * (search_.half + search_.mean_half + 1);
  return (kPitchRows + kernel_rows + 2 * row_stride(length_)) * kernels_.lanes;
}

template <class T>
void PitchCandidates<T>::measure(const Signal<T>& signal, const Index* centres, Index count,
                                 PitchEvidence* out, T* scratch) const {
  const Index lanes = kernels_.lanes, stride = row_stride(length_);
  T *rows = scratch, *tile = rows + stride * lanes, *found = tile + stride * lanes;
  for (Index lane = 0; lane < count; ++lane) {
    T* row = rows + lane * stride;
    const T* samples = signal.read(kernels_, centres[lane] - reach(), length_, row);
    if (samples != row) std::copy_n(samples, length_, row);
  }
  kernels_.rows_to_tile(rows, stride, count, length_, tile);
  kernels_.measures.pitch_candidates(search_, tile, found, found + kPitchRows * lanes);
  for (Index lane = 0; lane < count; ++lane) {
    const auto at = [&](int row) { return static_cast<float>(found[row * lanes + lane]); };
    PitchEvidence& evidence = out[lane];
    for (int k = 0; k < kPitchCandidates; ++k) {
      evidence.octaves[k] = at(kOctavesRow + k) + rate_octaves_;
      evidence.heights[k] = at(kHeightsRow + k);
    }
    evidence.clarity = std::max(at(kClarityRow), evidence.heights[0]);
    evidence.level = at(kLevelRow);
    evidence.rise = evidence.level - at(kEarlierLevelRow);
    evidence.prominence = evidence.level - at(kWideLevelRow);
  }
}

template class PitchCandidates<float>;
template class PitchCandidates<double>;

}  // namespace pv
