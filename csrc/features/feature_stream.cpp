#include "features/feature_stream.h"

#include "base/denormals.h"

namespace pv {
namespace {

// Room for new samples, so that the kept ones move to the front only now and then.
constexpr Index kLeastRoom = 4096, kMostRoom = Index{1} << 18;

// In seconds. The steps between frames are kept.
constexpr double kLongestVoiceHop = 10;

class FeatureStream final : public Stream {
 public:
  explicit FeatureStream(std::shared_ptr<const Families<float>> families)
      : kernels_(families->kernels()),
        families_(std::move(families)),
        framing_(families_->source().framing()),
        analyser_(families_->source(), workspace_),
        block_(families_->make_block(families_->source().power(), workspace_)) {
    for (const auto& family : families_->list()) {
      Sink<float> sink = families_->make_sink(family);
      sink.keep_sums(false, workspace_);
      runs_.emplace_back(kernels_, *family.stage, families_->options(), 0, sink, workspace_);
      overhang_ = std::max(overhang_, family.stage->shape.overhang);
    }
    // The next frame, and as much before it as mirroring at the signal's end can reach.
    history_ = 2 * (framing_.length + overhang_);
    if (families_->voice()) {
      block_.voice = &voice_.emplace(*families_->voice(), framing_, workspace_);
      history_ += framing_.hop;  // for the steps between two frames
    }
    capacity_ = history_ + std::clamp(kernels_.lanes * framing_.hop, kLeastRoom, kMostRoom);
    buffer_ = workspace_.take<float>(capacity_);
  }

  Index rows() const noexcept override { return families_->rows(); }
  Index latency() const noexcept override { return samples_for_first(); }

  Index max_frames(Index n) const noexcept override {
    if (n > 0) return divide_up(n + samples_for_first() - reach(), framing_.hop);
    return std::max<Index>(
        0, divide_up(samples_for_first() + framing_.lead + framing_.trail - framing_.length,
                     framing_.hop));
  }

  Index frames_after(Index n) const noexcept override {
    return flushed_ ? 0 : frames_within(received_ + n) - next_frame_;
  }

  Index frames_left() const noexcept override {
    return flushed_ || received_ == 0 ? 0 : framing_.count_or_zero(received_) - next_frame_;
  }

  StreamResult process(const Chunk& chunk, const RowsOf<float>& out,
                       Index capacity) noexcept override {
    return exclusive_.run([&]() -> StreamResult {
      if (flushed_) return {StreamResult::flushed, 0};
      const Index n_frames = frames_after(chunk.length);
      if (n_frames > capacity) return {StreamResult::output_too_small, n_frames};
      if (const Index bad = first_bad_sample(kernels_, chunk); bad < chunk.length)
        return {StreamResult::bad_sample, bad};
      const FlushDenormals flush;
      if (n_frames > 0) aim(out);
      for (Index taken = 0; taken < chunk.length;) {
        if (received_ - buffer_start_ == capacity_) drop_old_samples();
        const Index held = received_ - buffer_start_,
                    n = std::min(chunk.length - taken, capacity_ - held);
        chunk.part(taken, n).convert(buffer_ + held);
        taken += n;
        received_ += n;
        emit_until(frames_within(received_));
      }
      return {StreamResult::ok, n_frames};
    });
  }

  StreamResult flush(const RowsOf<float>& out, Index capacity) noexcept override {
    return exclusive_.run([&]() -> StreamResult {
      const Index n_frames = frames_left();
      if (n_frames > capacity) return {StreamResult::output_too_small, n_frames};
      const FlushDenormals flush;
      if (n_frames > 0) aim(out);
      emit_until(next_frame_ + n_frames);
      flushed_ = true;
      return {StreamResult::ok, n_frames};
    });
  }

  StreamResult reset() noexcept override {
    return exclusive_.run([&]() -> StreamResult {
      received_ = buffer_start_ = next_frame_ = 0;
      flushed_ = false;
      for (StageRun<float>& run : runs_) run.reset();
      if (voice_) voice_->reset();
      return {StreamResult::ok, 0};
    });
  }

  StreamResult means(float* out) noexcept override {
    return exclusive_.run([&]() -> StreamResult {
      for (Index i = 0; i < length_of(runs_); ++i)
        for (Index row = 0; row < families_->list()[i].rows; ++row)
          *out++ = static_cast<float>(runs_[i].sink().mean(row));
      return {StreamResult::ok, next_frame_};
    });
  }

 private:
  // From a frame's place in time to the end of what it reads.
  Index reach() const { return framing_.length - framing_.lead + overhang_; }

  // Reflection about the first sample needs one more.
  Index samples_for_first() const {
    return framing_.pad_mode == PadMode::reflect ? std::max(reach(), framing_.lead + overhang_ + 1)
                                                 : reach();
  }

  Index frames_within(Index n_samples) const {
    return n_samples < samples_for_first() ? 0 : 1 + (n_samples - reach()) / framing_.hop;
  }

  void aim(const RowsOf<float>& out) {
    for (Index i = 0; i < length_of(runs_); ++i)
      runs_[i].sink().keep_frames(out.from_row(families_->list()[i].first_row), next_frame_);
  }

  void emit_until(Index end) {
    while (next_frame_ < end) {
      Frames<float> frames{next_frame_,
                           std::min(kernels_.lanes, end - next_frame_),
                           nullptr,
                           buffer_,
                           received_ - buffer_start_,
                           framing_.start(next_frame_) - buffer_start_};
      analyser_.analyse(frames);
      block_.load(frames);
      for (StageRun<float>& run : runs_) run.push(block_);
      next_frame_ += frames.count;
    }
  }

  void drop_old_samples() {
    std::copy(buffer_ + capacity_ - history_, buffer_ + capacity_, buffer_);
    buffer_start_ = received_ - history_;
  }

  const Kernels<float>& kernels_;
  std::shared_ptr<const Families<float>> families_;
  const Framing& framing_;
  Workspace workspace_;
  SpectrumSource<float>::Analyser analyser_;
  Block<float> block_;
  std::vector<StageRun<float>> runs_;
  std::optional<VoiceRun<float>> voice_;
  Index overhang_ = 0, history_, capacity_;
  float* buffer_;

  // Counted from the start of the signal.
  Index received_ = 0, buffer_start_ = 0, next_frame_ = 0;
  bool flushed_ = false;
  Exclusive exclusive_;
};

}  // namespace

Index first_bad_sample(const Kernels<float>& kernels, const Chunk& chunk) {
  const auto search = [&](const auto* samples) {
    const auto is_bad = [](double sample) {
      return !(std::abs(sample) <= static_cast<float>(kMaxSample));
    };
    return std::find_if(samples, samples + chunk.length, is_bad) - samples;
  };
  if (chunk.type == SampleType::int16) return chunk.length;
  if (chunk.type == SampleType::float64) return search(static_cast<const double*>(chunk.samples));
  const auto* samples = static_cast<const float*>(chunk.samples);
  return kernels.all_within(samples, chunk.length, kMaxSample) ? chunk.length : search(samples);
}

std::unique_ptr<Stream> open_feature_stream(std::shared_ptr<const Families<float>> families) {
  for (const auto& family : families->list()) {
    const char* name = family.kind.name;
    require(family.kind.streams(), "'", name,
            "' cannot stream, since it needs the whole clip; compute it on the finished clip");
    require(!family.stage->floor_follows_clip(families->options().floor), "'", name,
            "' cannot stream with a floor that depends on the whole clip; give a fixed floor_db");
    require(&family != families->tuned_family(), "'", name,
            "' cannot stream with a tuning estimated from the whole clip; give a fixed tuning");
    if (!family.kind.has(reads_pitch)) continue;
    require(families->voice()->looks_ahead(), "'", name,
            "' cannot stream with a pitch that the whole clip decides; give a pitch_lookahead");
    require(families->source().framing().hop <= kLongestVoiceHop * families->sr(), "'", name,
            "' cannot stream with frames over ", kLongestVoiceHop, " s apart; lower hop_length");
  }
  return std::make_unique<FeatureStream>(std::move(families));
}

}  // namespace pv
