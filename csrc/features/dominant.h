// The strongest frequency of each 200 ms, and statistics of those (Vialas 2018).
#pragma once

#include <array>

#include "features/clip_family.h"
#include "transforms/spectrum_source.h"

namespace pv {

inline constexpr std::array<const char*, 12> kDominantStatistics{
    "nobs", "mean", "skew", "kurtosis", "median", "mode",
    "std",  "low",  "peak", "q25",      "q75",    "iqr"};

// In the order of kDominantStatistics; all 0 without values.
std::vector<double> dominant_statistics(std::vector<double> hz);

template <class T>
class Dominant final : public ClipFamily<T> {
 public:
  Dominant(const KernelSet& set, double sr, const DominantOptions& options);

  Index window_length() const { return windows_.framing().length; }
  // Appends the frequency of each of the part's windows, if it is in range.
  void find(const Part<T>& part, std::vector<double>& hz, Workspace& workspace) const;

  std::unique_ptr<typename ClipFamily<T>::Run> start() const override;
  Index bytes() const override { return windows_.bytes(); }

 private:
  class Run;

  void find_with(const SpectrumSource<T>& windows, const Part<T>& part, std::vector<double>& hz,
                 Workspace& workspace) const;

  const KernelSet& set_;
  double sr_;
  DominantOptions options_;
  SpectrumSource<T> windows_;
};

}  // namespace pv
