#include "transforms/mel_inverse.h"

#include "base/dispatch.h"
#include "kernels/signal_api.h"
#include "tables/mel.h"

namespace pv {
namespace {

// The bands of real spectra are met to the last bits in a few rounds. Others, such as those that a
// network predicts, may fit no spectrum at all.
constexpr Index kStepsPerRound = 40, kMostSteps = 15 * kStepsPerRound;
template <class T>
constexpr T kTolerance = std::is_same_v<T, float> ? 2e-7 : 1e-13;
constexpr double kMostMomentum = 0.96;

template <class T>
class MelInversePlan final : public Plan {
 public:
  MelInversePlan(const KernelSet& set, double sr, Index n_fft, const MelOptions& options)
      : kernels_(kernels_for<T>(set)), power_(options.power), momenta_(kMostSteps) {
    require_positive("power", options.power);
    const Matrix filters = mel_filters(sr, n_fft, options);
    n_bands_ = length_of(filters.rows);
    n_bins_ = filters.columns;
    warning_ = empty_filter_warning(filters);
    find_overlaps(filters);
    for (Index step = 0; step < kMostSteps; ++step)
      momenta_[step] = static_cast<T>(std::min(step / (step + 3.0), kMostMomentum));
  }

  Index input_rows() const override { return n_bands_; }
  Index rows() const override { return n_bins_; }
  Index columns(Index n_frames) const override { return n_frames; }
  Index bytes() const override { return bytes_of(overlaps_, weights_, momenta_); }
  std::string warning() const override { return warning_; }

 private:
  // A bin lies under at most two triangles, and those are neighbours.
  void find_overlaps(const Matrix& filters) {
    std::vector<std::int32_t> lower_rows(n_bins_);
    weights_.resize(2 * n_bins_);
    for (std::int32_t row = 1; row <= n_bands_; ++row) {
      const BandedRow& filter = filters.rows[row - 1];
      for (Index bin = filter.begin; bin < filter.end(); ++bin) {
        const T weight = static_cast<T>(filter.weights[bin - filter.begin]);
        if (weight == 0) continue;
        if (lower_rows[bin] == 0) lower_rows[bin] = row;
        weights_[2 * bin + (lower_rows[bin] != row)] = weight;
      }
    }
    // The row sums of the filters' Gram matrix bound its eigenvalues, so their inverses are safe
    // steps. They differ from band to band, which lets quiet, wide bands settle as soon as others.
    std::vector<double> curvatures(n_bands_ + 2);
    for (Index bin = 0; bin < n_bins_; ++bin) {
      const double lower = weights_[2 * bin], upper = weights_[2 * bin + 1];
      curvatures[lower_rows[bin]] += lower * (lower + upper);
      curvatures[lower_rows[bin] + 1] += upper * (lower + upper);
    }
    for (std::int32_t bin = 0; bin < n_bins_; ++bin) {
      const std::int32_t row = lower_rows[bin];
      if (row == 0) continue;
      const T step = static_cast<T>(1 / std::max(curvatures[row], curvatures[row + 1]));
      if (bin > 0 && row == lower_rows[bin - 1]) ++overlaps_.back().end;
      else overlaps_.push_back({row, bin, bin + 1, step});
    }
  }

  // Each frame is written as soon as it fits, so that none depends on its neighbours in the tile.
  void unmix(const T* bands, Index n_frames, T* spectra, Workspace& workspace) const {
    const Workspace::Scope scope(workspace);
    const Index lanes = kernels_.lanes;
    const OverlapsView<T> filters{n_bands_, n_bins_, length_of(overlaps_), overlaps_.data(),
                                  weights_.data()};
    const auto tile = [&](Index n_rows) { return workspace.take_zeros<T>(n_rows * lanes); };
    const Unmixing<T> state{{tile(n_bins_), tile(n_bins_)},
                            {tile(n_bands_ + 2), tile(n_bands_ + 2)},
                            tile(n_bands_ + 2)};
    std::uint32_t unwritten = (1u << n_frames) - 1;
    for (Index step = 0; unwritten; step += kStepsPerRound) {
      std::uint32_t unsettled = kernels_.signal->unmix_tile(filters, bands, &momenta_[step],
                                                            kStepsPerRound, kTolerance<T>, state);
      if (step + kStepsPerRound == kMostSteps) unsettled = 0;
      for (Index lane = 0; lane < n_frames; ++lane) {
        if (!((unwritten & ~unsettled) >> lane & 1)) continue;
        for (Index bin = 0; bin < n_bins_; ++bin)
          spectra[lane * n_bins_ + bin] = state.estimates[0][bin * lanes + lane];
      }
      unwritten &= unsettled;
      workspace.progress(kStepsPerRound * n_bins_);
    }
  }

  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    const Index lanes = kernels_.lanes, n_frames = in.columns;
    T* bands = workspace.take<T>(n_bands_ * lanes);
    for (Index channel = 0; channel < in.channels; ++channel) {
      const T* given = in.channel<const T>(channel);
      require_finite_values(kernels_, given, n_bands_ * n_frames);
      for (Index first = 0; first < n_frames; first += lanes) {
        const Index count = std::min(lanes, n_frames - first);
        T* spectra = out.channel<T>(channel) + first * n_bins_;
        kernels_.load_tile(given + first, n_frames, n_bands_, count, bands);
        unmix(bands, count, spectra, workspace);
        kernels_.raise(spectra, count * n_bins_, static_cast<T>(1 / power_), spectra);
      }
    }
  }

  const Kernels<T>& kernels_;
  double power_;
  Index n_bands_, n_bins_;
  std::vector<FilterOverlap<T>> overlaps_;
  std::vector<T> weights_, momenta_;
  std::string warning_;
};

}  // namespace

PlanPtr make_mel_inverse(const Target& target, double sr, Index n_fft, const MelOptions& options) {
  return make_plan<MelInversePlan>(target, sr, n_fft, options);
}

}  // namespace pv
