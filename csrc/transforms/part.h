// A stretch of one channel, so that a clip too long for memory can be taken piece by piece.
#pragma once

#include "transforms/framing.h"

namespace pv {

struct FrameRange {
  Index first, end;
};

// Places count from the start of the clip. The samples outside [begin, end) are only context.
template <class T>
struct Part {
  const T* samples;
  Index n_samples;
  Index offset;  // the place of samples[0]
  Index begin, end;

  static Part whole(const T* samples, Index n) { return {samples, n, 0, 0, n}; }

  bool is_last() const { return end == offset + n_samples; }
  bool is_whole() const { return begin == 0 && is_last(); }

  // The frames that belong to this part, in a series that has `n_frames` if the clip ends here.
  FrameRange own_frames(Index hop, Index n_frames) const {
    return {divide_up(begin, hop), is_last() ? n_frames : divide_up(end, hop)};
  }
  FrameRange own_frames(const Framing& framing) const {
    return own_frames(framing.hop, framing.count(offset + n_samples));
  }
};

}  // namespace pv
