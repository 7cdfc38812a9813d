// A clip's deviation from A440 tuning: the most common offset of its stronger spectral peaks.
#pragma once

#include "tables/per_tuning.h"
#include "transforms/peaks.h"

namespace pv {

// The peaks of a clip of any length in bounded memory, at the default resolution. Their heights
// are kept to 1 part in 1024, which is as closely as the median is then known.
class TuningCounts {
 public:
  void add(float height, Index step);
  Tuning most_common() const;

 private:
  // For each binary exponent that has occurred, a count for each height and step.
  std::vector<std::vector<std::uint32_t>> octaves_;
  Index n_peaks_ = 0;
};

// Gathers the peaks of tiles: in the workspace at first, and in its own memory on a long clip.
template <class T>
class TuningHistogram {
 public:
  TuningHistogram(const KernelSet& set, const SpectrumOptions& spectrum,
                  const TuningOptions& options, Index n_bins, Workspace& workspace);

  void add(T* tile, Index n_frames, bool squared);
  Tuning most_common();
  void add_to(TuningCounts& counts) const;

 private:
  struct Chunk {
    T* heights;
    std::int32_t* steps;
    Index size;
  };

  void add_chunk(Workspace& workspace);
  T median_height(Index n_peaks);

  const Kernels<T>& kernels_;
  Workspace& workspace_;
  std::optional<Workspace> overflow_;
  PeakFinder<T> peaks_;
  Index bins_per_octave_, n_steps_, room_;
  std::vector<Chunk> chunks_;
};

template <class T>
class TuningEstimator {
 public:
  TuningEstimator(const KernelSet& set, const SpectrumOptions& spectrum,
                  const TuningOptions& options);

  const SpectrumSource<T>& source() const { return source_; }
  Index bytes() const { return source_.bytes(); }
  // Over all channels together.
  Tuning estimate(const Array& in, Workspace& workspace) const;
  void count(const Part<T>& part, TuningCounts& counts, Workspace& workspace) const;

 private:
  const KernelSet& set_;
  SpectrumOptions spectrum_;
  TuningOptions options_;
  SpectrumSource<T> source_;
};

}  // namespace pv
