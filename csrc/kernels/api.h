// What the core may call in the kernels: plain data and tables of function pointers.
//
// This header is seen by baseline and by AVX objects, so it defines no function: the linker
// could otherwise pick an AVX copy for code that must run on an older CPU.
//
// Two layouts recur. A *row* holds the bins of one frame. A *tile* holds `lanes` frames side by
// side, tile[row * lanes + frame], so that a stage is scalar-looking code with no horizontal step
// and a frame's bits cannot depend on its lane.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/pcm_api.h"

namespace pv {

using Index = std::ptrdiff_t;

// Values that a kernel may read or write past the end of a frame, row or FFT plane.
constexpr Index kSlack = 32;
constexpr Index kMostLanes = 16;
constexpr int kMaxFftPasses = 16;
// Outputs per call of the median along time.
constexpr Index kMedianRun = 16;
// Rows of a filterbank that are summed together, for narrow and for wide filters.
constexpr int kNarrowGroup = 1;
constexpr int kWideGroup = 4;

}  // namespace pv

#include "kernels/measures_api.h"

namespace pv {

#define PV_FFT_RADICES(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(12) X(15) X(16)

template <class T>
struct FftPass {
  int radix;
  Index stride;       // in rows
  const T* twiddles;  // [stride][radix - 1][re, im][lanes]
};

// A complex FFT of rows * columns points: passes down the rows, then one across the columns.
template <class T>
struct SmoothFftView {
  Index rows;
  int columns;  // at most the number of lanes
  int n_passes;
  FftPass<T> passes[kMaxFftPasses];
  const std::int32_t* row_offsets;  // where the passes leave each row; padded to whole groups
};

// A complex FFT of any size. With a chirp, `smooth` is the longer transform of Bluestein's method.
template <class T>
struct FftView {
  Index size;
  SmoothFftView<T> smooth;
  const T *chirp_re, *chirp_im, *response_re, *response_im;
  Index plane_size;  // scratch is a real plane, an imaginary plane, then the rows
};

// A real DFT of height * width points. Its sines are negated, as in exp(-ix).
template <class T>
struct GridDftView {
  Index height, width;
  // For each two vectors of frequencies: [row][cos, sin][vector][lanes], and then the twiddles,
  // [column][vector][it, its mirror][re, im][lanes].
  const T* down;
  const T* across;  // [two frequencies][column][cos, sin][which of the two]
};

template <class T>
struct RealFftView {
  Index size;
  // Whether even and odd samples go through a complex FFT of half the size, each way.
  bool packed, inverse_packed;
  FftView<T> fft;
  const T *untangle_re, *untangle_im;
  GridDftView<T> grid;  // if it has a height, it replaces the forward FFT
};

// One block through two packed FFTs of different sizes, with a real gain for each bin between.
template <class T>
struct BlockFilterView {
  RealFftView<T> forward, inverse;
  const T *window, *gains;
  Index skipped, kept;  // of the outputs; `skipped` is even
};

// Output i lies at input i * step. Its weights are cubics in where that falls within an interval.
template <class T>
struct CubicTapsView {
  double step;
  Index n_taps, n_intervals;  // whole vectors of taps; 2 ** interval_bits intervals for each input
  int interval_bits;
  const T* terms;  // [interval][vector of taps][power, from the third down][lane]
};

struct Band {
  std::int32_t begin, end;
};

// Each group of rows shares one band of bins; weights are [group][bin][row in group].
template <class T>
struct FilterbankView {
  int group_size;
  Index n_groups;
  const Band* bands;
  const T* weights;
};

struct ContrastBand {
  Index begin, end, n_extremes;
};

struct PeakSearch {
  Index n_bins, begin, end;  // 1 <= begin, end <= n_bins
  double threshold;
  bool relative;  // to the frame's largest value
  double hz_per_bin;
};

struct SoftMask {
  double power, margin;
  double where_both_zero;
};

// A step's inputs are in_stride apart, and earlier steps lie before the first.
struct ConvolutionView {
  Index taps, dilation, n_inputs, in_stride;
  Index out_stride;  // the channels, rounded up to whole panels
  float least;       // 0 for a ReLU
  bool residual;
  const float *weights, *bias;  // [panel][tap][input][channel in panel], and [channel]
};

// One windowed frame of samples of type S to bins of type S, computed in type T.
// `window` is in the order of RealFft::arrange_window.
template <class S, class T>
struct SpectrumKernels {
  void (*power)(const RealFftView<T>&, const S* frame, const T* window, S* row, T* scratch);
  void (*magnitude)(const RealFftView<T>&, const S* frame, const T* window, S* row, T* scratch);
  // Three rows: real parts, imaginary parts and magnitudes.
  void (*split)(const RealFftView<T>&, const S* frame, const T* window, S* const* rows, T* scratch);
  // Interleaved real and imaginary parts. Exact length if packed; otherwise `row` needs slack.
  void (*complex)(const RealFftView<T>&, const S* frame, const T* window, S* row, T* scratch);
};

template <class T>
struct SignalKernels;  // signal_api.h

template <class T>
struct Kernels {
  Index lanes;
  const SignalKernels<T>* signal;

  // samples.h
  bool (*all_within)(const T* values, Index n, T limit);
  void (*preemphasize)(const T* samples, Index n, T coef, T* out);  // reads samples[-1]
  void (*multiply)(const T* a, const T* b, Index n, T* out);
  void (*add)(const T* a, const T* b, Index n, T* out);
  void (*subtract)(const T* a, const T* b, Index n, T* out);
  void (*inverse_or_one)(const T* values, Index n, T* out);
  void (*deinterleave)(const T* pairs, Index n, T* re, T* im);
  void (*split_polar)(const T* pairs, Index n, T* magnitudes, T* phasors);
  void (*correlate)(const T* values, Index n, const T* taps, Index n_taps, T* out);

  // frames.h
  T (*sum)(const T* frame, Index n);
  T (*sum_of_squares)(const T* frame, Index n);
  T (*count_crossings)(const T* frame, Index n, T threshold, bool three_signs);
  T (*condition_frame)(const T* frame, Index n, T offset, T coef, T* out);

  // fft.h; input and output may be the same planes
  void (*fft)(const FftView<T>&, const T* in_re, const T* in_im, T* re, T* im, T* scratch);

  // real_fft.h
  SpectrumKernels<T, T> spectrum;
  void (*spectrum_band)(const RealFftView<T>&, const T* frame, const T* window, Band, T* re, T* im,
                        T* scratch);
  // sum[i] = sum[i + hop] + window[i] * frame[i], for the unscaled inverse of (re, im).
  void (*inverse_overlap_add)(const RealFftView<T>&, T* re, T* im, const T* window, Index hop,
                              T* sum, T* scratch);

  // resampling.h; `re` and `im` hold the larger FFT's bins, and start as zeros
  void (*filter_block)(const BlockFilterView<T>&, const T* in, T* out, T* re, T* im, T* scratch);
  // `in` starts at the first tap of an output that lies at input `offset`.
  void (*filter_anywhere)(const CubicTapsView<T>&, const T* in, Index offset, Index first, Index n,
                          T* out);

  // tile.h; missing frames repeat the last one
  void (*rows_to_tile)(const T* rows, Index stride, Index n_frames, Index n_bins, T* tile);
  void (*tile_to_rows)(const T* tile, Index n_bins, Index n_frames, T* rows, Index stride);
  void (*load_tile)(const T* matrix, Index stride, Index n_rows, Index n_frames, T* tile);
  void (*store_tile)(const T* tile, Index n_rows, Index n_frames, T* matrix, Index stride);
  void (*store_complex_tile)(const T* re, const T* im, Index n_rows, Index n_frames, T* matrix,
                             Index stride);
  void (*sum_tile)(const T* tile, Index n_rows, Index n_frames, double* sums, double* squares);

  // levels.h
  void (*raise)(const T* values, Index n, T exponent, T* out);
  void (*exponential)(const T* values, Index n, T* out);
  // out = scale * ln(max(value, least)) + offset; returns the largest output.
  T (*scaled_log)(const T* values, Index n, T least, T scale, T offset, T* out);
  void (*clamp_below)(T* values, Index n, T floor);
  void (*zero_below)(T* values, Index n, T threshold);
  void (*normalize_tile)(T* tile, Index n_rows, T norm);

  // filterbank.h
  void (*apply_filterbank)(const FilterbankView<T>&, const T* tile, T* out);
  void (*apply_complex_filters)(const Band* bands, Index n_filters, const T* weights, const T* re,
                                const T* im, T* out_re, T* out_im);
  void (*add_magnitudes)(const T* re, const T* im, Index n_rows, const std::int32_t* targets,
                         T* tile);

  // contrast.h
  void (*band_extremes)(const T* tile, const ContrastBand&, bool squared, T* peak, T* valley,
                        T* scratch);

  // shape.h
  void (*centroid)(const T* tile, const T* hz, Index n_bins, T* out);
  void (*bandwidth)(const T* tile, const T* hz, Index n_bins, const T* centroids, T p,
                    bool normalize, T* out);
  void (*rolloff_bin)(const T* tile, Index n_bins, T share, T* out);
  void (*flatness)(const T* tile, Index n_bins, T amin, T* out);
  void (*entropy)(const T* tile, Index n_bins, T* out);
  void (*largest_bin)(const T* tile, Index begin, Index n_bins, T* out);

  // peaks.h; `tile` needs one spare row
  Index (*find_peaks)(T* tile, Index n_frames, const PeakSearch&, bool squared,
                      std::int32_t* positions, T* heights, T* frequencies, T* scratch);
  void (*tuning_bins)(const T* frequencies, Index n, double bins_per_octave, Index n_bins,
                      std::int32_t* bins);

  // median.h
  void (*median_across_rows)(const T* const* rows, Index n_bins, Index width, T* out, Index stride,
                             T* scratch);
  void (*median_down_tile)(const T* tile, Index n_bins, Index width, T* rows, Index stride,
                           T* scratch);

  PcmKernels<T> pcm;

  // mask.h
  void (*apply_soft_mask)(const SoftMask&, const T* kept, const T* other, const T* re, const T* im,
                          Index n, T* out_re, T* out_im);

  MeasureKernels<T> measures;
};

struct KernelSet {
  const char* name;
  int registers;
  Kernels<float> f32;
  Kernels<double> f64;
  SpectrumKernels<float, double> precise;

  // convolution.h
  Index panel_channels;
  void (*convolve)(const ConvolutionView&, const float* in, Index n_steps, float* out);
};

}  // namespace pv
