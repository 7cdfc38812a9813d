// Any set of families over a whole clip. One pass of the STFT feeds them all. Chroma needs a
// second, once the tuning is known, and takes it from tonnetz's harmonic step where it can.
#include "features/families.h"
#include "features/feature_stream.h"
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
        families_(set, options),
        options_(families_.options()),
        source_(families_.source()),
        tonnetz_family_(families_.find("tonnetz")),
        tuned_family_(is_set(options.tuning) ? nullptr : families_.find("chroma")) {
    if (tonnetz_family_)
      tonnetz_.emplace(set, options.spectrum.sr, options.tuning, options.tonnetz);
    if (!tuned_family_ || !options.chroma.of_magnitudes) return;
    chroma_follows_harmonic_ = tonnetz_ && tonnetz_->analyses_with(options.spectrum.stft);
    if (!chroma_follows_harmonic_) magnitudes_.emplace(set, options.spectrum, SpectrumKind{false});
  }

  Index input_rows() const override { return source_.input_rows(); }
  Index rows() const override { return families_.rows(); }
  Index columns(Index input_columns) const override { return source_.frames(input_columns); }
  std::string warning() const override { return families_.warning(); }
  Index bytes() const override {
    return families_.bytes() + (magnitudes_ ? magnitudes_->bytes() : 0) +
           (tonnetz_ ? tonnetz_->bytes() : 0);
  }

  std::unique_ptr<Stream> open_stream() const override {
    if constexpr (std::is_same_v<T, float>)
      return open_feature_stream(kernels_, {shared_from_this(), &families_});
    refuse("streams work in float32");
  }

 private:
  using Family = typename Families<T>::Family;

  struct Call {
    const Array &in, &out;
    bool pooled;
    Workspace& workspace;
  };

  bool needs_denormals() const override { return families_.needs_denormals(); }

  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    run_passes({in, out, false, workspace});
  }

  void compute_pooled(const Array& in, const Array& out, Workspace& workspace) const override {
    run_passes({in, out, true, workspace});
  }

  Sink<T> sink_for(const Call& call, const Family& family, Index channel) const {
    const Array& out = call.out;
    const RowsOf<T> all{out.channel<T>(channel), out.column_major ? out.rows : out.columns,
                        out.column_major};
    Sink<T> sink = families_.make_sink(family);
    if (call.pooled) sink.pool_into(all.from_row(family.first_row), call.workspace);
    else sink.keep_frames(all.from_row(family.first_row));
    return sink;
  }

  StageRun<T> start(const Call& call, const Family& family, Index channel) const {
    return {kernels_,
            *family.stage,
            options_,
            columns(call.in.columns),
            sink_for(call, family, channel),
            call.workspace};
  }

  void run_passes(const Call& call) const {
    const bool only_tonnetz = tonnetz_ && families_.list().size() == 1;
    const Tuning tuning = only_tonnetz ? Tuning{} : first_pass(call);
    if (!tuned_family_ && !tonnetz_) return;
    std::unique_ptr<Filterbank<T>> spare;
    const Filterbank<T>* chroma_filters =
        tuned_family_ ? &families_.tuned_chroma(tuning, spare) : nullptr;
    for (Index channel = 0; channel < call.in.channels; ++channel)
      second_pass(call, channel, chroma_filters);
  }

  Tuning first_pass(const Call& call) const {
    const Workspace::Scope scope(call.workspace);
    std::optional<TuningHistogram<T>> histogram;
    if (tuned_family_) {
      TuningOptions tuning;
      tuning.bins_per_octave = options_.chroma.filters.n_chroma;
      histogram.emplace(set_, options_.spectrum, tuning, source_.bins(), call.workspace);
    }
    const bool peaks_of_roots = source_.squared() && options_.chroma.of_magnitudes;
    Block<T> block = families_.make_block(source_.power(), call.workspace);
    for (Index channel = 0; channel < call.in.channels; ++channel) {
      const Workspace::Scope channel_scope(call.workspace);
      std::vector<StageRun<T>> runs;
      runs.reserve(families_.list().size());
      for (const Family& family : families_.list())
        if (family.stage && &family != tuned_family_) runs.push_back(start(call, family, channel));
      source_.for_each_tile(call.in, channel, call.workspace, [&](const Frames<T>& frames) {
        block.load(frames);
        for (StageRun<T>& run : runs) run.push(block);
        if (histogram) histogram->add(frames.tile, frames.count, peaks_of_roots);
      });
      for (StageRun<T>& run : runs) run.finish();
    }
    return histogram ? histogram->most_common() : Tuning{};
  }

  void second_pass(const Call& call, Index channel, const Filterbank<T>* chroma_filters) const {
    const Workspace::Scope scope(call.workspace);
    const double power = options_.chroma.of_magnitudes ? 1 : source_.power();
    Block<T> block = families_.make_block(power, call.workspace);
    block.chroma_filters = chroma_filters;
    std::optional<StageRun<T>> chroma;
    if (tuned_family_) chroma.emplace(start(call, *tuned_family_, channel));
    const auto add_chroma = [&](const Frames<T>& frames) {
      block.load(frames);
      chroma->push(block);
    };
    if (chroma && !chroma_follows_harmonic_)
      (magnitudes_ ? *magnitudes_ : source_)
          .for_each_tile(call.in, channel, call.workspace, add_chroma);
    if (tonnetz_) {
      Sink<T> rows = sink_for(call, *tonnetz_family_, channel);
      typename Separation<T>::Observer observer;
      if (chroma_follows_harmonic_)
        observer = [&](T* tile, Index first, Index count) { add_chroma({first, count, tile}); };
      tonnetz_->run(call.in.template channel<const T>(channel), call.in.columns,
                    source_.framing().hop, call.out.columns, rows, call.workspace, observer);
    }
    if (chroma) chroma->finish();
  }

  const KernelSet& set_;
  const Kernels<T>& kernels_;
  Families<T> families_;
  const FeatureOptions& options_;
  const SpectrumSource<T>& source_;
  const Family *tonnetz_family_, *tuned_family_;
  std::optional<Tonnetz<T>> tonnetz_;
  std::optional<SpectrumSource<T>> magnitudes_;
  bool chroma_follows_harmonic_ = false;
};

}  // namespace

PlanPtr make_features(const Target& target, const FeatureOptions& options) {
  return make_plan<FeaturePlan>(target, options);
}

}  // namespace pv
