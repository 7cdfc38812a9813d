#include "features/feature_parts.h"

#include <numeric>

#include "base/denormals.h"

namespace pv {
namespace {

class FeatureParts final : public LongClip {
 public:
  FeatureParts(std::shared_ptr<const Families<float>> families, const Array& pooled)
      : families_(std::move(families)), source_(families_->source()) {
    const RowsOf<float> all{pooled.channel<float>(0), pooled.columns};
    // Pre-emphasis reads one sample before a frame.
    const Index frame_reach = source_.framing().length + 1;
    for (const auto& family : families_->list()) {
      Sink<float> sink = families_->make_sink(family);
      sink.pool_into(all.from_row(family.first_row), memory_);
      if (family.clip) {
        clips_.push_back({family.clip->start(), sink});
        context_ = std::max(context_, family.clip->shape.context);
        alignment_ = std::lcm(alignment_, family.clip->shape.alignment);
        needs_survey_ |= family.clip->shape.needs_survey;
        continue;
      }
      const StageRun<float> run(families_->kernels(), *family.stage, families_->options(), 0, sink,
                                memory_);
      if (&family == families_->tuned_family()) tuned_.emplace(run);
      else stages_.push_back(run);
      context_ = std::max(context_, frame_reach + family.stage->shape.overhang);
      needs_survey_ |= tuned_ || family.stage->floor_follows_clip(families_->options().floor);
    }
    if (const auto* voice = families_->voice())
      context_ += std::lrint(voice->sr * VoiceRun<float>::kContextSeconds);
  }

  Index context() const override { return context_; }
  Index alignment() const override { return alignment_; }
  bool needs_survey() const override { return needs_survey_; }

  void survey(const Part<float>& part, Workspace& workspace) override {
    const FlushDenormals flush(!families_->any_has(scales_up));
    survey_frames(part, workspace);
    for (ClipRun& clip : clips_) clip.run->survey(part, workspace);
  }

  void push(const Part<float>& part, Workspace& workspace) override {
    const FlushDenormals flush(!families_->any_has(scales_up));
    const Workspace::Scope scope(workspace);
    auto tracked = families_->track_voice(part, workspace);
    VoiceRun<float>* voice = tracked ? &*tracked : nullptr;
    if (!stages_.empty()) {
      for_each_block(source_, part, workspace, [&](Block<float>& block) {
        block.voice = voice;
        for (StageRun<float>& run : stages_) run.push(block);
      });
    }
    if (tuned_) {
      if (!chroma_) chroma_ = &families_->tuned_chroma(tunings_.most_common(), spare_chroma_);
      for_each_block(families_->tuned_source(), part, workspace, [&](Block<float>& block) {
        block.chroma_filters = chroma_;
        tuned_->push(block);
      });
    }
    for (ClipRun& clip : clips_) clip.run->push(part, clip.sink, workspace, {nullptr, voice});
    if (!part.is_last()) return;
    for (StageRun<float>& run : stages_) run.finish();
    if (tuned_) tuned_->finish();
    for (ClipRun& clip : clips_) clip.sink.finish();
  }

 private:
  struct ClipRun {
    std::unique_ptr<ClipFamily<float>::Run> run;
    Sink<float> sink;
  };

  template <class Consume>
  void for_each_block(const SpectrumSource<float>& source, const Part<float>& part,
                      Workspace& workspace, const Consume& consume) const {
    const Workspace::Scope scope(workspace);
    Block<float> block = families_->make_block(source.power(), workspace);
    source.for_each_tile(part, workspace, [&](const Frames<float>& frames) {
      block.load(frames);
      consume(block);
    });
  }

  void survey_frames(const Part<float>& part, Workspace& workspace) {
    const Workspace::Scope scope(workspace);
    std::optional<TuningHistogram<float>> peaks;
    if (tuned_) peaks.emplace(families_->make_histogram(workspace));
    for_each_block(source_, part, workspace, [&](Block<float>& block) {
      for (StageRun<float>& run : stages_) run.survey(block);
      if (peaks) families_->add_peaks(*peaks, block.frames());
    });
    if (peaks) peaks->add_to(tunings_);
  }

  std::shared_ptr<const Families<float>> families_;
  const SpectrumSource<float>& source_;
  Workspace memory_;
  std::vector<StageRun<float>> stages_;
  std::vector<ClipRun> clips_;
  Index context_ = 0, alignment_ = 1;
  bool needs_survey_ = false;

  std::optional<StageRun<float>> tuned_;
  TuningCounts tunings_;
  const Filterbank<float>* chroma_ = nullptr;
  std::unique_ptr<Filterbank<float>> spare_chroma_;
};

}  // namespace

std::unique_ptr<LongClip> open_feature_parts(std::shared_ptr<const Families<float>> families,
                                             const Array& pooled) {
  require(pooled.rows == families->rows() && (pooled.columns == 1 || pooled.columns == 2),
          "the output must hold ", families->rows(), " rows of one or two values");
  return std::make_unique<FeatureParts>(std::move(families), pooled);
}

}  // namespace pv
