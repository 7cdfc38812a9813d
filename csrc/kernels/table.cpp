// Compiled once per instruction set. No standard-library function may be used from here on down:
// its code would be shared with baseline objects.
#include "kernels/contrast.h"
#include "kernels/convolution.h"
#include "kernels/filterbank.h"
#include "kernels/frames.h"
#include "kernels/levels.h"
#include "kernels/mask.h"
#include "kernels/measures.h"
#include "kernels/median.h"
#include "kernels/pcm.h"
#include "kernels/peaks.h"
#include "kernels/real_fft.h"
#include "kernels/resampling.h"
#include "kernels/samples.h"
#include "kernels/shape.h"
#include "kernels/tile.h"

#define PV_QUOTE(name) #name
#define PV_NAME(name) PV_QUOTE(name)

namespace pv::PV_ISA {

extern const SignalKernels<float> signal_f32;
extern const SignalKernels<double> signal_f64;

template <class S, class T>
constexpr SpectrumKernels<S, T> spectrum_kernels() {
  return {power_spectrum<S, T>, magnitude_spectrum<S, T>, split_spectrum<S, T>,
          complex_spectrum<S, T>};
}

template <class T>
constexpr Kernels<T> kernels() {
  Kernels<T> table{};
  table.lanes = kLanes<T>;
  if constexpr (kIsFloat<T>) table.signal = &signal_f32;
  else table.signal = &signal_f64;
  table.spectrum = spectrum_kernels<T, T>();
  table.measures = measure_kernels<T>();
  table.pcm = pcm_kernels<T>();
#define PV_ENTRY(name) table.name = name<T>
  PV_ENTRY(all_within);
  PV_ENTRY(preemphasize);
  PV_ENTRY(multiply);
  PV_ENTRY(add);
  PV_ENTRY(subtract);
  PV_ENTRY(inverse_or_one);
  PV_ENTRY(deinterleave);
  PV_ENTRY(fft);
  PV_ENTRY(spectrum_band);
  PV_ENTRY(inverse_overlap_add);
  PV_ENTRY(filter_block);
  PV_ENTRY(filter_anywhere);
  PV_ENTRY(rows_to_tile);
  PV_ENTRY(load_tile);
  PV_ENTRY(store_tile);
  PV_ENTRY(store_complex_tile);
  PV_ENTRY(sum_tile);
  PV_ENTRY(raise);
  PV_ENTRY(exponential);
  PV_ENTRY(scaled_log);
  PV_ENTRY(clamp_below);
  PV_ENTRY(zero_below);
  PV_ENTRY(normalize_tile);
  PV_ENTRY(apply_filterbank);
  PV_ENTRY(apply_complex_filters);
  PV_ENTRY(add_magnitudes);
  PV_ENTRY(band_extremes);
  PV_ENTRY(find_peaks);
  PV_ENTRY(tuning_bins);
  PV_ENTRY(median_across_rows);
  PV_ENTRY(median_down_tile);
  PV_ENTRY(apply_soft_mask);
  PV_ENTRY(split_polar);
  PV_ENTRY(correlate);
  PV_ENTRY(sum);
  PV_ENTRY(sum_of_squares);
  PV_ENTRY(count_crossings);
  PV_ENTRY(condition_frame);
  PV_ENTRY(tile_to_rows);
  PV_ENTRY(centroid);
  PV_ENTRY(bandwidth);
  PV_ENTRY(rolloff_bin);
  PV_ENTRY(flatness);
  PV_ENTRY(entropy);
  PV_ENTRY(largest_bin);
#undef PV_ENTRY
  return table;
}

extern const KernelSet kernel_set;
constexpr KernelSet kernel_set{PV_NAME(PV_ISA),
                               kRegisters,
                               kernels<float>(),
                               kernels<double>(),
                               spectrum_kernels<float, double>(),
                               kPanelChannels,
                               convolve};

}  // namespace pv::PV_ISA
