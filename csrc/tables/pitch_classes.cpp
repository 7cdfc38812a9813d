#include "tables/pitch_classes.h"

#include <algorithm>

#include "base/error.h"

namespace pv {
namespace {

constexpr double kNoteA0 = 27.5;

}  // namespace

Matrix chroma_filters(const KernelSet& kernels, double sr, Index n_fft, double tuning,
                      const ChromaFilterOptions& options) {
  const Index n_chroma = options.n_chroma, n_bins = n_fft / 2 + 1;
  require_rate(sr);
  require_between("n_fft", n_fft, 2, kMaxFftSize);
  require_between("n_chroma", n_chroma, 1, kMaxFilters);
  require_finite("tuning", tuning);
  require_finite("ctroct", options.ctroct);
  if (is_set(options.octwidth)) require_positive("octwidth", options.octwidth);
  require_norm(options.norm);
  Matrix filters = Matrix::zeros(n_chroma, n_bins);

  // In chroma steps above A0. The 0 Hz bin is placed an octave and a half below the next.
  std::vector<double> pitches(n_bins + 1);
  for (Index bin = 1; bin <= n_bins; ++bin)
    pitches[bin] = n_chroma * std::log2(bin * sr / n_fft / kNoteA0) - tuning;
  pitches[0] = pitches[1] - 1.5 * n_chroma;

  const double half = std::nearbyint(n_chroma / 2.0);
  std::vector<double> bumps(n_bins * n_chroma);
  for (Index bin = 0; bin < n_bins; ++bin) {
    const double width = bin + 1 < n_fft ? std::max(pitches[bin + 1] - pitches[bin], 1.0) : 1;
    const double sharpness = -2 / (width * width), shifted = pitches[bin] + half;
    const double wrapped = shifted - n_chroma * std::floor(shifted / n_chroma);
    for (Index c = 0; c < n_chroma; ++c) {
      const double distance = wrapped - c + (wrapped < c ? n_chroma : 0) - half;
      bumps[bin * n_chroma + c] = sharpness * distance * distance;
    }
  }
  kernels.f64.exponential(bumps.data(), length_of(bumps), bumps.data());

  const Index first_class = options.base_c ? 3 * (n_chroma / 12) : 0;
  for (Index bin = 0; bin < n_bins; ++bin) {
    double* bump = &bumps[bin * n_chroma];
    normalize(bump, n_chroma, options.norm);
    const double octaves_off = (pitches[bin] / n_chroma - options.ctroct) / options.octwidth;
    const double emphasis =
        is_set(options.octwidth) ? std::exp(-0.5 * octaves_off * octaves_off) : 1;
    for (Index c = 0; c < n_chroma; ++c)
      filters.rows[c - first_class + (c < first_class ? n_chroma : 0)].weights[bin] =
          bump[c] * emphasis;
  }
  return filters;
}

std::vector<std::int32_t> cqt_pitch_classes(Index n_bins, const ChromaCqtOptions& options) {
  const Index n_chroma = options.n_chroma;
  require_between("n_chroma", n_chroma, 1, kMaxFilters);
  require_between("bins_per_octave", options.bins_per_octave, 1, kMaxFilters);
  require(options.bins_per_octave % n_chroma == 0, "bins_per_octave=", options.bins_per_octave,
          " must be a multiple of n_chroma=", n_chroma);
  require_positive("fmin", options.fmin);

  const Index merged = options.bins_per_octave / n_chroma;
  const double midi_note = 12 * (std::log2(options.fmin) - std::log2(440.0)) + 69;
  const double semitones_above_c = midi_note - 12 * std::floor(midi_note / 12);
  const Index lowest = std::lrint(semitones_above_c * (n_chroma / 12.0));
  std::vector<std::int32_t> classes(n_bins);
  for (Index bin = 0; bin < n_bins; ++bin)
    classes[bin] = static_cast<std::int32_t>(((bin + merged / 2) / merged + lowest) % n_chroma);
  return classes;
}

Matrix tonnetz_matrix(Index n_chroma) {
  constexpr struct {
    double half_turns_per_semitone, radius;
  } circles[] = {{7.0 / 6, 1}, {3.0 / 2, 1}, {2.0 / 3, 0.5}};
  Matrix matrix = Matrix::zeros(6, n_chroma);
  for (Index i = 0; i < 3; ++i) {
    for (Index c = 0; c < n_chroma; ++c) {
      const double angle = kPi * circles[i].half_turns_per_semitone * 12 * c / n_chroma;
      matrix.rows[2 * i].weights[c] = circles[i].radius * std::sin(angle);
      matrix.rows[2 * i + 1].weights[c] = circles[i].radius * std::cos(angle);
    }
  }
  return matrix;
}

}  // namespace pv
