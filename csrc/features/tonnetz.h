// The tonnetz family of the 193-feature recipe: harmonic part, constant-Q chroma, tonal centroid.
#pragma once

#include "features/chroma_cqt.h"
#include "features/clip_family.h"
#include "features/filter_stages.h"
#include "transforms/separation.h"

namespace pv {

template <class T>
class Tonnetz final : public ClipFamily<T> {
 public:
  static constexpr Index kRows = 6;

  // It keeps its own hop. Unless pooled, each of the plan's frames gets the nearest of its own.
  Tonnetz(const KernelSet& set, double sr, const Framing& plan, double tuning,
          const TonnetzOptions& options);

  std::unique_ptr<typename ClipFamily<T>::Run> start() const override;
  Index bytes() const override;
  bool analyses_with(const StftOptions& stft) const override;

 private:
  class Run;
  using Observer = typename ClipFamily<T>::Observer;

  Part<T> tonal_part(Part<T> part, Workspace& workspace, const Observer& observer) const;
  void write(const Part<T>& part, const T* chroma, Sink<T>& sink, Workspace& workspace) const;

  const Kernels<T>& kernels_;
  Framing plan_;
  Index hop_;
  std::optional<Separation<T>> harmonic_;
  ChromaCqt<T> chroma_;
  ProjectionStage<T> centroid_;
};

}  // namespace pv
