// The tonnetz family of the 193-feature recipe: harmonic part, constant-Q chroma, tonal centroid.
#pragma once

#include "features/chroma_cqt.h"
#include "features/filter_stages.h"
#include "transforms/separation.h"

namespace pv {

template <class T>
class Tonnetz {
 public:
  static constexpr Index kRows = 6;

  Tonnetz(const KernelSet& set, double sr, double tuning, const TonnetzOptions& options);

  Index bytes() const;
  // Whether the harmonic step's observer sees the spectra of this STFT.
  bool analyses_with(const StftOptions& stft) const;

  // Unless pooled, the sink gets the nearest frame for each of n_frames frames `hop` apart.
  void run(const T* samples, Index n, Index hop, Index n_frames, Sink<T>& sink,
           Workspace& workspace, const typename Separation<T>::Observer& observer) const;

 private:
  const Kernels<T>& kernels_;
  Index hop_;
  std::optional<Separation<T>> harmonic_;
  ChromaCqt<T> chroma_;
  ProjectionStage<T> centroid_;
};

}  // namespace pv
