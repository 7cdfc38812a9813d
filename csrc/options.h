// The settings of every plan. Names and defaults are librosa's; kUnset stands for None.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tables/matrix.h"

namespace pv {

// Frames placed otherwise than librosa places them.
struct Placement {
  Index length;       // at most n_fft; zeros follow
  Index lead, trail;  // how far frames may reach past the signal's start and end
};

// What Kaldi does to each frame before its window.
struct Conditioning {
  enum class Energy { none, raw, windowed };
  double dither = 0, preemphasis = 0;
  bool remove_mean = false;
  // The frame's energy, at least energy_floor, follows the last bin. The raw one gets energy_gain.
  Energy energy = Energy::none;
  double energy_gain = 1, energy_floor = 0;
  bool log_energy = false;
};

struct StftOptions {
  Index n_fft = 2048, hop_length = 512;
  std::vector<double> window;  // centred in the frame; empty for a periodic Hann of n_fft
  bool center = true;
  std::string pad_mode = "constant";
  double preemphasis = 0;
  std::optional<Placement> placement;
  std::optional<Conditioning> conditioning;
};

struct MelOptions {
  Index n_mels = 128;
  double fmin = 0, fmax = kUnset;
  bool htk = false;
  bool slaney_norm = true;  // equal areas; otherwise `norm` applies
  double norm = kUnset;
  double power = 2;
  bool straight_in_mels = false;  // Kaldi's triangles; librosa's are straight in Hz
};

struct DctOptions {
  Index n_mfcc = 20;
  Index dct_type = 2;
  bool ortho = true;
  double lifter = 0;
};

// Levels are raised to floor_db if that is set, or else to top_db below the channel's loudest.
struct FloorOptions {
  double top_db = 80, floor_db = kUnset;
};

// level = gain * ln(max(value, amin)) + offset. The default is decibels of power.
struct LogScale {
  double amin = 1e-10, gain = 4.342944819032518277, offset = 0;
};

struct ChromaFilterOptions {
  Index n_chroma = 12;
  double ctroct = 5, octwidth = 2, norm = 2;
  bool base_c = true;
};

struct ChromaOptions {
  ChromaFilterOptions filters;
  double norm = kInf;
  bool of_magnitudes = false;  // otherwise of powers
};

struct ContrastOptions {
  Index n_bands = 6;
  double fmin = 200, quantile = 0.02;
  bool linear = false;
};

struct ShapeOptions {
  double p = 2;  // of bandwidth
  bool norm = true;
  bool given_centroid = false;  // in a row after the caller's bins
  double roll_percent = 0.85;
  double amin = 1e-10, power = 2;  // of flatness
};

struct CrossingOptions {
  double threshold = 1e-10;
  bool pad = false, zero_pos = true;
};

struct PitchOptions {
  double fmin = 65, fmax = 1000;
  Index frame_length = 0;  // 0 for about two periods of fmin
  double voicing_threshold = 0.55;
  double lookahead = kUnset;  // in seconds; otherwise the whole clip decides
};

// Normalise, multiply by a matrix, zero what is below a threshold, normalise again.
struct ProjectionOptions {
  std::vector<double> matrix;  // row-major
  double input_norm = kUnset, threshold = kUnset, norm = kUnset;
};

struct TuningOptions {
  double fmin = 150, fmax = 4000, threshold = 0.1, ref = kUnset;
  double resolution = 0.01;
  Index bins_per_octave = 12;
};

struct SeparationOptions {
  Index time_width = 31, frequency_width = 31;
  double power = 2, harmonic_margin = 1, percussive_margin = 1;
  bool harmonic = true, percussive = false;  // the parts wanted, in this order
};

constexpr double kNoteC1 = 32.70319566257483;

struct CqtOptions {
  Index hop_length = 512, n_bins = 84, bins_per_octave = 12;
  double fmin = kNoteC1, tuning = 0, filter_scale = 1, norm = 1, sparsity = 0.01;
  std::vector<double> window = {0.5, 0.5};  // the terms of a cosine sum
  bool scale = true;
  std::string pad_mode = "constant";
};

struct ChromaCqtOptions {
  Index hop_length = 512, n_chroma = 12, n_octaves = 7, bins_per_octave = 36;
  double fmin = kNoteC1, tuning = kUnset, threshold = 0, norm = kInf;
};

struct TonnetzOptions {
  Index hop_length = 512;
  bool harmonic = true;
};

// Frequencies are kept strictly between fmin and fmax, unless strictly within the mains' band.
struct DominantOptions {
  double fmin = 20, fmax = 280, mains_low = 46, mains_high = 66;
  bool remove_mean = false;
};

// Where spectra come from: a signal, or the caller's matrix of `given_rows` rows.
struct SpectrumOptions {
  double sr = 22050;
  StftOptions stft;
  Index given_rows = 0;
};

struct FeatureOptions {
  std::vector<std::string> families;
  SpectrumOptions spectrum;
  double tuning = kUnset;
  FloorOptions floor;
  MelOptions mel;
  DctOptions dct;
  ChromaOptions chroma;
  ContrastOptions contrast;
  TonnetzOptions tonnetz;
  ProjectionOptions projection;
  ShapeOptions shape;
  CrossingOptions crossings;
  PitchOptions pitch;
  std::vector<double> freq;  // of each bin, ascending; empty for those of the FFT

  // For other front ends: their own logarithm, and tables in place of the mel filters and the DCT.
  LogScale log_scale;
  std::optional<Matrix> filters, cepstrum;
};

// Names and defaults are Kaldi's, except that there is no dither.
struct KaldiOptions {
  double sr = 16000, frame_length_ms = 25, frame_shift_ms = 10;
  double dither = 0, preemph_coeff = 0.97, blackman_coeff = 0.42;
  std::string window_type = "povey";
  bool remove_dc_offset = true, round_to_power_of_two = true, snip_edges = true;
  bool scale_to_int16 = true;
  Index n_mels = 23;
  double low_freq = 20, high_freq = 0;
  bool use_energy = false, raw_energy = true, htk_compat = false;
  double energy_floor = 0;
  bool use_log_fbank = true, use_power = true;
  bool cepstral = false;  // MFCC rather than filterbank energies
  Index n_mfcc = 13;
  double cepstral_lifter = 22;
};

}  // namespace pv
