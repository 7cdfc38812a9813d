#include "features/stage.h"

#include "features/decibels.h"

namespace pv {

template <class T>
StageRun<T>::StageRun(const Kernels<T>& kernels, const Stage<T>& stage,
                      const FeatureOptions& options, Index n_frames, const Sink<T>& sink,
                      Workspace& workspace)
    : kernels_(kernels),
      stage_(stage),
      floor_(options.floor),
      scale_(options.log_scale),
      deferred_(stage.shape.level_groups > 0 && !is_set(floor_.floor_db) && is_set(floor_.top_db)),
      n_frames_(n_frames),
      group_size_(stage.shape.level_rows * kernels.lanes),
      sink_(sink),
      scratch_(workspace.take_zeros<T>(stage.shape.scratch_rows * kernels.lanes)),
      levels_(workspace.take<T>(stage.shape.level_groups * group_size_ *
                                (deferred_ ? divide_up(n_frames, kernels.lanes) : 1))) {
  std::fill(std::begin(loudest_), std::end(loudest_), static_cast<T>(-kInf));
}

template <class T>
T* StageRun<T>::levels_of(Index first_frame) const {
  return levels_ +
         (deferred_ ? first_frame * stage_.shape.level_groups * stage_.shape.level_rows : 0);
}

template <class T>
void StageRun<T>::push(Block<T>& block) {
  const Index first_frame = block.frames().first, n_frames = block.frames().count;
  const T* values = stage_.measure(block, scratch_);
  if (stage_.shape.level_groups == 0) return sink_.write(values, first_frame, n_frames);
  for (Index group = 0; group < stage_.shape.level_groups; ++group) {
    const T loudest = to_levels(kernels_, values + group * group_size_, group_size_, scale_,
                                levels_of(first_frame) + group * group_size_);
    loudest_[group] = std::max(loudest_[group], loudest);
  }
  if (!deferred_) write_levels(first_frame, n_frames);
}

template <class T>
void StageRun<T>::write_levels(Index first_frame, Index n_frames) {
  T* levels = levels_of(first_frame);
  for (Index group = 0; group < stage_.shape.level_groups; ++group)
    apply_floor(kernels_, levels + group * group_size_, group_size_, floor_, loudest_[group]);
  sink_.write(stage_.finish(levels, scratch_), first_frame, n_frames);
}

template <class T>
void StageRun<T>::finish() {
  for (Index first = 0; deferred_ && first < n_frames_; first += kernels_.lanes)
    write_levels(first, std::min(kernels_.lanes, n_frames_ - first));
  sink_.finish();
}

template class StageRun<float>;
template class StageRun<double>;

}  // namespace pv
