#include "features/contrast.h"

namespace pv {

// As in librosa, a band takes in the bin below it and gives up its top bin, but its share of
// extremes is counted before it gives that up. The last band runs to the end of the spectrum.
std::vector<ContrastBand> contrast_bands(double sr, const std::vector<double>& hz,
                                         const ContrastOptions& options) {
  require_between("n_bands", options.n_bands, 1, 32);
  require_positive("fmin", options.fmin);
  require(options.quantile > 0 && options.quantile < 1, "quantile=", options.quantile,
          " must lie between 0 and 1");
  const double last_edge = std::ldexp(options.fmin, static_cast<int>(options.n_bands) - 1);
  require(last_edge < sr / 2, "the top contrast band starts at ", last_edge,
          " Hz, not below Nyquist (", sr / 2, " Hz); lower n_bands=", options.n_bands,
          " or fmin=", options.fmin, ", or use a higher sample rate");

  const Index n_bins = length_of(hz);
  std::vector<ContrastBand> bands;
  double low = 0, high = options.fmin;
  for (Index band = 0; band <= options.n_bands; ++band, low = high, high *= 2) {
    const bool last = band == options.n_bands;
    const Index first = std::lower_bound(hz.begin(), hz.end(), low) - hz.begin();
    const Index past = std::upper_bound(hz.begin(), hz.end(), high) - hz.begin();
    const Index begin = std::max<Index>(0, first - (band > 0)), end = last ? n_bins : past - 1;
    require(first < past && begin < end, "the contrast band from ", low, " to ", high,
            " Hz holds too few bins; raise n_fft or fmin");
    const Index n_extremes = std::lrint(options.quantile * (end + !last - begin));
    bands.push_back({begin, end, std::clamp<Index>(n_extremes, 1, end - begin)});
  }
  return bands;
}

}  // namespace pv
