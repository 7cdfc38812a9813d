#include "transforms/cqt_table.h"

#include <numeric>

#include "base/error.h"
#include "tables/matrix.h"
#include "tables/window.h"

namespace pv {
namespace {

void check_options(double sr, const CqtOptions& options, double tuning) {
  require_rate(sr);
  require_between("hop_length", options.hop_length, 1, kMaxHop);
  require_between("n_bins", options.n_bins, 1, kMaxFilters);
  require_between("bins_per_octave", options.bins_per_octave, 1, kMaxFilters);
  require_positive("fmin", options.fmin);
  require_finite("tuning", tuning);
  require_positive("filter_scale", options.filter_scale);
  require_norm(options.norm);
  require(options.sparsity >= 0 && options.sparsity < 1, "sparsity=", options.sparsity,
          " must be at least 0 and below 1");
}

// The smallest magnitude that stays when the smallest are dropped, up to `share` of their sum.
double sparsity_threshold(const std::vector<double>& magnitudes, double share) {
  const double allowance = share * std::accumulate(magnitudes.begin(), magnitudes.end(), 0.0);
  // Those below an equal part of the allowance go in any case, and need no sorting.
  const double negligible = allowance / length_of(magnitudes);
  double dropped = 0;
  std::vector<double> rest;
  for (const double magnitude : magnitudes) {
    if (magnitude < negligible) dropped += magnitude;
    else rest.push_back(magnitude);
  }
  std::sort(rest.begin(), rest.end());
  for (const double magnitude : rest)
    if ((dropped += magnitude) >= allowance) return magnitude;
  return 0;
}

// `frequencies` are in cycles per sample, ascending; a filter spans `q` cycles.
template <class T>
OctaveFilters<T> design_octave(const KernelSet& set, const CqtOptions& options,
                               const std::vector<double>& frequencies, double q) {
  const double longest = q / frequencies.front();
  require(longest <= kMaxFftSize, "the lowest constant-Q filters would be ", std::ceil(longest),
          " samples long, over the limit of ", kMaxFftSize,
          "; raise fmin, or use a hop_length with more factors of 2");
  require(q / frequencies.back() >= 2, "filter_scale=", options.filter_scale,
          " leaves the top filter under 2 samples long; raise it");
  const Index n_fft = Index{1} << std::lrint(std::ceil(std::log2(longest))), n_bins = n_fft / 2 + 1;

  Workspace workspace;
  const Fft<double> fft(set, n_fft);
  double *re = fft.take_scratch(workspace), *im = re + fft.view().plane_size;
  std::vector<double> magnitudes(n_bins);
  OctaveFilters<T> filters{n_fft, {static_cast<std::int32_t>(n_bins), 0}, {}, {}};
  for (const double frequency : frequencies) {
    const double length = q / frequency;
    const Index first = std::lrint(std::floor(-length / 2));
    const Index n_taps = std::lrint(std::floor(length / 2)) - first, offset = (n_fft - n_taps) / 2;
    std::vector<double> window = cosine_window(options.window, n_taps, true);
    normalize(window.data(), n_taps, options.norm);
    const auto turns = phasors(2 * kPi * frequency, first, n_taps);
    std::fill_n(re, 2 * fft.view().plane_size, 0.0);
    for (Index t = 0; t < n_taps; ++t) {
      re[offset + t] = window[t] * turns[t].real();
      im[offset + t] = window[t] * turns[t].imag();
    }
    fft.run(re, im, re, im, re);
    for (Index k = 0; k < n_bins; ++k) magnitudes[k] = re[k] * re[k] + im[k] * im[k];
    set.f64.raise(magnitudes.data(), n_bins, 0.5, magnitudes.data());

    const double threshold = sparsity_threshold(magnitudes, options.sparsity);
    Band band{0, static_cast<std::int32_t>(n_bins)};
    while (magnitudes[band.begin] < threshold) ++band.begin;
    while (magnitudes[band.end - 1] < threshold) --band.end;
    const double gain = (options.scale ? std::sqrt(length) : length) / n_fft;
    for (Index k = band.begin; k < band.end; ++k) {
      for (const double part : {re[k], im[k]})
        filters.weights.push_back(static_cast<T>(magnitudes[k] < threshold ? 0 : part * gain));
    }
    filters.bands.push_back(band);
    filters.support = {std::min(filters.support.begin, band.begin),
                       std::max(filters.support.end, band.end)};
  }
  for (Band& band : filters.bands)
    band = {band.begin - filters.support.begin, band.end - filters.support.begin};
  return filters;
}

template <class T>
std::shared_ptr<const WindowedFft<T>> find_fft(const CqtTable<T>* table, Index size) {
  if (!table) return nullptr;
  for (const Octave<T>& octave : table->octaves)
    if (octave.fft->fft.view().size == size) return octave.fft;
  return nullptr;
}

// In cycles per sample.
double bin_frequency(double sr, const CqtOptions& options, double tuning, Index bin) {
  return options.fmin * std::exp2((bin + tuning) / options.bins_per_octave) / sr;
}

double quality_factor(const CqtOptions& options) {
  const double two_steps = std::exp2(2.0 / options.bins_per_octave);
  return options.filter_scale * (two_steps + 1) / (two_steps - 1);
}

}  // namespace

std::vector<Index> octave_halvings(double sr, const CqtOptions& options, double tuning) {
  check_options(sr, options, tuning);
  const double q = quality_factor(options);
  const double top = bin_frequency(sr, options, tuning, options.n_bins - 1) *
                     (1 + cosine_window_bandwidth(options.window) / (2 * q));
  require(top <= 0.5, "the top constant-Q filter reaches ", top * sr, " Hz, above Nyquist (",
          sr / 2, " Hz); use fewer bins or octaves, or a higher sample rate");

  // librosa's rule: halve at the start while the top stays well below Nyquist and the hop allows.
  const Index hop_halvings = __builtin_ctzll(options.hop_length);
  const double spare_octaves = std::ceil(std::log2(0.5 / top)) - 2;
  const Index n_octaves = divide_up(options.n_bins, options.bins_per_octave);
  const Index spare_halvings = hop_halvings - n_octaves + 1;
  const Index early = std::lrint(std::max(0.0, std::min<double>(spare_octaves, spare_halvings)));
  std::vector<Index> halvings;
  for (Index octave = 0; octave < n_octaves; ++octave)
    halvings.push_back(std::min(early + octave, hop_halvings));
  return halvings;
}

template <class T>
CqtTable<T>::CqtTable(const KernelSet& set, double sr, const CqtOptions& options, double tuning,
                      const CqtTable* similar) {
  const std::vector<Index> halvings = octave_halvings(sr, options, tuning);
  const Index per_octave = options.bins_per_octave;
  const double q = quality_factor(options);
  for (Index end = options.n_bins; end > 0; end -= per_octave) {
    Octave<T> octave{};
    octave.first_bin = std::max<Index>(0, end - per_octave);
    octave.halvings = halvings[octaves.size()];
    // After a halving, a whole octave has the same filters as the one above.
    if (!octaves.empty() && end >= per_octave && octave.halvings > octaves.back().halvings) {
      octave.filters = octaves.back().filters;
    } else {
      std::vector<double> frequencies;
      for (Index bin = octave.first_bin; bin < end; ++bin)
        frequencies.push_back(
            std::ldexp(bin_frequency(sr, options, tuning, bin), static_cast<int>(octave.halvings)));
      octave.filters =
          std::make_shared<OctaveFilters<T>>(design_octave<T>(set, options, frequencies, q));
      filter_bytes += bytes_of(octave.filters->bands, octave.filters->weights);
    }
    const Index size = octave.filters->n_fft;
    octave.fft = find_fft(this, size);
    if (!octave.fft) octave.fft = find_fft(similar, size);
    if (!octave.fft) {
      octave.fft = std::make_shared<WindowedFft<T>>(set, std::vector<double>(size, 1));
      fft_bytes += octave.fft->bytes();
    }
    octaves.push_back(std::move(octave));
  }
}

template struct CqtTable<float>;
template struct CqtTable<double>;

}  // namespace pv
