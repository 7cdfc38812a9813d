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
      deferred_(n_frames > 0 && stage.floor_follows_clip(floor_)),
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
void StageRun<T>::reset() {
  std::fill_n(scratch_, stage_.shape.scratch_rows * kernels_.lanes, T{});
  std::fill(std::begin(loudest_), std::end(loudest_), static_cast<T>(-kInf));
  sink_.clear_sums();
}

template <class T>
void StageRun<T>::measure_levels(Block<T>& block) {
  const T* values = stage_.measure(block, scratch_);
  for (Index group = 0; group < stage_.shape.level_groups; ++group) {
    const T loudest = to_levels(kernels_, values + group * group_size_, group_size_, scale_,
                                levels_of(block.frames().first) + group * group_size_);
    loudest_[group] = std::max(loudest_[group], loudest);
  }
}

template <class T>
void StageRun<T>::survey(Block<T>& block) {
  if (stage_.floor_follows_clip(floor_)) measure_levels(block);
}

template <class T>
void StageRun<T>::push(Block<T>& block) {
  const Index first_frame = block.frames().first, n_frames = block.frames().count;
  if (stage_.shape.level_groups == 0)
    return sink_.write(stage_.measure(block, scratch_), first_frame, n_frames);
  measure_levels(block);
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
