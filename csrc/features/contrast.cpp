#include "features/contrast.h"

namespace pv {

// As in librosa, a band takes in the bin below it and gives up its top bin, but its share of
// extremes is counted before it gives that up. The last band runs to the end of the spectrum.
std::vector<ContrastBand> contrast_bands(const SpectrumOptions& spectrum, Index n_bins,
                                         const ContrastOptions& options) {
  require_between("n_bands", options.n_bands, 1, 32);
  require_positive("fmin", options.fmin);
  require(options.quantile > 0 && options.quantile < 1, "quantile=", options.quantile,
          " must lie between 0 and 1");
  const double last_edge = std::ldexp(options.fmin, static_cast<int>(options.n_bands) - 1);
  require(last_edge < spectrum.sr / 2, "the top contrast band starts at ", last_edge,
          " Hz, not below Nyquist (", spectrum.sr / 2, " Hz); lower n_bands=", options.n_bands,
          " or fmin=", options.fmin, ", or use a higher sample rate");

  std::vector<double> hz = options.freq;
  if (hz.empty()) {
    const double step = hz_per_bin(spectrum.sr, spectrum.stft.n_fft);
    for (Index bin = 0; bin < n_bins; ++bin) hz.push_back(bin * step);
  }
  require(length_of(hz) == n_bins, "freq has ", hz.size(), " values for ", n_bins, " bins");
  for (const double value : hz)
    if (!std::isfinite(value)) refuse("freq holds ", describe(value), "; it must be finite");
  require(std::is_sorted(hz.begin(), hz.end()), "a freq that does not ascend is not supported");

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
