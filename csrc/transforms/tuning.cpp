#include "transforms/tuning.h"

#include <cstring>

#include "plan.h"

namespace pv {
namespace {

constexpr Index kPeaksPerChunk = 1 << 17;

Index histogram_steps(const TuningOptions& options) {
  return std::lrint(std::ceil(1 / options.resolution));
}

// Sorts non-negative values coarsely: by the exponent and the top bits of the mantissa.
template <int mantissa_bits>
Index rank_of(float height) {
  std::uint32_t bits;
  std::memcpy(&bits, &height, sizeof bits);
  return (bits & 0x7fffffff) >> (23 - mantissa_bits);
}

constexpr Index kExponents = 256, kBuckets = kExponents << 3;
template <class T>
Index bucket_of(T height) {
  return rank_of<3>(static_cast<float>(height));
}

}  // namespace

void TuningCounts::add(float height, Index step) {
  constexpr int kBits = 10;
  constexpr Index kHeights = 1 << kBits;
  const Index rank = rank_of<kBits>(height);
  octaves_.resize(kExponents);
  std::vector<std::uint32_t>& octave = octaves_[rank / kHeights];
  octave.resize(kHeights * Tuning::kSteps);
  ++octave[rank % kHeights * Tuning::kSteps + step];
  ++n_peaks_;
}

// From the highest peaks down, until half of them are counted.
Tuning TuningCounts::most_common() const {
  if (n_peaks_ == 0) return {-1};
  Index counts[Tuning::kSteps] = {}, wanted = n_peaks_ - n_peaks_ / 2;
  for (auto octave = octaves_.rbegin(); wanted > 0; ++octave) {
    for (Index end = length_of(*octave); end > 0 && wanted > 0; end -= Tuning::kSteps) {
      const std::uint32_t* of_height = octave->data() + end - Tuning::kSteps;
      for (Index step = 0; step < Tuning::kSteps; ++step) {
        counts[step] += of_height[step];
        wanted -= of_height[step];
      }
    }
  }
  return {std::max_element(counts, std::end(counts)) - counts};
}

template <class T>
TuningHistogram<T>::TuningHistogram(const KernelSet& set, const SpectrumOptions& spectrum,
                                    const TuningOptions& options, Index n_bins,
                                    Workspace& workspace)
    : kernels_(kernels_for<T>(set)),
      workspace_(workspace),
      peaks_(kernels_, peak_search(spectrum, options, n_bins), workspace),
      bins_per_octave_(options.bins_per_octave),
      n_steps_(histogram_steps(options)) {
  add_chunk(workspace);
}

template <class T>
void TuningHistogram<T>::add_chunk(Workspace& workspace) {
  room_ = kPeaksPerChunk + peaks_.capacity;
  chunks_.push_back({workspace.take<T>(room_), workspace.take<std::int32_t>(room_), 0});
}

template <class T>
void TuningHistogram<T>::add(T* tile, Index n_frames, bool squared) {
  if (room_ < peaks_.capacity) add_chunk(overflow_ ? *overflow_ : overflow_.emplace());
  Chunk& chunk = chunks_.back();
  const Index n = peaks_.find(tile, n_frames, squared, chunk.heights + chunk.size);
  kernels_.tuning_bins(peaks_.frequencies, n, bins_per_octave_, n_steps_, chunk.steps + chunk.size);
  chunk.size += n;
  room_ -= n;
}

// The upper of the two middle values, which keeps the same peaks as their mean would.
template <class T>
T TuningHistogram<T>::median_height(Index n_peaks) {
  Index* counts = workspace_.take_zeros<Index>(kBuckets);
  for (const Chunk chunk : chunks_)
    for (Index i = 0; i < chunk.size; ++i) ++counts[bucket_of(chunk.heights[i])];
  Index rank = n_peaks / 2, bucket = 0;
  for (; rank >= counts[bucket]; ++bucket) rank -= counts[bucket];

  T* candidates = workspace_.take<T>(counts[bucket] + 1);
  Index n = 0;
  for (const Chunk chunk : chunks_) {
    for (Index i = 0; i < chunk.size; ++i) {
      candidates[n] = chunk.heights[i];
      n += bucket_of(chunk.heights[i]) == bucket;
    }
  }
  std::nth_element(candidates, candidates + rank, candidates + n);
  return candidates[rank];
}

template <class T>
Tuning TuningHistogram<T>::most_common() {
  Index n_peaks = 0;
  for (const Chunk& chunk : chunks_) n_peaks += chunk.size;
  if (n_peaks == 0) return {-1};
  const T median = median_height(n_peaks);
  Index* counts = workspace_.take_zeros<Index>(n_steps_);
  for (const Chunk chunk : chunks_)
    for (Index i = 0; i < chunk.size; ++i) counts[chunk.steps[i]] += chunk.heights[i] >= median;
  return {std::max_element(counts, counts + n_steps_) - counts};
}

template <class T>
void TuningHistogram<T>::add_to(TuningCounts& counts) const {
  for (const Chunk chunk : chunks_)
    for (Index i = 0; i < chunk.size; ++i)
      counts.add(static_cast<float>(chunk.heights[i]), chunk.steps[i]);
}

template <class T>
TuningEstimator<T>::TuningEstimator(const KernelSet& set, const SpectrumOptions& spectrum,
                                    const TuningOptions& options)
    : set_(set), spectrum_(spectrum), options_(options), source_(set, spectrum, SpectrumKind{}) {
  require_within("resolution", options.resolution, 1e-6, 1);
  require_between("bins_per_octave", options.bins_per_octave, 1, kMaxFilters);
}

template <class T>
Tuning TuningEstimator<T>::estimate(const Array& in, Workspace& workspace) const {
  const Workspace::Scope scope(workspace);
  TuningHistogram<T> histogram(set_, spectrum_, options_, source_.bins(), workspace);
  for (Index channel = 0; channel < in.channels; ++channel) {
    source_.for_each_tile(in, channel, workspace, [&](const Frames<T>& frames) {
      histogram.add(frames.tile, frames.count, source_.squared());
    });
  }
  return histogram.most_common();
}

template <class T>
void TuningEstimator<T>::count(const Part<T>& part, TuningCounts& counts,
                               Workspace& workspace) const {
  const Workspace::Scope scope(workspace);
  TuningHistogram<T> histogram(set_, spectrum_, options_, source_.bins(), workspace);
  source_.for_each_tile(part, workspace, [&](const Frames<T>& frames) {
    histogram.add(frames.tile, frames.count, source_.squared());
  });
  histogram.add_to(counts);
}

template class TuningHistogram<float>;
template class TuningHistogram<double>;
template class TuningEstimator<float>;
template class TuningEstimator<double>;

namespace {

template <class T>
class TuningPlan final : public Plan {
 public:
  TuningPlan(const KernelSet& set, const SpectrumOptions& spectrum, const TuningOptions& options)
      : estimator_(set, spectrum, options), n_steps_(histogram_steps(options)) {}

  Index input_rows() const override { return estimator_.source().input_rows(); }
  Index rows() const override { return 1; }
  Index columns(Index) const override { return 1; }
  Index bytes() const override { return estimator_.bytes(); }

 private:
  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    const Tuning tuning = estimator_.estimate(in, workspace);
    const double value = tuning.step < 0 ? kUnset : tuning.value(n_steps_);
    std::fill_n(out.channel<double>(0), out.channels, value);
  }

  TuningEstimator<T> estimator_;
  Index n_steps_;
};

}  // namespace

PlanPtr make_tuning(const Target& target, const SpectrumOptions& spectrum,
                    const TuningOptions& options) {
  return make_plan<TuningPlan>(target, spectrum, options);
}

}  // namespace pv
