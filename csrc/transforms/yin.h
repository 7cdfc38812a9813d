// YIN's difference function, frame by frame, and the pitch that YIN reads from it.
#pragma once

#include <functional>

#include "kernels/signal_api.h"
#include "transforms/autocorrelation.h"

namespace pv {

struct YinOptions {
  double sr = 22050, fmin = kUnset, fmax = kUnset;
  double trough_threshold = 0.1;
};

template <class T>
class YinDifferences {
 public:
  // Sees a tile of normalised differences, with a row for each lag from 0.
  using Visit = std::function<void(const T* differences, Index first_frame, Index n_frames)>;

  YinDifferences(const KernelSet& set, const StftOptions& frames, const YinOptions& options);

  const Framing& framing() const { return framing_; }
  const LagRange& range() const { return range_; }
  Index bytes() const { return correlator_.bytes(); }
  const std::string& warning() const { return warning_; }

  void for_each_tile(const T* samples, Index n, Workspace& workspace, const Visit& visit) const;

 private:
  const Kernels<T>& kernels_;
  Framing framing_;
  LagRange range_;
  Autocorrelator<T> correlator_;
  std::string warning_;
};

// Signal to a row of frequencies.
PlanPtr make_yin(const Target&, const StftOptions& frames, const YinOptions&);

}  // namespace pv
