// The settings of every plan. Names and defaults are librosa's; kUnset stands for None.
#pragma once

#include <string>
#include <vector>

#include "base/numbers.h"

namespace pv {

struct StftOptions {
  Index n_fft = 2048, hop_length = 512;
  std::vector<double> window;  // centred in the frame; empty for a periodic Hann of n_fft
  bool center = true;
  std::string pad_mode = "constant";
  double preemphasis = 0;
};

struct MelOptions {
  Index n_mels = 128;
  double fmin = 0, fmax = kUnset;
  bool htk = false;
  bool slaney_norm = true;  // equal areas; otherwise `norm` applies
  double norm = kUnset;
  double power = 2;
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
  std::vector<double> freq;  // of each bin; empty for those of the FFT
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

struct HarmonicOptions {
  Index time_width = 31, frequency_width = 31;
  double power = 2, harmonic_margin = 1, percussive_margin = 1;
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
};

}  // namespace pv
