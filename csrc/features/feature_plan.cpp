// Any set of families over a whole clip. One pass of the STFT feeds them all. Chroma needs a
// second, once the tuning is known, and takes it from a clip family's own STFT where it can.
#include "features/families.h"
#include "features/feature_parts.h"
#include "features/feature_stream.h"
#include "plan.h"

namespace pv {
namespace {

template <class T>
class FeaturePlan final : public Plan {
 public:
  FeaturePlan(const KernelSet& set, const FeatureOptions& options)
      : families_(set, options),
        source_(families_.source()),
        tuned_family_(families_.tuned_family()),
        needs_denormals_(families_.any_has(scales_up)) {
    for (const Family& family : families_.list()) {
      has_stages_ |= family.stage != nullptr;
      if (tuned_family_ && options.chroma.of_magnitudes && family.clip &&
          family.clip->analyses_with(options.spectrum.stft))
        lends_spectra_ = &family;
    }
  }

  Index input_rows() const override { return source_.input_rows(); }
  Index rows() const override { return families_.rows(); }
  Index columns(Index input_columns) const override {
    for (const Family& family : families_.list())
      require(!family.kind.has(statistics), "'", family.kind.name,
              "' describes a whole clip and has no frames; leave it out");
    return source_.frames(input_columns);
  }
  std::string warning() const override { return families_.warning(); }
  Index bytes() const override { return families_.bytes(); }

  std::unique_ptr<Stream> open_stream() const override {
    if constexpr (std::is_same_v<T, float>)
      return open_feature_stream({shared_from_this(), &families_});
    refuse("streams work in float32");
  }

  std::unique_ptr<LongClip> open_long_clip(const Array& pooled) const override {
    if constexpr (std::is_same_v<T, float>)
      return open_feature_parts({shared_from_this(), &families_}, pooled);
    refuse("long clips work in float32");
  }

 private:
  using Family = typename Families<T>::Family;

  struct Call {
    const Array &in, &out;
    bool pooled;
    Workspace& workspace;
    VoiceRun<T>* voice = nullptr;
  };

  bool needs_denormals() const override { return needs_denormals_; }

  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    run_channels({in, out, false, workspace});
  }

  void compute_pooled(const Array& in, const Array& out, Workspace& workspace) const override {
    run_channels({in, out, true, workspace});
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
    return {families_.kernels(),
            *family.stage,
            families_.options(),
            source_.frames(call.in.columns),
            sink_for(call, family, channel),
            call.workspace};
  }

  // Channels share a tuning, but each has a voice of its own.
  void run_channels(const Call& call) const {
    if (!families_.voice()) return run_passes(call);
    for (Index channel = 0; channel < call.in.channels; ++channel) {
      const Workspace::Scope scope(call.workspace);
      Array in = call.in, out = call.out;
      in.data = call.in.template channel<T>(channel);
      out.data = call.out.template channel<T>(channel);
      in.channels = out.channels = 1;
      auto voice =
          families_.track_voice(Part<T>::whole(in.channel<T>(0), in.columns), call.workspace);
      run_passes({in, out, call.pooled, call.workspace, &*voice});
    }
  }

  void run_passes(const Call& call) const {
    const Tuning tuning = has_stages_ ? first_pass(call) : Tuning{};
    std::unique_ptr<Filterbank<T>> spare;
    const Filterbank<T>* chroma_filters =
        tuned_family_ ? &families_.tuned_chroma(tuning, spare) : nullptr;
    for (Index channel = 0; channel < call.in.channels; ++channel) {
      for (const Family& family : families_.list())
        if (family.clip && &family != lends_spectra_) run_clip(call, family, channel, nullptr);
      if (tuned_family_) run_tuned(call, channel, chroma_filters);
    }
  }

  Tuning first_pass(const Call& call) const {
    const Workspace::Scope scope(call.workspace);
    std::optional<TuningHistogram<T>> histogram;
    if (tuned_family_) histogram.emplace(families_.make_histogram(call.workspace));
    Block<T> block = families_.make_block(source_.power(), call.workspace);
    block.voice = call.voice;
    for (Index channel = 0; channel < call.in.channels; ++channel) {
      const Workspace::Scope channel_scope(call.workspace);
      std::vector<StageRun<T>> runs;
      runs.reserve(families_.list().size());
      for (const Family& family : families_.list())
        if (family.stage && &family != tuned_family_) runs.push_back(start(call, family, channel));
      source_.for_each_tile(call.in, channel, call.workspace, [&](const Frames<T>& frames) {
        block.load(frames);
        for (StageRun<T>& run : runs) run.push(block);
        if (histogram) families_.add_peaks(*histogram, frames);
      });
      for (StageRun<T>& run : runs) run.finish();
    }
    return histogram ? histogram->most_common() : Tuning{};
  }

  void run_clip(const Call& call, const Family& family, Index channel,
                const typename ClipFamily<T>::Observer& observer) const {
    const Workspace::Scope scope(call.workspace);
    Sink<T> sink = sink_for(call, family, channel);
    const auto clip = Part<T>::whole(call.in.template channel<const T>(channel), call.in.columns);
    family.clip->start()->push(clip, sink, call.workspace, {observer, call.voice});
    sink.finish();
  }

  void run_tuned(const Call& call, Index channel, const Filterbank<T>* chroma_filters) const {
    const Workspace::Scope scope(call.workspace);
    const SpectrumSource<T>& source = families_.tuned_source();
    Block<T> block = families_.make_block(source.power(), call.workspace);
    block.chroma_filters = chroma_filters;
    StageRun<T> run = start(call, *tuned_family_, channel);
    const auto push = [&](const Frames<T>& frames) {
      block.load(frames);
      run.push(block);
    };
    if (lends_spectra_) {
      run_clip(call, *lends_spectra_, channel,
               [&](T* tile, Index first, Index count) { push({first, count, tile}); });
    } else {
      source.for_each_tile(call.in, channel, call.workspace, push);
    }
    run.finish();
  }

  Families<T> families_;
  const SpectrumSource<T>& source_;
  const Family* tuned_family_;
  const Family* lends_spectra_ = nullptr;  // to the tuned family
  bool needs_denormals_, has_stages_ = false;
};

}  // namespace

PlanPtr make_features(const Target& target, const FeatureOptions& options) {
  return make_plan<FeaturePlan>(target, options);
}

}  // namespace pv
