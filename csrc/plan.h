// Plans: immutable, reusable computations from one array to another. Threads may share a plan,
// each with a workspace of its own.
#pragma once

#include <memory>

#include "base/array.h"
#include "base/workspace.h"
#include "long_clip.h"
#include "options.h"
#include "stream.h"

namespace pv {

class Plan : public std::enable_shared_from_this<Plan> {
 public:
  virtual ~Plan() = default;

  virtual Index input_rows() const { return 1; }
  virtual Index rows() const = 0;
  virtual Index columns(Index input_columns) const = 0;
  // The most memory that the plan will come to hold.
  virtual Index bytes() const = 0;
  // Something that the user should be told about the settings, or an empty string.
  virtual std::string warning() const { return ""; }

  void run(const Array& in, const Array& out, Workspace& workspace) const;
  // Each row's mean over time and, if `out` has a second column, its standard deviation.
  void run_pooled(const Array& in, const Array& out, Workspace& workspace) const;
  // Refuses settings that need the whole clip.
  virtual std::unique_ptr<Stream> open_stream() const;
  // For run_pooled on a clip in parts. `pooled` must last as long as the result.
  virtual std::unique_ptr<LongClip> open_long_clip(const Array& pooled) const;

 private:
  virtual bool any_output_length() const { return false; }
  virtual bool needs_denormals() const { return false; }
  virtual void compute(const Array& in, const Array& out, Workspace& workspace) const = 0;
  virtual void compute_pooled(const Array& in, const Array& out, Workspace& workspace) const;
  void check_shapes(const Array& in, const Array& out, Index out_columns) const;
};

using PlanPtr = std::shared_ptr<const Plan>;

struct Target {
  const KernelSet* kernels;
  bool float64;  // the type of the arrays; otherwise float32
};

// Signal to complex spectra, column-major.
PlanPtr make_stft(const Target&, const StftOptions&);
// Complex spectra, column-major, to a signal of any length.
PlanPtr make_istft(const Target&, const StftOptions&);
// Signal to a row for each of its parts.
PlanPtr make_separation(const Target&, const StftOptions&, const SeparationOptions&);
// Magnitudes to the mask of each part in turn, both column-major.
PlanPtr make_masks(const Target&, Index n_bins, const SeparationOptions&);
// Signal or spectrogram to the frequencies of its peaks and then their heights, column-major.
PlanPtr make_peaks(const Target&, const SpectrumOptions&, const TuningOptions&);
// Series to series, by a square matrix: its middle row slides along, and the others give the ends.
PlanPtr make_local_fit(const Target&, const std::vector<double>& matrix);
// Signal to complex rows. See Cqt for `res_type`.
PlanPtr make_cqt(const Target&, double sr, const CqtOptions&, const std::string& res_type);
// Signal to real rows.
PlanPtr make_chroma_cqt(const Target&, double sr, const ChromaCqtOptions&);
// Signal or spectrogram to the rows of each family in turn, in either order in memory.
PlanPtr make_features(const Target&, const FeatureOptions&);
// Signal to float64 frequencies: those that are in range, and then NaN for each other window.
PlanPtr make_dominant(const Target&, double sr, const DominantOptions&);
// Signal or spectrogram to one float64 for each channel, the same for all.
PlanPtr make_tuning(const Target&, const SpectrumOptions&, const TuningOptions&);

template <template <class> class Kind, class... Options>
PlanPtr make_plan(const Target& target, const Options&... options) {
  if (target.float64) return std::make_shared<Kind<double>>(*target.kernels, options...);
  return std::make_shared<Kind<float>>(*target.kernels, options...);
}

}  // namespace pv
