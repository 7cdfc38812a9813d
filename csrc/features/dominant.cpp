#include "features/dominant.h"

#include <numeric>

#include "plan.h"

namespace pv {
namespace {

Index length_at(double sr) {
  require_rate(sr);
  require(sr >= 10, "sr=", sr, " leaves under two samples in 200 ms; give it in Hz");
  const Index length = static_cast<Index>(sr / 5);
  require(length <= kMaxFftSize, "sr=", sr, " is too high for dominant frequencies");
  return length;
}

// Side by side and without a taper.
template <class T>
SpectrumSource<T> windows_of(const KernelSet& set, Index length) {
  SpectrumOptions options;
  options.stft.n_fft = options.stft.hop_length = length;
  options.stft.window.assign(length, 1);
  options.stft.center = false;
  return {set, options, SpectrumKind{}};
}

double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * (sorted.size() - 1);
  const double below = sorted[std::floor(place)], above = sorted[std::ceil(place)];
  return below + (above - below) * (place - std::floor(place));
}

// The smallest of the most common values.
double mode(const std::vector<double>& sorted) {
  double most_common = 0;
  Index most = 0;
  for (auto run = sorted.begin(); run != sorted.end();) {
    const auto next = std::upper_bound(run, sorted.end(), *run);
    if (next - run > most) {
      most = next - run;
      most_common = *run;
    }
    run = next;
  }
  return most_common;
}

}  // namespace

std::vector<double> dominant_statistics(std::vector<double> hz) {
  if (hz.empty()) return std::vector<double>(kDominantStatistics.size());
  std::sort(hz.begin(), hz.end());
  const double n = hz.size(), low = hz.front(), peak = hz.back();
  const double mean = low < peak ? std::accumulate(hz.begin(), hz.end(), 0.0) / n : low;
  const auto moment = [&](int order) {
    double sum = 0;
    for (const double value : hz) sum += std::pow(value - mean, order);
    return sum / n;
  };
  const double variance = moment(2);
  const double skew = variance > 0 ? moment(3) / std::pow(variance, 1.5) : 0;
  const double kurtosis = variance > 0 ? moment(4) / (variance * variance) - 3 : 0;
  const double q25 = quantile(hz, 0.25), median = quantile(hz, 0.5), q75 = quantile(hz, 0.75);
  return {n,   mean, skew, kurtosis, median,   mode(hz), std::sqrt(variance),
          low, peak, q25,  q75,      q75 - q25};
}

template <class T>
Dominant<T>::Dominant(const KernelSet& set, double sr, const DominantOptions& options)
    : ClipFamily<T>({length_of(kDominantStatistics), length_at(sr)}),
      set_(set),
      sr_(sr),
      options_(options),
      windows_(windows_of<T>(set, length_at(sr))) {}

template <class T>
void Dominant<T>::find_with(const SpectrumSource<T>& windows, const Part<T>& part,
                            std::vector<double>& hz, Workspace& workspace) const {
  windows.for_each_tile(part, workspace, [&](const Frames<T>& frames) {
    T bins[kMostLanes];
    // Without a taper, the mean is all in the first bin.
    kernels_for<T>(set_).largest_bin(frames.tile, options_.remove_mean, windows.bins(), bins);
    for (Index lane = 0; lane < frames.count; ++lane) {
      const double value = bins[lane] * sr_ / windows.framing().length;
      const bool is_hum = options_.mains_low < value && value < options_.mains_high;
      if (options_.fmin < value && value < options_.fmax && !is_hum) hz.push_back(value);
    }
  });
}

template <class T>
void Dominant<T>::find(const Part<T>& part, std::vector<double>& hz, Workspace& workspace) const {
  require_valid_samples(kernels_for<T>(set_), part.samples, 0, part.n_samples);
  if (part.end >= window_length()) find_with(windows_, part, hz, workspace);
  // Each clip's last window has a length of its own, so that plan is not worth keeping.
  const Index rest = part.is_last() ? part.end % window_length() : 0;
  if (rest < 2) return;
  const T* last_window = part.samples + part.n_samples - rest;
  find_with(windows_of<T>(set_, rest), Part<T>::whole(last_window, rest), hz, workspace);
}

template <class T>
class Dominant<T>::Run final : public ClipFamily<T>::Run {
 public:
  explicit Run(const Dominant& family) : family_(family) {}

  void push(const Part<T>& part, Sink<T>& sink, Workspace& workspace,
            const typename ClipFamily<T>::Shared&) override {
    family_.find(part, hz_, workspace);
    if (part.is_last()) sink.write_statistics(dominant_statistics(hz_), workspace);
  }

 private:
  const Dominant& family_;
  std::vector<double> hz_;
};

template <class T>
std::unique_ptr<typename ClipFamily<T>::Run> Dominant<T>::start() const {
  return std::make_unique<Run>(*this);
}

template class Dominant<float>;
template class Dominant<double>;

namespace {

template <class T>
class DominantPlan final : public Plan {
 public:
  DominantPlan(const KernelSet& set, double sr, const DominantOptions& options)
      : dominant_(set, sr, options) {}

  Index rows() const override { return 1; }
  Index columns(Index n) const override { return divide_up(n, dominant_.window_length()); }
  Index bytes() const override { return dominant_.bytes(); }

 private:
  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    for (Index channel = 0; channel < in.channels; ++channel) {
      std::vector<double> hz;
      dominant_.find(Part<T>::whole(in.channel<const T>(channel), in.columns), hz, workspace);
      hz.resize(out.columns, kUnset);
      std::copy(hz.begin(), hz.end(), out.channel<double>(channel));
    }
  }

  Dominant<T> dominant_;
};

}  // namespace

PlanPtr make_dominant(const Target& target, double sr, const DominantOptions& options) {
  return make_plan<DominantPlan>(target, sr, options);
}

}  // namespace pv
