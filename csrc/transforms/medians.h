// A spectrogram's medians along time and along frequency, and the masks that follow from them
// (Fitzgerald 2010).
#pragma once

#include "base/workspace.h"
#include "options.h"
#include "transforms/framing.h"

namespace pv {

// The masks of the parts that are asked for.
class Masks {
 public:
  explicit Masks(const SeparationOptions& options);

  Index count() const { return length_of(parts_); }

  // Rows need slack.
  template <class T>
  void apply(const Kernels<T>& kernels, Index part, const T* along_time, const T* along_frequency,
             const T* re, const T* im, Index n, T* out_re, T* out_im) const {
    if (parts_[part].percussive) std::swap(along_time, along_frequency);
    kernels.apply_soft_mask(parts_[part].mask, along_time, along_frequency, re, im, n, out_re,
                            out_im);
  }

 private:
  struct Part {
    bool percussive;
    SoftMask mask;
  };
  std::vector<Part> parts_;
};

// The rows of the latest frames. Each aligned run of frames is contiguous.
template <class T>
class RowRing {
 public:
  RowRing(Index span, Index n_frames, Index stride, Workspace& workspace)
      : size_(round_up(std::min(span, n_frames), kMedianRun)),
        stride_(stride),
        rows_(workspace.take<T>(size_ * stride)) {}
  T* operator[](Index frame) const { return rows_ + frame % size_ * stride_; }

 private:
  Index size_, stride_;
  T* rows_;
};

// Holds only the frames that one run of medians spans, however many there are.
template <class T>
class Medians {
 public:
  Medians(const Kernels<T>& kernels, const SeparationOptions& options, Index bins, Index n_frames,
          Workspace& workspace)
      : kernels_(kernels),
        workspace_(workspace),
        n_frames_(n_frames),
        bins_(bins),
        stride_(row_stride(bins)),
        time_width_(options.time_width),
        frequency_width_(options.frequency_width),
        magnitudes_(kMedianRun + time_width_ - 1, n_frames, stride_, workspace),
        neighbours_(workspace.take<const T*>(kMedianRun + time_width_ - 1)),
        along_time_(workspace.take<T>(kMedianRun * stride_)),
        along_frequency_(workspace.take<T>(kernels.lanes * stride_)),
        tile_(workspace.take<T>((stride_ + frequency_width_) * kernels.lanes)),
        scratch_(workspace.take<T>((std::max(time_width_, frequency_width_) + 1) * kernels.lanes)) {
  }

  // The most frames that are filled but not yet consumed.
  Index frames_in_flight() const { return kMedianRun + (time_width_ - 1) / 2; }

  // Calls fill(frame, magnitudes), observe(tile, first frame, frames) and
  // consume(frame, along time, along frequency), each in order of frames.
  template <class Fill, class Observe, class Consume>
  void run(const Fill& fill, const Observe& observe, const Consume& consume) {
    for (Index first = 0, filled = 0; first < n_frames_; first += kMedianRun) {
      for (; filled < std::min(first + frames_in_flight(), n_frames_); ++filled)
        fill(filled, magnitudes_[filled]);
      median_along_time(first);
      const Index end = std::min(first + kMedianRun, n_frames_);
      for (Index start = first; start < end; start += kernels_.lanes) {
        const Index count = std::min(kernels_.lanes, end - start);
        T* spectrum = tile_ + frequency_width_ / 2 * kernels_.lanes;
        kernels_.rows_to_tile(magnitudes_[start], stride_, count, bins_, spectrum);
        observe(spectrum, start, count);
        median_along_frequency(spectrum);
        for (Index i = 0; i < count; ++i)
          consume(start + i, along_time_ + (start - first + i) * stride_,
                  along_frequency_ + i * stride_);
      }
      workspace_.progress(kMedianRun * bins_ * (time_width_ + frequency_width_));
    }
  }

 private:
  void median_along_time(Index first) {
    for (Index i = 0; i < kMedianRun + time_width_ - 1; ++i)
      neighbours_[i] =
          magnitudes_[fold_index(first + i - time_width_ / 2, n_frames_, PadMode::symmetric)];
    kernels_.median_across_rows(neighbours_, bins_, time_width_, along_time_, stride_, scratch_);
  }

  void median_along_frequency(T* spectrum) {
    const Index lanes = kernels_.lanes;
    const auto mirror = [&](Index bin) {
      std::copy_n(spectrum + fold_index(bin, bins_, PadMode::symmetric) * lanes, lanes,
                  spectrum + bin * lanes);
    };
    for (Index i = 0; i < frequency_width_ / 2; ++i) mirror(-1 - i), mirror(bins_ + i);
    kernels_.median_down_tile(tile_, bins_, frequency_width_, along_frequency_, stride_, scratch_);
  }

  const Kernels<T>& kernels_;
  Workspace& workspace_;
  Index n_frames_, bins_, stride_, time_width_, frequency_width_;
  RowRing<T> magnitudes_;
  const T** neighbours_;
  T *along_time_, *along_frequency_, *tile_, *scratch_;
};

}  // namespace pv
