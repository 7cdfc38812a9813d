// Families measured on each frame's samples, with no window or pre-emphasis.
#pragma once

#include "features/stage.h"

namespace pv {

// Calls measure(lane, frame) for each of the frames, which `framing` may widen by its lead.
template <class T, class Measure>
void for_each_frame(const Kernels<T>& kernels, const Framing& framing, const Frames<T>& frames,
                    T* staging, const Measure& measure) {
  FrameReader<T> reader(kernels, framing, staging);
  for (Index lane = 0; lane < frames.count; ++lane)
    measure(lane,
            reader.read(frames.samples, frames.n_samples, frames.start + framing.start(lane)));
}

template <class T>
class SampleStage : public Stage<T> {
 public:
  SampleStage(const Kernels<T>& kernels, const Framing& plan, PadMode pad_mode)
      : Stage<T>({1, 1 + divide_up(plan.length + kSlack, kernels.lanes)}),
        kernels_(kernels),
        framing_{plan.length, plan.hop, 0, 0, pad_mode} {}

  const T* measure(Block<T>& block, T* scratch) const final {
    for_each_frame(
        kernels_, framing_, block.frames(), scratch + kernels_.lanes,
        [&](Index lane, const T* frame) { scratch[lane] = value_of(frame, framing_.length); });
    return scratch;
  }

 protected:
  virtual T value_of(const T* frame, Index n) const = 0;
  const Kernels<T>& kernels_;

 private:
  Framing framing_;
};

template <class T>
class RmsStage final : public SampleStage<T> {
 public:
  RmsStage(const Kernels<T>& kernels, const Framing& plan)
      : SampleStage<T>(kernels, plan, plan.pad_mode) {}

 private:
  T value_of(const T* frame, Index n) const override {
    return std::sqrt(this->kernels_.sum_of_squares(frame, n) / n);
  }
};

// Past the signal's ends the edge samples repeat, so that padding crosses nothing.
template <class T>
class CrossingStage final : public SampleStage<T> {
 public:
  CrossingStage(const Kernels<T>& kernels, const Framing& plan, const CrossingOptions& options)
      : SampleStage<T>(kernels, plan, PadMode::edge), options_(options) {
    require_non_negative("threshold", options.threshold);
  }

 private:
  T value_of(const T* frame, Index n) const override {
    const T threshold = static_cast<T>(options_.threshold);
    return (this->kernels_.count_crossings(frame, n, threshold, !options_.zero_pos) +
            options_.pad) /
           n;
  }

  CrossingOptions options_;
};

}  // namespace pv
