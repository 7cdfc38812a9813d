#include "resampling/streams.h"

#include <utility>

#include "base/denormals.h"
#include "base/dispatch.h"

namespace pv {
namespace {

constexpr Index kPiece = 2048;

class ResampleStream final : public Stream {
 public:
  ResampleStream(const Kernels<float>& kernels, std::shared_ptr<const Resampler<float>> resampler)
      : kernels_(kernels), resampler_(std::move(resampler)), run_(*resampler_, workspace_) {}

  Index rows() const noexcept override { return 1; }
  Index latency() const noexcept override { return resampler_->latency(); }
  Index max_frames(Index n) const noexcept override {
    return resampler_->length(n + latency()) + 1;
  }
  Index frames_after(Index n) const noexcept override {
    return flushed_ ? 0 : resampler_->ready(run_.n_taken() + n) - run_.n_given();
  }
  Index frames_left() const noexcept override {
    return flushed_ ? 0 : resampler_->length(run_.n_taken()) - run_.n_given();
  }

  // The samples go one after another, whatever the stride of `out`.
  StreamResult process(const Chunk& chunk, const RowsOf<float>& out,
                       Index capacity) noexcept override {
    return exclusive_.run([&]() -> StreamResult {
      if (flushed_) return {StreamResult::flushed, 0};
      const Index n = frames_after(chunk.length);
      if (n > capacity) return {StreamResult::output_too_small, n};
      if (const Index bad = first_bad_sample(kernels_, chunk); bad < chunk.length)
        return {StreamResult::bad_sample, bad};
      const FlushDenormals flush;
      const auto fill = [&](Index first, Index count, float* to) {
        chunk.part(first, count).convert(to);
      };
      run_.settle(run_.push(chunk.length, fill, out.data));
      return {StreamResult::ok, n};
    });
  }

  StreamResult flush(const RowsOf<float>& out, Index capacity) noexcept override {
    return exclusive_.run([&]() -> StreamResult {
      const Index n = frames_left();
      if (n > capacity) return {StreamResult::output_too_small, n};
      const FlushDenormals flush;
      if (!std::exchange(flushed_, true)) std::fill(run_.finish(out.data), out.data + n, 0.0f);
      return {StreamResult::ok, n};
    });
  }

  StreamResult reset() noexcept override {
    return exclusive_.run([&]() -> StreamResult {
      run_.reset();
      flushed_ = false;
      return {StreamResult::ok, 0};
    });
  }

 private:
  const Kernels<float>& kernels_;
  std::shared_ptr<const Resampler<float>> resampler_;
  Workspace workspace_;
  Resampler<float>::Run run_;
  bool flushed_ = false;
  Exclusive exclusive_;
};

template <class T>
class ResamplerPlan final : public Plan {
 public:
  ResamplerPlan(const KernelSet& set, const ResamplerOptions& options, bool padded)
      : kernels_(kernels_for<T>(set)), resampler_(set, options), padded_(padded) {}

  Index rows() const override { return 1; }
  Index columns(Index n) const override {
    return padded_ ? resampler_.length(n) : resampler_.unpadded_length(n);
  }
  Index bytes() const override { return resampler_.bytes(); }

  std::unique_ptr<Stream> open_stream() const override {
    if constexpr (std::is_same_v<T, float>) {
      const std::shared_ptr<const Resampler<float>> shared(shared_from_this(), &resampler_);
      return std::make_unique<ResampleStream>(kernels_, shared);
    }
    refuse("streams work in float32");
  }

 private:
  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    if (out.columns == 0) return require_valid_signal(kernels_, in);
    for (Index channel = 0; channel < in.channels; ++channel) {
      resampler_.run(in.channel<const T>(channel), in.columns, out.channel<T>(channel), out.columns,
                     Validity::unchecked, workspace);
    }
  }

  const Kernels<T>& kernels_;
  Resampler<T> resampler_;
  bool padded_;
};

class ChainedStream final : public Stream {
 public:
  ChainedStream(const Kernels<float>& kernels, std::unique_ptr<Stream> resampler,
                std::unique_ptr<Stream> features, double ratio)
      : kernels_(kernels),
        resampler_(std::move(resampler)),
        features_(std::move(features)),
        ratio_(ratio),
        piece_(std::lrint(std::ceil(kPiece / std::max(ratio, 1.0)))),
        between_(resampler_->max_frames(piece_)) {}

  Index rows() const noexcept override { return features_->rows(); }
  Index latency() const noexcept override {
    return resampler_->latency() + std::lrint(std::ceil(features_->latency() / ratio_));
  }
  Index max_frames(Index n) const noexcept override {
    return features_->max_frames(resampler_->max_frames(n)) + (n ? 0 : features_->max_frames(0));
  }
  Index frames_after(Index n) const noexcept override {
    return features_->frames_after(resampler_->frames_after(n));
  }
  // Only a bound: the last frames depend on samples that the features have not seen yet.
  Index frames_left() const noexcept override {
    return features_->frames_after(resampler_->frames_left()) + features_->max_frames(0);
  }

  StreamResult process(const Chunk& chunk, const RowsOf<float>& out,
                       Index capacity) noexcept override {
    return exclusive_.run([&]() -> StreamResult {
      if (const Index n = frames_after(chunk.length); n > capacity)
        return {StreamResult::output_too_small, n};
      if (const Index bad = first_bad_sample(kernels_, chunk); bad < chunk.length)
        return {StreamResult::bad_sample, bad};
      StreamResult total{StreamResult::ok, 0};
      Index taken = 0;
      do {
        const Chunk piece = chunk.part(taken, std::min(piece_, chunk.length - taken));
        pass_on(resampler_->process(piece, {between_.data()}, length_of(between_)), out, capacity,
                total);
        taken += piece.length;
      } while (taken < chunk.length && total.status == StreamResult::ok);
      return total;
    });
  }

  StreamResult flush(const RowsOf<float>& out, Index capacity) noexcept override {
    return exclusive_.run([&]() -> StreamResult {
      if (const Index n = frames_left(); n > capacity) return {StreamResult::output_too_small, n};
      StreamResult total{StreamResult::ok, 0};
      const StreamResult rest = resampler_->flush({between_.data()}, length_of(between_));
      if (rest.count > 0) pass_on(rest, out, capacity, total);
      total.count += features_->flush(from_frame(out, total.count), capacity - total.count).count;
      return total;
    });
  }

  StreamResult reset() noexcept override {
    return exclusive_.run([&] {
      resampler_->reset();
      return features_->reset();
    });
  }

  StreamResult means(float* out) noexcept override {
    return exclusive_.run([&] { return features_->means(out); });
  }

 private:
  static RowsOf<float> from_frame(RowsOf<float> out, Index frame) {
    out.data += frame * (out.column_major ? out.stride : 1);
    return out;
  }

  void pass_on(StreamResult step, const RowsOf<float>& out, Index capacity, StreamResult& total) {
    if (step.status == StreamResult::ok) {
      // The filter's overshoot must not turn the largest valid samples into bad ones.
      for (Index i = 0; i < step.count; ++i)
        between_[i] = std::clamp<float>(between_[i], -kMaxSample, kMaxSample);
      step = features_->process({between_.data(), SampleType::float32, step.count},
                                from_frame(out, total.count), capacity - total.count);
    }
    total = {step.status, total.count + step.count};
  }

  const Kernels<float>& kernels_;
  std::unique_ptr<Stream> resampler_, features_;
  double ratio_;
  Index piece_;
  std::vector<float> between_;
  Exclusive exclusive_;
};

}  // namespace

PlanPtr make_resampler(const Target& target, const ResamplerOptions& options, bool padded) {
  return make_plan<ResamplerPlan>(target, options, padded);
}

std::unique_ptr<Stream> chain_streams(const KernelSet& set, std::unique_ptr<Stream> resampler,
                                      std::unique_ptr<Stream> features, double ratio) {
  return std::make_unique<ChainedStream>(set.f32, std::move(resampler), std::move(features), ratio);
}

}  // namespace pv
