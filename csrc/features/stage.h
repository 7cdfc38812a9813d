// A stage turns a block of spectra into one family's rows for those frames.
#pragma once

#include "features/block.h"
#include "features/sink.h"
#include "options.h"

namespace pv {

template <class T>
class Stage {
 public:
  static constexpr Index kMaxLevelGroups = 2;

  struct Shape {
    Index rows;
    Index scratch_rows = 0;
    // A stage that works in decibels measures this many groups of rows, each with its own floor.
    Index level_groups = 0, level_rows = 0;
    // How many samples it reads beyond the plan's frames, on either side.
    Index overhang = 0;
    bool zero_is_missing = false;  // and is left out when pooling
  };

  explicit Stage(const Shape& shape) : shape(shape) {}
  virtual ~Stage() = default;

  // `scratch` starts as zeros and is the stage's own from block to block.
  // The family's rows, or else the values whose levels `finish` takes.
  virtual const T* measure(Block<T>& block, T* scratch) const = 0;
  virtual const T* finish(const T* levels, T* /*scratch*/) const { return levels; }
  virtual Index bytes() const { return 0; }

  const Shape shape;
};

// One stage's way through one channel. A floor that depends on the loudest frame is known only at
// the end, so the levels are kept until then.
template <class T>
class StageRun {
 public:
  StageRun(const Kernels<T>& kernels, const Stage<T>& stage, const FeatureOptions& options,
           Index n_frames, const Sink<T>& sink, Workspace& workspace);

  void push(Block<T>& block);
  void finish();
  Sink<T>& sink() { return sink_; }

 private:
  T* levels_of(Index first_frame) const;
  void write_levels(Index first_frame, Index n_frames);

  const Kernels<T>& kernels_;
  const Stage<T>& stage_;
  FloorOptions floor_;
  LogScale scale_;
  bool deferred_;
  Index n_frames_, group_size_;
  Sink<T> sink_;
  T *scratch_, *levels_;
  T loudest_[Stage<T>::kMaxLevelGroups];
};

}  // namespace pv
