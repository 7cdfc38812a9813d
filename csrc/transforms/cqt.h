// The constant-Q transform, one octave after another at ever lower sample rates.
#pragma once

#include <functional>
#include <map>

#include "resampling/resampler.h"
#include "tables/per_tuning.h"
#include "transforms/cqt_table.h"
#include "transforms/tuning.h"

namespace pv {

// Tiles of the real and imaginary parts of some bins in some frames.
template <class T>
struct CqtBlock {
  const T *re, *im;
  Index first_bin, n_bins, first_frame, n_frames;
};

template <class T>
class Cqt {
 public:
  using Consumer = std::function<void(const CqtBlock<T>&)>;

  // With a `res_type` of "given", the caller has lowered the rates: `run` then takes a row of n
  // values for the top octave's rate and for each halving after it, with the signal at its start.
  Cqt(const KernelSet& set, double sr, const CqtOptions& options,
      const std::string& res_type = "soxr_hq");

  Index input_rows() const;
  Index frames(Index n_samples) const;
  Index bytes() const;

  // The filters at the fixed tuning, or at that of all the signal's channels together.
  const CqtTable<T>& table_for(const Array& signal, std::unique_ptr<CqtTable<T>>& spare,
                               Workspace& workspace) const;
  // The same for a clip in parts, whose tuning the estimator has counted. It is null if fixed.
  const CqtTable<T>& table_at(Tuning tuning, std::unique_ptr<CqtTable<T>>& spare) const;
  const TuningEstimator<T>* estimator() const { return estimator_ ? &*estimator_ : nullptr; }

  void run(const CqtTable<T>& table, const T* samples, Index n, Workspace& workspace,
           const Consumer& consume) const;

 private:
  void run_octave(const Octave<T>& octave, const T* samples, Index n, Index n_frames,
                  Workspace& workspace, const Consumer& consume) const;

  const KernelSet& set_;
  const Kernels<T>& kernels_;
  double sr_;
  CqtOptions options_;
  PadMode pad_mode_;
  CqtTable<T> nominal_;
  std::map<Index, Resampler<T>> dividers_;  // by their number of halvings
  std::optional<TuningEstimator<T>> estimator_;
  PerTuning<CqtTable<T>> tuned_;
};

}  // namespace pv
