#include "measures/cepstral_peak.h"

namespace pv {
namespace {

// Times are in seconds.
constexpr double kWindowSeconds = 0.1;
constexpr double kWindowSteepness = 48;
constexpr double kBandHz = 5000;
constexpr double kTimeSmoothing = 0.01, kQuefrencySmoothing = 0.0005;
constexpr double kTrendFrom = 0.001;
constexpr double kLowestPitch = 60;
constexpr double kHighestPitch = 330;

Index window_length(double sr) {
  require(sr >= 4000 && sr <= 1e6, "cpps needs a rate from 4000 Hz to 1 MHz, not ", sr, " Hz");
  return 2 * smooth_size(std::lrint(sr * kWindowSeconds / 2));
}

// Its length is rounded up for the transform's sake, but it spans the same time at every rate.
std::vector<double> window_for(double sr, Index length) {
  return gaussian_window(length, kWindowSteepness * std::pow(length / (sr * kWindowSeconds), 2));
}

}  // namespace

template <class T>
CepstralPeak<T>::CepstralPeak(const KernelSet& set, double sr)
    : kernels_(kernels_for<T>(set)),
      length_(window_length(sr)),
      span_(std::lrint(sr * kTimeSmoothing)),
      band_bins_(std::min(length_ / 2, smooth_size(std::lrint(kBandHz * length_ / sr)))),
      spectrum_(set, window_for(sr, length_)),
      cepstrum_(set, std::vector<double>(2 * band_bins_, 1)) {
  const double bins_per_second = 2 * band_bins_ * sr / length_;
  search_.n_bins = band_bins_ + 1;
  search_.smoothing_half = std::lrint(std::floor(kQuefrencySmoothing * bins_per_second / 2 + 0.1));
  search_.trend_begin = std::lrint(kTrendFrom * bins_per_second);
  search_.peak_begin = std::lrint(bins_per_second / kHighestPitch);
  search_.peak_end = std::lrint(bins_per_second / kLowestPitch) + 1;
}

template <class T>
Index CepstralPeak<T>::scratch_size() const {
  return kSlack + (2 * kernels_.lanes + 2) * row_stride(search_.n_bins) + 2 * row_stride(length_) +
         row_stride(spectrum_.fft.scratch_size()) + cepstrum_.fft.scratch_size();
}

template <class T>
bool CepstralPeak<T>::cepstrum_at(const Signal<T>& signal, Index centre, T* out, T* scratch) const {
  T *staging = scratch, *levels = staging + row_stride(length_);
  T* spectrum_scratch = levels + row_stride(length_);
  T* cepstrum_scratch = spectrum_scratch + row_stride(spectrum_.fft.scratch_size());
  const T* frame = signal.read_centred(kernels_, centre - length_ / 2, length_, staging);
  kernels_.spectrum.power(spectrum_.fft.view(), frame, spectrum_.window.data(), levels,
                          Fft<T>::scratch_in(spectrum_scratch));
  const T loudest = kernels_.scaled_log(levels, band_bins_ + 1, T(1e-30), 1, 0, levels);
  // 120 dB down, rounding would decide the result.
  kernels_.clamp_below(levels, band_bins_ + 1, loudest - T(27.6));
  std::reverse_copy(levels + 1, levels + band_bins_, levels + band_bins_ + 1);
  kernels_.spectrum.power(cepstrum_.fft.view(), levels, cepstrum_.window.data(), out,
                          Fft<T>::scratch_in(cepstrum_scratch));
  return loudest > std::log(kSilentPower * length_);
}

template <class T>
const T* CepstralPeak<T>::measure(const Signal<T>& signal, const Index* centres, Index count,
                                  T* scratch) const {
  Index begins[kMostLanes] = {}, ends[kMostLanes] = {};
  for (Index lane = 0; lane < count; ++lane) {
    begins[lane] = centres[lane] - span_ / 2;
    ends[lane] = begins[lane] + span_;
  }
  return measure_spans(signal, begins, ends, count, scratch);
}

template <class T>
const T* CepstralPeak<T>::measure_spans(const Signal<T>& signal, const Index* begins,
                                        const Index* ends, Index count, T* scratch) const {
  const Index lanes = kernels_.lanes, stride = row_stride(search_.n_bins);
  T *out = scratch, *early = out + kSlack, *late = early + stride, *rows = late + stride;
  T *tile = rows + lanes * stride, *rest = tile + lanes * stride;
  bool sounds[kMostLanes], late_sounds = false;
  for (Index lane = 0; lane < count; ++lane) {
    std::swap(early, late);
    const bool shared = lane > 0 && begins[lane] == ends[lane - 1];
    const bool early_sounds = shared ? late_sounds : cepstrum_at(signal, begins[lane], early, rest);
    late_sounds = cepstrum_at(signal, ends[lane], late, rest);
    sounds[lane] = early_sounds && late_sounds;
    kernels_.add(early, late, search_.n_bins, rows + lane * stride);
  }
  kernels_.rows_to_tile(rows, stride, count, search_.n_bins, tile);
  kernels_.measures.cepstral_prominence(search_, tile, out, rows);
  for (Index lane = 0; lane < count; ++lane) out[lane] = sounds[lane] ? out[lane] : 0;
  return out;
}

template class CepstralPeak<float>;
template class CepstralPeak<double>;

}  // namespace pv
