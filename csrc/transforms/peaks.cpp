#include "transforms/peaks.h"

#include "plan.h"

namespace pv {

PeakSearch peak_search(const SpectrumOptions& spectrum, const TuningOptions& options,
                       Index n_bins) {
  require_non_negative("threshold", options.threshold);
  require(options.fmin < options.fmax, "fmin=", options.fmin,
          " Hz must be below fmax=", options.fmax, " Hz");
  const double step = hz_per_bin(spectrum.sr, spectrum.stft.n_fft);
  const auto first_bin_from = [=](double hz) {
    Index bin = std::lrint(std::clamp<double>(hz / step - 1, 1, n_bins));
    while (bin < n_bins && bin * step < hz) ++bin;
    return bin;
  };
  const Index begin = first_bin_from(options.fmin);
  const Index end = std::max<Index>(begin, first_bin_from(std::min(options.fmax, spectrum.sr / 2)));
  const bool relative = !is_set(options.ref);
  return {n_bins, begin, end, relative ? options.threshold : std::abs(options.ref), relative, step};
}

namespace {

template <class T>
class PeakPlan final : public Plan {
 public:
  PeakPlan(const KernelSet& set, const SpectrumOptions& spectrum, const TuningOptions& options)
      : kernels_(kernels_for<T>(set)),
        source_(set, spectrum, SpectrumKind{}),
        search_(peak_search(spectrum, options, source_.bins())) {}

  Index input_rows() const override { return source_.input_rows(); }
  Index rows() const override { return 2 * source_.bins(); }
  Index columns(Index input_columns) const override { return source_.frames(input_columns); }
  Index bytes() const override { return source_.bytes(); }

 private:
  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    PeakFinder<T> peaks(kernels_, search_, workspace);
    T* heights = workspace.take<T>(peaks.capacity);
    const int lane_bits = __builtin_ctzll(kernels_.lanes);
    for (Index channel = 0; channel < in.channels; ++channel) {
      source_.for_each_tile(in, channel, workspace, [&](const Frames<T>& frames) {
        T* spectra = out.channel<T>(channel) + frames.first * rows();
        std::fill_n(spectra, frames.count * rows(), T{});
        const Index n = peaks.find(frames.tile, frames.count, source_.squared(), heights);
        for (Index i = 0; i < n; ++i) {
          const Index position = peaks.positions[i];
          T* place = spectra + (position & (kernels_.lanes - 1)) * rows() + (position >> lane_bits);
          place[0] = peaks.frequencies[i];
          place[source_.bins()] = heights[i];
        }
      });
    }
  }

  const Kernels<T>& kernels_;
  SpectrumSource<T> source_;
  PeakSearch search_;
};

}  // namespace

PlanPtr make_peaks(const Target& target, const SpectrumOptions& spectrum,
                   const TuningOptions& options) {
  return make_plan<PeakPlan>(target, spectrum, options);
}

}  // namespace pv
