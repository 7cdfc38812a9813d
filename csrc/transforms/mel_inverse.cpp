#include "transforms/mel_inverse.h"

#include "base/dispatch.h"
#include "kernels/signal_api.h"
#include "tables/mel.h"

namespace pv {
namespace {

// The same for every frame, so that none depends on its neighbours in a tile.
constexpr Index kSteps = 400;
constexpr double kMostMomentum = 0.96;

template <class T>
class MelInversePlan final : public Plan {
 public:
  MelInversePlan(const KernelSet& set, double sr, Index n_fft, const MelOptions& options)
      : kernels_(kernels_for<T>(set)), power_(options.power), momenta_(kSteps) {
    require_positive("power", options.power);
    const Matrix filters = mel_filters(sr, n_fft, options);
    n_bands_ = length_of(filters.rows);
    n_bins_ = filters.columns;
    warning_ = empty_filter_warning(filters);
    find_overlaps(filters);
    for (Index step = 0; step < kSteps; ++step)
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

  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    const Index lanes = kernels_.lanes, n_frames = in.columns;
    const OverlapsView<T> filters{n_bands_, n_bins_, length_of(overlaps_), overlaps_.data(),
                                  weights_.data()};
    const Index scratch_size = (2 * n_bins_ + 3 * (n_bands_ + 2)) * lanes;
    T *bands = workspace.take<T>(n_bands_ * lanes), *scratch = workspace.take<T>(scratch_size);
    T* magnitudes = workspace.take<T>(n_bins_ * lanes);
    for (Index channel = 0; channel < in.channels; ++channel) {
      const T* given = in.channel<const T>(channel);
      T* spectra = out.channel<T>(channel);
      require_finite_values(kernels_, given, n_bands_ * n_frames);
      for (Index first = 0; first < n_frames; first += lanes) {
        const Index count = std::min(lanes, n_frames - first);
        kernels_.load_tile(given + first, n_frames, n_bands_, count, bands);
        std::fill_n(scratch, scratch_size, T{});
        const T* bins =
            kernels_.signal->unmix_tile(filters, bands, momenta_.data(), kSteps, scratch);
        kernels_.raise(bins, n_bins_ * lanes, static_cast<T>(1 / power_), magnitudes);
        kernels_.tile_to_rows(magnitudes, n_bins_, count, spectra + first * n_bins_, n_bins_);
        workspace.progress(kSteps * n_bins_);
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
