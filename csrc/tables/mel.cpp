#include "tables/mel.h"

#include <algorithm>

#include "base/error.h"

namespace pv {
namespace {

// Slaney's Auditory Toolbox: 3 mels per 200 Hz up to 1 kHz, then 27 mels per factor of 6.4.
constexpr double kHzPerMel = 200.0 / 3, kKneeHz = 1000, kKneeMel = kKneeHz / kHzPerMel;
const double kLogPerMel = std::log(6.4) / 27;

// The sides are straight on the scale that `warp` maps Hz to.
template <class Warp>
BandedRow triangle(const double* corners, double bin_hz, Index n_bins, const Warp& warp) {
  const auto bin_at = [=](double hz) {
    return static_cast<Index>(std::min<double>(hz / bin_hz + 1, n_bins));
  };
  const double left = warp(corners[0]), peak = warp(corners[1]), right = warp(corners[2]);
  BandedRow row{bin_at(corners[0]), {}};
  for (Index bin = row.begin; bin < bin_at(corners[2]); ++bin) {
    const double place = warp(bin * bin_hz);
    const double weight =
        std::min((place - left) / (peak - left), (right - place) / (right - peak));
    row.weights.push_back(std::max(0.0, weight));
  }
  return row;
}

}  // namespace

double hz_to_mel(double hz, bool htk) {
  if (htk) return 2595 * std::log10(1 + hz / 700);
  return hz < kKneeHz ? hz / kHzPerMel : kKneeMel + std::log(hz / kKneeHz) / kLogPerMel;
}

double mel_to_hz(double mel, bool htk) {
  if (htk) return 700 * (std::pow(10, mel / 2595) - 1);
  return mel < kKneeMel ? mel * kHzPerMel : kKneeHz * std::exp((mel - kKneeMel) * kLogPerMel);
}

Matrix mel_filters(double sr, Index n_fft, const MelOptions& options) {
  const double fmax = is_set(options.fmax) ? options.fmax : sr / 2;
  require_rate(sr);
  require_between("n_fft", n_fft, 1, kMaxFftSize);
  require_between("n_mels", options.n_mels, 1, kMaxFilters);
  require_non_negative("fmin", options.fmin);
  require_positive("fmax", fmax);
  require(options.fmin < fmax, "fmin=", options.fmin, " Hz must be below fmax=", fmax, " Hz");
  require(options.fmin < sr / 2, "fmin=", options.fmin, " Hz is not below Nyquist (", sr / 2,
          " Hz); lower fmin or resample");
  require(!(options.norm < 0), "norm=", options.norm,
          " is not supported for mel filters; use 'slaney', None or a number from 0 to inf");

  const double lowest = hz_to_mel(options.fmin, options.htk);
  const double step = (hz_to_mel(fmax, options.htk) - lowest) / (options.n_mels + 1);
  std::vector<double> corners(options.n_mels + 2);
  for (Index i = 0; i < length_of(corners); ++i)
    corners[i] = mel_to_hz(lowest + i * step, options.htk);

  Matrix filters{n_fft / 2 + 1, {}};
  for (Index i = 0; i < options.n_mels; ++i) {
    BandedRow row = triangle(&corners[i], sr / n_fft, filters.columns, [&](double hz) {
      return options.straight_in_mels ? hz_to_mel(hz, options.htk) : hz;
    });
    if (options.slaney_norm) {
      for (double& weight : row.weights) weight *= 2 / (corners[i + 2] - corners[i]);
    } else {
      normalize(row.weights.data(), length_of(row.weights), options.norm);
    }
    filters.rows.push_back(std::move(row));
  }
  return filters;
}

std::string empty_filter_warning(const Matrix& filters) {
  const auto is_empty = [](const BandedRow& row) {
    return std::none_of(row.weights.begin(), row.weights.end(), [](double w) { return w > 0; });
  };
  const Index n_empty = std::count_if(filters.rows.begin(), filters.rows.end(), is_empty);
  if (n_empty == 0) return "";
  // Programs silence librosa's warning by these first words.
  return "Empty filters detected in mel frequency basis: " + to_text(n_empty) + " of " +
         to_text(filters.rows.size()) +
         " mel filters cover no FFT bin and are always zero; lower n_mels, raise n_fft, or keep "
         "fmax at or below sr / 2";
}

}  // namespace pv
