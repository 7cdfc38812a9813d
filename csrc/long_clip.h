// Pooled features of one channel that is too long to hold, taken part by part.
#pragma once

#include "transforms/part.h"

namespace pv {

class LongClip {
 public:
  virtual ~LongClip() = default;

  // A part has this many samples on each side of its own, unless the clip ends there. The last
  // part's own samples are at least as many.
  virtual Index context() const = 0;
  // What the offset of each part must be a multiple of.
  virtual Index alignment() const = 0;
  // Whether every part must go through `survey` before the first is pushed, because something
  // depends on the whole clip: its loudest frame, or its tuning.
  virtual bool needs_survey() const = 0;

  // Each takes the parts in order.
  virtual void survey(const Part<float>& part, Workspace& workspace) = 0;
  virtual void push(const Part<float>& part, Workspace& workspace) = 0;
};

}  // namespace pv
