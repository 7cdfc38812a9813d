// Spectral contrast: peak against valley in octave bands (Jiang et al. 2002).
#pragma once

#include "features/stage.h"

namespace pv {

std::vector<ContrastBand> contrast_bands(double sr, const std::vector<double>& hz,
                                         const ContrastOptions& options);

template <class T>
class ContrastStage final : public Stage<T> {
 public:
  ContrastStage(const Kernels<T>& kernels, std::vector<ContrastBand> bands, bool linear)
      : Stage<T>(shape_of(bands, linear)),
        kernels_(kernels),
        bands_(std::move(bands)),
        linear_(linear) {}

  const T* measure(Block<T>& block, T* scratch) const override {
    const Index lanes = kernels_.lanes, size = length_of(bands_) * lanes;
    T* peak = scratch;
    for (const ContrastBand& band : bands_) {
      kernels_.band_extremes(block.tile(), band, block.squared(), peak, peak + size,
                             scratch + 2 * size);
      peak += lanes;
    }
    return linear_ ? finish(scratch, scratch) : scratch;
  }

  const T* finish(const T* levels, T* scratch) const override {
    const Index size = length_of(bands_) * kernels_.lanes;
    kernels_.subtract(levels, levels + size, size, scratch);
    return scratch;
  }

 private:
  static typename Stage<T>::Shape shape_of(const std::vector<ContrastBand>& bands, bool linear) {
    Index most_extremes = 0;
    for (const ContrastBand& band : bands) most_extremes = std::max(most_extremes, band.n_extremes);
    const Index rows = length_of(bands);
    return {rows, 2 * (rows + most_extremes + 16), linear ? 0 : 2, rows};
  }

  const Kernels<T>& kernels_;
  std::vector<ContrastBand> bands_;
  bool linear_;
};

}  // namespace pv
