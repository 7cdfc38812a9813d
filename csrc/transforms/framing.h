// Cutting a signal into frames, with padding past its ends and optional pre-emphasis.
#pragma once

#include "base/array.h"
#include "base/workspace.h"
#include "options.h"

namespace pv {

enum class PadMode { constant, reflect, symmetric, edge };

PadMode parse_pad_mode(const std::string& name);

// Where `index` falls in a series of n values that is extended by a mode other than `constant`.
Index fold_index(Index index, Index n, PadMode mode);

struct Framing {
  Index length, hop;
  Index lead, trail;  // how far frames may reach past the signal's start and end
  PadMode pad_mode = PadMode::constant;
  double preemphasis = 0;
  bool may_be_empty = false;  // otherwise a signal that holds no frame is refused

  static Framing of(const StftOptions& options);
  Index count(Index n_samples) const;
  Index count_or_zero(Index n_samples) const {
    const Index spare = n_samples + lead + trail - length;
    return spare < 0 ? 0 : 1 + spare / hop;
  }
  // The fewest samples that have this many frames.
  Index span(Index n_frames) const { return length + hop * (n_frames - 1) - lead - trail; }
  Index start(Index frame) const { return frame * hop - lead; }
};

// Checks the samples that these frames are the first to reach, best just after they were read,
// while they are in cache. Over all frames, that is the whole signal.
template <class T>
void require_valid_frames(const Kernels<T>& kernels, const Framing& framing, const T* samples,
                          Index n, Index first, Index count) {
  const auto reach = [&](Index frame) {
    return std::clamp<Index>(framing.start(frame) + framing.length, 0, n);
  };
  const bool last = framing.start(first + count) + framing.length > n + framing.trail;
  require_valid_samples(kernels, samples, first == 0 ? 0 : reach(first - 1),
                        last ? n : reach(first + count - 1));
}

// The first output of librosa's pre-emphasis: the filter's state is a linear extrapolation.
template <class T>
T first_preemphasized(const T* samples, Index n) {
  return samples[0] + (2 * samples[0] - samples[n > 1 ? 1 : 0]);
}

template <class T>
class FrameReader {
 public:
  // `staging` holds the frame's length and slack.
  FrameReader(const Kernels<T>& kernels, const Framing& framing, T* staging)
      : kernels_(kernels),
        framing_(framing),
        frames_ahead_(framing.hop <= 256 ? 16 : 2),
        staged_(staging) {
    std::fill_n(staged_ + framing.length, kSlack, T{});
  }
  FrameReader(const Kernels<T>& kernels, const Framing& framing, Workspace& workspace)
      : FrameReader(kernels, framing, workspace.take<T>(framing.length + kSlack)) {}

  // The frame that starts at sample `start`, with slack. Valid until the next call.
  const T* read(const T* samples, Index n, Index start) {
    prefetch_ahead(samples, n, start);
    return read_again(samples, n, start);
  }

  const T* read_again(const T* samples, Index n, Index start) {
    const bool inside = start >= 0 && start + framing_.length + kSlack <= n;
    if (inside && framing_.preemphasis == 0) return samples + start;
    stage(samples, n, start);
    return staged_;
  }

 private:
  // A frame is read in strides, which the processor's own prefetcher does not follow.
  void prefetch_ahead(const T* samples, Index n, Index start) const {
    const Index end = start + framing_.length + framing_.hop * frames_ahead_;
    const Index begin = end - std::min(framing_.hop, framing_.length);
    if (begin >= 0 && begin < n) prefetch(samples + begin, std::min(end, n) - begin);
  }

  void stage(const T* samples, Index n, Index start);
  void copy(const T* samples, Index n, Index begin, Index count, T* out) const;

  const Kernels<T>& kernels_;
  Framing framing_;
  Index frames_ahead_;  // enough to cover a read from memory
  T* staged_;
};

}  // namespace pv
