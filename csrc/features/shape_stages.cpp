#include "features/shape_stages.h"

namespace pv {
namespace {

// measure(block, frequencies, out) writes one row.
template <class T, class Measure>
class ShapeStage final : public Stage<T> {
 public:
  ShapeStage(const std::vector<double>& hz, Measure measure)
      : Stage<T>({1, 1}), hz_(hz.begin(), hz.end()), measure_(measure) {}

  const T* measure(Block<T>& block, T* scratch) const override {
    measure_(block, hz_.data(), scratch);
    return scratch;
  }
  Index bytes() const override { return bytes_of(hz_); }

 private:
  std::vector<T> hz_;
  Measure measure_;
};

}  // namespace

template <class T>
std::unique_ptr<const Stage<T>> make_shape_stage(const Kernels<T>& kernels, ShapeMeasure measure,
                                                 const std::vector<double>& frequencies,
                                                 const ShapeOptions& options) {
  const Kernels<T>* k = &kernels;
  const Index bins = length_of(frequencies);
  const auto stage = [&](auto write_row) {
    return std::make_unique<ShapeStage<T, decltype(write_row)>>(frequencies, write_row);
  };

  if (measure == ShapeMeasure::centroid)
    return stage([=](Block<T>& block, const T* hz, T* out) {
      k->centroid(block.spectrum(1), hz, bins, out);
    });
  if (measure == ShapeMeasure::bandwidth) {
    require_positive("p", options.p);
    return stage([=](Block<T>& block, const T* hz, T* out) {
      const T* tile = block.spectrum(1);
      if (!options.given_centroid) k->centroid(tile, hz, bins, out);
      const T* centroids = options.given_centroid ? tile + bins * k->lanes : out;
      k->bandwidth(tile, hz, bins, centroids, static_cast<T>(options.p), options.norm, out);
    });
  }
  if (measure == ShapeMeasure::rolloff) {
    require(options.roll_percent > 0 && options.roll_percent < 1,
            "roll_percent=", options.roll_percent, " must lie between 0 and 1");
    return stage([=](Block<T>& block, const T* hz, T* out) {
      k->rolloff_bin(block.spectrum(1), bins, static_cast<T>(options.roll_percent), out);
      for (Index lane = 0; lane < k->lanes; ++lane) out[lane] = hz[static_cast<Index>(out[lane])];
    });
  }
  if (measure == ShapeMeasure::flatness) {
    require_positive("amin", options.amin);
    require_positive("power", options.power);
    const T amin = std::max(static_cast<T>(options.amin), std::numeric_limits<T>::min());
    return stage([=](Block<T>& block, const T*, T* out) {
      k->flatness(block.spectrum(options.power, true), bins, amin, out);
    });
  }
  return stage(
      [=](Block<T>& block, const T*, T* out) { k->entropy(block.spectrum(2, true), bins, out); });
}

template std::unique_ptr<const Stage<float>> make_shape_stage(const Kernels<float>&, ShapeMeasure,
                                                              const std::vector<double>&,
                                                              const ShapeOptions&);
template std::unique_ptr<const Stage<double>> make_shape_stage(const Kernels<double>&, ShapeMeasure,
                                                               const std::vector<double>&,
                                                               const ShapeOptions&);

}  // namespace pv
