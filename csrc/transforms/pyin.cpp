#include "transforms/pyin.h"

#include "tables/beta.h"
#include "transforms/pitch_path.h"

namespace pv {
namespace {

constexpr Index kMostPitchBins = 1 << 15;

const PyinOptions& checked(const PyinOptions& options) {
  require_between("n_thresholds", options.n_thresholds, 1, 100000);
  require_within("beta_parameters", options.beta_a, 1e-6, 1e6);
  require_within("beta_parameters", options.beta_b, 1e-6, 1e6);
  require_positive("boltzmann_parameter", options.boltzmann_parameter);
  require_within("resolution", options.resolution, 1e-4, 1e4);
  require_within("max_transition_rate", options.max_transition_rate, 0, 1e6);
  require_within("switch_prob", options.switch_prob, 0, 1);
  require_within("no_trough_prob", options.no_trough_prob, 0, 1);
  return options;
}

struct PitchGrid {
  PitchGrid(const YinOptions& range, const PyinOptions& options, Index hop) {
    const double per_semitone = std::ceil(1 / options.resolution);
    const double semitones = std::nearbyint(options.max_transition_rate * 12 * hop / range.sr);
    per_octave = 12 * per_semitone;
    n_bins = std::lrint(std::floor(per_octave * std::log2(range.fmax / range.fmin))) + 1;
    require(n_bins <= kMostPitchBins, "resolution=", options.resolution, " makes ", n_bins,
            " pitch bins, and the limit is ", kMostPitchBins, "; raise it or narrow the range");
    move_width = std::lrint(std::min(semitones * per_semitone + 1, 1e15));
  }

  double per_octave;
  Index n_bins, move_width;
};

template <class T>
class PyinPlan final : public Plan {
 public:
  PyinPlan(const KernelSet& set, const StftOptions& frames, const YinOptions& range,
           const PyinOptions& options)
      : kernels_(kernels_for<T>(set)),
        range_(range),
        options_(checked(options)),
        differences_(set, frames, range),
        grid_(range, options, frames.hop_length),
        path_(*set.f64.signal, grid_.n_bins, grid_.move_width, options.switch_prob),
        masses_(beta_masses(options.beta_a, options.beta_b, options.n_thresholds)),
        first_shares_(most_dips() + 1),
        frequencies_(grid_.n_bins) {
    while (masses_.back() == 0) masses_.pop_back();
    const double rate = options.boltzmann_parameter;
    for (Index n = 1; n <= most_dips(); ++n)
      first_shares_[n] = std::expm1(-rate) / std::expm1(-rate * n);
    for (Index bin = 0; bin < grid_.n_bins; ++bin)
      frequencies_[bin] = range.fmin * std::pow(2.0, bin / grid_.per_octave);
  }

  Index rows() const override { return 3; }
  Index columns(Index n_samples) const override { return differences_.framing().count(n_samples); }
  Index bytes() const override {
    return differences_.bytes() + path_.bytes() + bytes_of(masses_, first_shares_, frequencies_);
  }
  std::string warning() const override { return differences_.warning(); }

 private:
  struct Scratch {
    Index* n_newly_under;  // for each threshold
    double* shares;
  };

  Index most_dips() const { return differences_.range().longest / 2 + 1; }

  // The first threshold that a dip is under.
  Index threshold_over(const Dip<T>& dip) const {
    const double place = static_cast<double>(dip.depth) * options_.n_thresholds;
    return place > 0 ? static_cast<Index>(std::min<double>(place, length_of(masses_))) : 0;
  }

  // Each threshold shares its mass among the dips under it, with the most for the shortest period.
  // Those that no dip is under give a little of theirs to the deepest.
  void weigh_dips(const Dip<T>* dips, Index n_dips, const Scratch& scratch,
                  PitchEvidence& evidence) const {
    const Index n_thresholds = length_of(masses_);
    const Dip<T>* deepest = std::min_element(
        dips, dips + n_dips, [](const Dip<T>& a, const Dip<T>& b) { return a.depth < b.depth; });
    std::fill_n(scratch.n_newly_under, n_thresholds + 1, 0);
    for (Index i = 0; i < n_dips; ++i) ++scratch.n_newly_under[threshold_over(dips[i])];
    double unclaimed = 0;
    for (Index k = 0, n_under = 0; k < n_thresholds; ++k) {
      n_under += scratch.n_newly_under[k];
      scratch.shares[k] = masses_[k] * first_shares_[n_under];
      if (n_under == 0) unclaimed += masses_[k];
    }

    auto& candidates = evidence.candidates;
    const Index start = length_of(candidates);
    const double decay = std::exp(-options_.boltzmann_parameter);
    for (const Dip<T>* dip = dips; dip < dips + n_dips; ++dip) {
      double probability =
          kernels_.signal->take_shares(scratch.shares, threshold_over(*dip), n_thresholds, decay);
      if (dip == deepest) probability += options_.no_trough_prob * unclaimed;
      const double octaves = std::log2(range_.sr / (dip->period * range_.fmin));
      const Index bin = std::max<Index>(0, std::lrint(grid_.per_octave * octaves));
      if (probability == 0 || bin >= grid_.n_bins) continue;
      // Of two dips in one bin, librosa keeps the later.
      if (length_of(candidates) > start && candidates.back().bin == bin) candidates.pop_back();
      candidates.push_back({bin, probability});
    }
    double voiced = 0;
    for (Index i = length_of(candidates) - 1; i >= start; --i) voiced += candidates[i].probability;
    evidence.voiced_probability.push_back(std::min(voiced, 1.0));
    evidence.starts.push_back(length_of(candidates));
  }

  PitchEvidence listen(const T* samples, Index n, Workspace& workspace) const {
    const Index n_thresholds = length_of(masses_);
    const T ceiling = static_cast<T>(n_thresholds) / options_.n_thresholds;
    const Scratch scratch{workspace.take<Index>(n_thresholds + 1),
                          workspace.take_zeros<double>(row_stride(n_thresholds))};
    Dip<T>* dips = workspace.take<Dip<T>>(kernels_.lanes * most_dips());
    PitchEvidence evidence;
    differences_.for_each_tile(samples, n, workspace, [&](const T* tile, Index, Index count) {
      Index n_dips[kMostLanes];
      kernels_.signal->list_dips(tile, differences_.range(), ceiling, dips, most_dips(), n_dips);
      for (Index lane = 0; lane < count; ++lane)
        weigh_dips(dips + lane * most_dips(), n_dips[lane], scratch, evidence);
    });
    return evidence;
  }

  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    const Index n_frames = out.columns;
    for (Index channel = 0; channel < in.channels; ++channel) {
      const Workspace::Scope scope(workspace);
      const PitchEvidence evidence = listen(in.channel<const T>(channel), in.columns, workspace);
      PitchState* states = workspace.take<PitchState>(n_frames);
      path_.decode(evidence, states, workspace);
      double* rows = out.channel<double>(channel);
      for (Index frame = 0; frame < n_frames; ++frame) {
        rows[frame] = frequencies_[states[frame].bin];
        rows[n_frames + frame] = states[frame].voiced;
        rows[2 * n_frames + frame] = evidence.voiced_probability[frame];
      }
    }
  }

  const Kernels<T>& kernels_;
  YinOptions range_;
  PyinOptions options_;
  YinDifferences<T> differences_;
  PitchGrid grid_;
  PitchPath path_;
  std::vector<double> masses_;        // of the thresholds, up to the last that has any
  std::vector<double> first_shares_;  // of the first of n dips
  std::vector<double> frequencies_;
};

}  // namespace

PlanPtr make_pyin(const Target& target, const StftOptions& frames, const YinOptions& range,
                  const PyinOptions& options) {
  return make_plan<PyinPlan>(target, frames, range, options);
}

}  // namespace pv
