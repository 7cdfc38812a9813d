// The kernels behind the measures of a voice. Like api.h, which includes it, it defines no
// function.
#pragma once

namespace pv {

constexpr int kPitchCandidates = 7;
// Lags whose correlations are summed together.
constexpr int kLagBlock = 8;

// The rows that `pitch_candidates` writes. Levels are in dB of full scale.
enum PitchRow {
  kOctavesRow = 0,                   // of each candidate above one cycle a sample
  kHeightsRow = kPitchCandidates,    // their correlations, or 0 for no candidate
  kLevelRow = 2 * kPitchCandidates,  // around the frame's centre
  kEarlierLevelRow,                  // `level_half` samples before it
  kWideLevelRow,                     // over the whole frame
  kClarityRow,                       // the highest correlation at any of them, without flattening
  kPitchRows,
};

// All sizes but those of the filter count samples after decimation.
template <class T>
struct PitchSearch {
  const T* taps;
  Index n_taps, decimation;
  Index half;               // a frame has 2 * half + 1 samples
  Index mean_half;          // of the moving mean that is taken off, for which frames are wider
  Index level_half;         // of the stretch whose level is measured
  Index window;             // the length of the two stretches that are compared
  Index first_lag, n_lags;  // even, and whole blocks
  T shortest, longest;      // periods
};

constexpr int kFormants = 4;
constexpr int kMostResonances = kFormants + 1;

// The rows that `fit_formants` writes.
enum FormantRow {
  kLogHzRow = 0,
  kBandwidthsRow = kFormants,  // 0 for a formant that the model lacks
  kMisfitRow = 2 * kFormants,
  kFormantRows,
};

// An all-pole model of the spectrum up to `band` Hz.
struct FormantModel {
  int resonances;
  double band;
  double usual_log_hz[kFormants];  // in the vocal tract that it stands for
};

// In bins of a cepstrum.
struct CepstralSearch {
  Index n_bins, smoothing_half;
  Index trend_begin, peak_begin, peak_end;
};

template <class T>
struct MeasureKernels {
  // pitch_candidates.h; `scratch` has 8 * (half + mean_half + 1) rows
  void (*pitch_candidates)(const PitchSearch<T>&, const T* samples, T* out, T* scratch);
  // formants.h
  void (*fit_formants)(const FormantModel&, const T* autocorrelation, T* out);
  // likeness.h; `scratch` has 2 * n values and slack
  void (*likeness)(const T* stretch, Index n, const T* others, Index n_lags, T* out, T* scratch);
  // cepstral_peak.h
  void (*cepstral_prominence)(const CepstralSearch&, const T* cepstra, T* out, T* scratch);
};

}  // namespace pv
