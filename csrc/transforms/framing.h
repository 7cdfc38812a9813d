// Cutting a signal into frames, with padding past its ends and optional pre-emphasis.
#pragma once

#include "base/workspace.h"
#include "options.h"

namespace pv {

enum class PadMode { constant, reflect, symmetric, edge };

PadMode parse_pad_mode(const std::string& name);

// Where `index` falls in a series of n values that is extended by a mode other than `constant`.
Index fold_index(Index index, Index n, PadMode mode);

struct Framing {
  Index length, hop;
  Index lead;  // samples of the first frame that come before the signal
  PadMode pad_mode = PadMode::constant;
  double preemphasis = 0;

  static Framing of(const StftOptions& options);
  // Refuses a signal that holds no frame.
  Index count(Index n_samples) const;
  Index start(Index frame) const { return frame * hop - lead; }
};

// The first output of librosa's pre-emphasis: the filter's state is a linear extrapolation.
template <class T>
T first_preemphasized(const T* samples, Index n) {
  return samples[0] + (2 * samples[0] - samples[n > 1 ? 1 : 0]);
}

template <class T>
class FrameReader {
 public:
  FrameReader(const Kernels<T>& kernels, const Framing& framing, Workspace& workspace)
      : kernels_(kernels), framing_(framing), staged_(workspace.take<T>(framing.length + kSlack)) {
    std::fill_n(staged_ + framing.length, kSlack, T{});
  }

  // The frame that starts at sample `start`, with slack. Valid until the next call.
  const T* read(const T* samples, Index n, Index start) {
    const bool inside = start >= 0 && start + framing_.length + kSlack <= n;
    if (inside && framing_.preemphasis == 0) return samples + start;
    stage(samples, n, start);
    return staged_;
  }

 private:
  void stage(const T* samples, Index n, Index start);
  void copy(const T* samples, Index n, Index begin, Index count, T* out) const;

  const Kernels<T>& kernels_;
  Framing framing_;
  T* staged_;
};

}  // namespace pv
