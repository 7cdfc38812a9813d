// Any set of families over a whole clip. One pass of the STFT feeds them all. Chroma needs a
// second, once the tuning is known, and takes it from tonnetz's harmonic step where it can.
#include "features/families.h"
#include "features/tonnetz.h"
#include "plan.h"

namespace pv {
namespace {

template <class T>
class FeaturePlan final : public Plan {
 public:
  FeaturePlan(const KernelSet& set, const FeatureOptions& options)
      : set_(set),
        kernels_(kernels_for<T>(set)),
        options_(options),
        source_(set, options.spectrum, shared_spectrum_kind(options)),
        families_(set, options_, source_.bins()),
        tonnetz_family_(families_.find("tonnetz")) {
    if (tonnetz_family_)
      tonnetz_.emplace(set, options.spectrum.sr, options.tuning, options.tonnetz);
    const bool of_magnitudes = options.chroma.of_magnitudes;
    if (!is_set(options.tuning) || of_magnitudes) late_chroma_ = families_.find("chroma");
    if (!late_chroma_ || !of_magnitudes) return;
    chroma_follows_harmonic_ = tonnetz_ && tonnetz_->analyses_with(options.spectrum.stft);
    if (!chroma_follows_harmonic_) magnitudes_.emplace(set, options.spectrum, SpectrumKind{false});
  }

  Index input_rows() const override { return source_.input_rows(); }
  Index rows() const override { return families_.rows(); }
  Index columns(Index input_columns) const override { return source_.frames(input_columns); }
  std::string warning() const override { return families_.warning(); }
  Index bytes() const override {
    return source_.bytes() + (magnitudes_ ? magnitudes_->bytes() : 0) + families_.bytes() +
           (tonnetz_ ? tonnetz_->bytes() : 0) +
           bytes_of(options_.spectrum.stft.window, options_.projection.matrix,
                    options_.contrast.freq);
  }

 private:
  using Family = typename Families<T>::Family;

  struct Call {
    const Array &in, &out;
    bool pooled;
    Workspace& workspace;
  };

  // Chroma scales every frame up to 1, however faint.
  bool needs_denormals() const override { return families_.find("chroma") != nullptr; }

  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    run_passes({in, out, false, workspace});
  }

  void compute_pooled(const Array& in, const Array& out, Workspace& workspace) const override {
    run_passes({in, out, true, workspace});
  }

  Sink<T> sink(const Call& call, const Family& family, Index channel) const {
    return {kernels_,    call.out,    channel,       family.first_row,
            family.rows, call.pooled, call.workspace};
  }

  StageRun<T> start(const Call& call, const Family& family, Index channel) const {
    return {kernels_,
            *family.stage,
            options_.floor,
            columns(call.in.columns),
            sink(call, family, channel),
            call.workspace};
  }

  void run_passes(const Call& call) const {
    const bool estimates = late_chroma_ && !is_set(options_.tuning);
    const Index n_early = length_of(families_.list()) - !!late_chroma_ - !!tonnetz_;
    const Tuning tuning = n_early > 0 || estimates ? first_pass(call, estimates) : Tuning{};
    if (!late_chroma_ && !tonnetz_) return;
    std::unique_ptr<Filterbank<T>> spare;
    const Filterbank<T>* tuned_filters =
        estimates ? &families_.tuned_chroma(tuning, spare) : nullptr;
    for (Index channel = 0; channel < call.in.channels; ++channel)
      second_pass(call, channel, tuned_filters);
  }

  Tuning first_pass(const Call& call, bool estimates_tuning) const {
    const Workspace::Scope scope(call.workspace);
    std::optional<TuningHistogram<T>> histogram;
    if (estimates_tuning) {
      TuningOptions tuning;
      tuning.bins_per_octave = options_.chroma.filters.n_chroma;
      histogram.emplace(set_, options_.spectrum, tuning, source_.bins(), call.workspace);
    }
    const bool peaks_of_roots = source_.squared() && options_.chroma.of_magnitudes;
    Block<T> block = families_.make_block(source_.squared(), call.workspace);
    for (Index channel = 0; channel < call.in.channels; ++channel) {
      const Workspace::Scope channel_scope(call.workspace);
      std::vector<StageRun<T>> runs;
      runs.reserve(families_.list().size());
      for (const Family& family : families_.list())
        if (family.stage && &family != late_chroma_) runs.push_back(start(call, family, channel));
      source_.for_each_tile(call.in, channel, call.workspace,
                            [&](T* tile, Index first, Index count) {
                              block.load(tile);
                              for (StageRun<T>& run : runs) run.push(block, first, count);
                              if (histogram) histogram->add(tile, count, peaks_of_roots);
                            });
      for (StageRun<T>& run : runs) run.finish();
    }
    return histogram ? histogram->most_common() : Tuning{};
  }

  void second_pass(const Call& call, Index channel, const Filterbank<T>* tuned_filters) const {
    const Workspace::Scope scope(call.workspace);
    Block<T> block = families_.make_block(false, call.workspace);
    if (tuned_filters) block.chroma_filters = tuned_filters;
    std::optional<StageRun<T>> chroma;
    if (late_chroma_) chroma.emplace(start(call, *late_chroma_, channel));
    const auto add_chroma = [&](T* tile, Index first, Index count) {
      block.load(tile);
      chroma->push(block, first, count);
    };
    if (chroma && !chroma_follows_harmonic_)
      (magnitudes_ ? *magnitudes_ : source_)
          .for_each_tile(call.in, channel, call.workspace, add_chroma);
    if (tonnetz_) {
      Sink<T> rows = sink(call, *tonnetz_family_, channel);
      typename Harmonic<T>::Observer observer;
      if (chroma_follows_harmonic_) observer = add_chroma;
      tonnetz_->run(call.in.template channel<const T>(channel), call.in.columns,
                    options_.spectrum.stft.hop_length, call.out.columns, rows, call.workspace,
                    observer);
    }
    if (chroma) chroma->finish();
  }

  const KernelSet& set_;
  const Kernels<T>& kernels_;
  FeatureOptions options_;
  SpectrumSource<T> source_;
  Families<T> families_;
  const Family* tonnetz_family_;
  const Family* late_chroma_ = nullptr;  // chroma, unless the first pass can compute it
  std::optional<Tonnetz<T>> tonnetz_;
  std::optional<SpectrumSource<T>> magnitudes_;
  bool chroma_follows_harmonic_ = false;
};

}  // namespace

PlanPtr make_features(const Target& target, const FeatureOptions& options) {
  return make_plan<FeaturePlan>(target, options);
}

}  // namespace pv
