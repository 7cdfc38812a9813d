#include "features/front_ends.h"

#include <algorithm>

#include "base/error.h"
#include "tables/dct.h"
#include "tables/mel.h"
#include "tables/window.h"

namespace pv {
namespace {

constexpr double kKaldiEpsilon = std::numeric_limits<float>::epsilon();

// In float32, as Kaldi has it: the product decides which way a length is cut off.
Index samples_in(const char* name, double milliseconds, double sr, Index least) {
  const float samples = static_cast<float>(sr) * 0.001f * static_cast<float>(milliseconds);
  require(samples >= least && samples <= kMaxFftSize, name, "=", milliseconds, " is ", samples,
          " samples at ", sr, " Hz; use ", least, " to ", kMaxFftSize);
  return static_cast<Index>(samples);
}

std::vector<double> kaldi_window(const KaldiOptions& options, Index length) {
  const std::string& type = options.window_type;
  require_within("blackman_coeff", options.blackman_coeff, 0, 1);
  if (type == "rectangular") return cosine_window({1}, length, false);
  if (type == "hamming") return cosine_window({0.54, 0.46}, length, false);
  if (type == "blackman")
    return cosine_window({options.blackman_coeff, 0.5, 0.5 - options.blackman_coeff}, length,
                         false);
  std::vector<double> window = cosine_window({0.5, 0.5}, length, type == "hann");
  if (type == "hann" || type == "hanning") return window;
  require(type == "povey" || type == "sine", "window_type='", type,
          "' is not supported; use povey, hamming, hanning, hann, sine, blackman or rectangular");
  for (double& weight : window)
    weight = std::pow(std::max(weight, 0.0), type == "povey" ? 0.85 : 0.5);
  return window;
}

StftOptions kaldi_frames(const KaldiOptions& options) {
  require_rate(options.sr);
  require_within("dither", options.dither, 0, 1e6);
  require_within("energy_floor", options.energy_floor, 0, 1e30);
  require_within("preemph_coeff", options.preemph_coeff, 0, 1);
  const Index length = samples_in("frame_length_ms", options.frame_length_ms, options.sr, 2);
  const Index hop = samples_in("frame_shift_ms", options.frame_shift_ms, options.sr, 1);

  StftOptions stft;
  stft.n_fft =
      options.round_to_power_of_two ? Index{1} << std::lrint(std::ceil(std::log2(length))) : length;
  stft.hop_length = hop;
  stft.pad_mode = "symmetric";
  // Unsnipped, frame t is centred on the middle of hop t, and there is one for each nearest hop.
  const Index lead = length / 2 - hop / 2;
  stft.placement = options.snip_edges ? Placement{length, 0, 0}
                                      : Placement{length, lead, length - lead - hop + hop / 2};

  // The scale is a power of two, so it can wait for the window without changing a bit.
  const double scale = options.scale_to_int16 ? 32768 : 1;
  stft.window = kaldi_window(options, length);
  for (double& weight : stft.window) weight *= scale;
  stft.window.resize(stft.n_fft);

  Conditioning& steps = stft.conditioning.emplace();
  steps.dither = options.dither / scale;
  steps.preemphasis = options.preemph_coeff;
  steps.remove_mean = options.remove_dc_offset;
  if (options.use_energy)
    steps.energy = options.raw_energy ? Conditioning::Energy::raw : Conditioning::Energy::windowed;
  steps.energy_gain = scale * scale;
  steps.energy_floor = std::max(options.energy_floor, kKaldiEpsilon);
  steps.log_energy = !options.use_log_fbank;  // otherwise it goes through the bands' logarithm
  return stft;
}

Matrix kaldi_filters(const KaldiOptions& options, Index n_fft) {
  MelOptions mel;
  mel.n_mels = options.n_mels;
  mel.fmin = options.low_freq;
  mel.fmax = options.high_freq > 0 ? options.high_freq : options.sr / 2 + options.high_freq;
  require(mel.fmin >= 0 && mel.fmin < mel.fmax && mel.fmax <= options.sr / 2,
          "low_freq=", options.low_freq, " and high_freq=", options.high_freq,
          " must give a band between 0 Hz and Nyquist (", options.sr / 2, " Hz)");
  mel.htk = mel.straight_in_mels = true;
  mel.slaney_norm = false;
  Matrix filters = mel_filters(options.sr, n_fft, mel);
  if (options.use_energy) {
    const bool last = options.htk_compat || options.cepstral;
    filters.rows.insert(last ? filters.rows.end() : filters.rows.begin(), {filters.columns++, {1}});
  }
  return filters;
}

Matrix kaldi_cepstrum(const KaldiOptions& options) {
  require_non_negative("cepstral_lifter", options.cepstral_lifter);
  DctOptions dct;
  dct.n_mfcc = options.n_mfcc;
  Matrix matrix = dct_matrix(options.n_mels, dct);
  const double lifter = options.cepstral_lifter;
  for (Index k = 0; k < options.n_mfcc; ++k) {
    double gain = lifter > 0 ? 1 + lifter / 2 * std::sin(kPi * k / lifter) : 1;
    if (k == 0 && options.htk_compat) gain *= std::sqrt(2.0);
    for (double& weight : matrix.rows[k].weights) weight *= gain;
  }
  if (options.use_energy) matrix.rows.front() = {matrix.columns++, {1}};
  if (options.htk_compat)
    std::rotate(matrix.rows.begin(), matrix.rows.begin() + 1, matrix.rows.end());
  return matrix;
}

}  // namespace

FeatureOptions kaldi_features(const KaldiOptions& options) {
  FeatureOptions features;
  features.families = {options.cepstral ? "mfcc" : options.use_log_fbank ? "log_mel" : "mel"};
  features.spectrum = {options.sr, kaldi_frames(options), 0};
  features.mel.power = options.use_power ? 2 : 1;
  features.filters = kaldi_filters(options, features.spectrum.stft.n_fft);
  features.log_scale = {kKaldiEpsilon, 1, 0};
  features.floor.top_db = kUnset;
  if (options.cepstral) features.cepstrum = kaldi_cepstrum(options);
  return features;
}

// (log10 + 4) / 4, no lower than 8 decades under the loudest, and without the last frame.
FeatureOptions whisper_features(Index n_mels) {
  constexpr Index n_fft = 400, hop = 160;
  FeatureOptions features;
  features.families = {"log_mel"};
  features.spectrum.sr = 16000;
  StftOptions& stft = features.spectrum.stft;
  stft.n_fft = n_fft;
  stft.hop_length = hop;
  stft.pad_mode = "reflect";
  stft.placement = Placement{n_fft, n_fft / 2, n_fft / 2 - hop};
  features.mel.n_mels = n_mels;
  features.log_scale = {1e-10, 1 / (4 * std::log(10.0)), 1};
  features.floor.top_db = 8.0 / 4;
  return features;
}

}  // namespace pv
