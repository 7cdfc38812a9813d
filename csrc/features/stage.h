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
  };

  explicit Stage(const Shape& shape) : shape(shape) {}
  virtual ~Stage() = default;

  // `scratch` is the stage's state: zeros at the start of a signal, then its own.
  // The family's rows, or else the values whose levels `finish` takes.
  virtual const T* measure(Block<T>& block, T* scratch) const = 0;
  virtual const T* finish(const T* levels, T* /*scratch*/) const { return levels; }
  virtual Index bytes() const { return 0; }

  // Whether it needs the level of the clip's loudest frame.
  bool floor_follows_clip(const FloorOptions& floor) const {
    return shape.level_groups > 0 && !is_set(floor.floor_db) && is_set(floor.top_db);
  }

  const Shape shape;
};

// One stage's way through one channel. A floor that depends on the loudest frame is known only at
// the end, so the levels of all `n_frames` are kept until then. With 0 for those, none are kept,
// and such a floor needs a survey of every block first.
template <class T>
class StageRun {
 public:
  StageRun(const Kernels<T>& kernels, const Stage<T>& stage, const FeatureOptions& options,
           Index n_frames, const Sink<T>& sink, Workspace& workspace);

  void survey(Block<T>& block);
  void push(Block<T>& block);
  void finish();
  void reset();
  Sink<T>& sink() { return sink_; }

 private:
  T* levels_of(Index first_frame) const;
  void measure_levels(Block<T>& block);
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
