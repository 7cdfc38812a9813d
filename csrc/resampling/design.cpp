#include "resampling/design.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"

namespace pv {
namespace {

TapStep step_of(double in_rate, double out_rate, const Lowpass& filter, double gain = 1) {
  return {in_rate, out_rate, static_cast<Index>(filter.half_width()) + 1,
          [=](double phase, Index tap) { return gain * filter(tap - phase); }};
}

// ---- soxr's HQ setting. The constants are fitted to its output, which they give to about 2e-7.
//
// Its chain of steps is followed too, and not only the overall response: each step drops what
// rings before time 0, and that shows in a clip's first frames.

constexpr Index kMostPhases = 2048;

// A half-band filter: its middle tap is 1/2 and its other even ones are 0. These are the odd ones.
TapStep halving_step(double spare_db) {
  const std::vector<double> taps =
      spare_db < 10
          ? std::vector{0.311546332,  -0.087344662, 0.036814552,  -0.015189472, 0.005454123,
                        -0.001564278, 0.000318270,  -0.000035097, 0.000000193}
          : std::vector{0.312270252,  -0.089221430, 0.039139757,  -0.017250617, 0.006858884,
                        -0.002304367, 0.000609656,  -0.000113404, 0.000011260};
  return {2, 1, 2 * length_of(taps), [taps](double, Index tap) {
            if (tap % 2 == 0) return tap == 0 ? 0.5 : 0.0;
            return taps[std::abs(tap) / 2];
          }};
}

// The sharp filter, for a band that ends at 1 / narrowing of Nyquist. With more steps in the chain
// it is `spare_db` deeper.
SharpStep sharp_step(Ratio ratio, double narrowing, double spare_db) {
  const Index multiple = ratio.up == 4 && ratio.down < 4 ? 4 : 2;
  const double least_reach = (96.252 + (0.8219 + 1.15e-4 * spare_db) * spare_db) * narrowing;
  const Index reach = round_up(std::lrint(std::ceil(least_reach)), multiple);
  return {ratio.up, ratio.down, {0.956872 / narrowing, reach + 0.5, 13.04004 + 0.1115 * spare_db}};
}

// Interpolation in a signal that fills only part of its band, so that a short filter will do.
TapStep interpolation_step(double in_rate, double out_rate, double cutoff, double stop_band,
                           Index tap_multiple) {
  const Index up = lowest_terms(in_rate, out_rate).up;
  const Index n_phases = up > 0 && up <= kMostPhases ? up : 512,
              grid = std::max<Index>(n_phases, 19);
  const Index length = std::lrint(std::ceil(8.9528 / (stop_band - cutoff) * grid + 1));
  const double half_width = round_up(length / grid + 1, tap_multiple) / 2.0 - 0.25 / n_phases;
  return step_of(in_rate, out_rate, {cutoff, half_width, 14.062});
}

ResamplerDesign soxr_hq(double in_rate, double out_rate) {
  ResamplerDesign design{{}, {}, {}, 0.5};
  // Rates with fractions may still have a simple ratio, which shapes the filters.
  for (double up = 1; up <= kMostPhases && !lowest_terms(in_rate, out_rate).up; ++up) {
    const double down = up * in_rate / out_rate;
    if (std::abs(down - std::round(down)) > 1e-12 * down) continue;
    in_rate = std::round(down);
    out_rate = up;
  }
  // Only the ratio counts, so doubling the output's rate stands for halving the input's.
  Index n_halvings = 0;
  for (; in_rate >= 4 * out_rate; out_rate *= 2) ++n_halvings;
  const double fall = in_rate / out_rate;
  const Ratio ratio = lowest_terms(in_rate, out_rate);
  const Index largest = std::max(ratio.up, ratio.down);
  const bool is_simple = ratio.up && (largest < 5 || (ratio.up == 5 && ratio.down == 1));
  const double spare_db = 20 * std::log10((1 + n_halvings) * (is_simple ? 1 : 2));
  design.before.assign(n_halvings, halving_step(spare_db));
  if (is_simple) {
    design.sharp.push_back(sharp_step(ratio, largest, spare_db));
    return design;
  }
  if (fall > 1.5 && fall < 2) {
    design.before.push_back(interpolation_step(in_rate, 2 * out_rate, 1.80678 / fall, 3 / fall, 1));
    design.sharp.push_back(sharp_step({1, 2}, 2, spare_db));
    return design;
  }
  const Index up = fall < 2 ? 2 : 1;
  const double narrowing = up * std::max(fall, 1.0);
  design.sharp.push_back(sharp_step({up, 1}, narrowing, spare_db));
  design.after.push_back(interpolation_step(up * in_rate, out_rate, 0.85612 + 0.10562 / narrowing,
                                            2 - 0.97412 / narrowing, fall > 1 ? 2 : 1));
  return design;
}

// resampy places output i at i * step. Rounding can put that just before an input that it should
// fall on, which moves its weights. The phases then do not repeat.
bool phases_repeat(Ratio ratio, double step) {
  for (Index period = 1; period <= 1024; ++period)
    if (period * ratio.up * step < period * ratio.down) return false;
  return ratio.up > 0;
}

// ---- resampy's filters (Smith's band-limited interpolation). It reads them from a table with
// `resolution` entries per zero crossing, and rounds its stride through that down to whole entries.
ResamplerDesign from_table(double in_rate, double out_rate, const Lowpass& filter,
                           double resolution) {
  const double scale = std::min(1.0, out_rate / in_rate);
  require(scale >= 1.0 / 256, "a Kaiser filter cannot lower the rate over 256 times; use soxr_hq");
  const double stride = std::floor(scale * resolution) / resolution;
  const auto weight = [=](double phase, Index tap) {
    const double time = tap > 0 ? scale * (1 - phase) + (tap - 1) * stride  //
                                : scale * phase - tap * stride;
    // It leaves out the last tap that the table could still give.
    const bool is_read = time + stride < filter.half_width() + 2 / resolution;
    return is_read ? scale * filter(time) : 0;
  };
  const Index reach = std::lrint(std::ceil(filter.half_width() / stride));
  const double step = 1 / (out_rate / in_rate);
  if (out_rate < in_rate && !phases_repeat(lowest_terms(in_rate, out_rate), step))
    return {{{step, 1, reach, weight}}, {}, {}, 0};
  return {{{in_rate, out_rate, reach, weight}}, {}, {}, 0};
}

// ---- SciPy's resample_poly: ten zero crossings to each side, scaled to pass 0 Hz unchanged.
ResamplerDesign polyphase(double in_rate, double out_rate) {
  const Ratio ratio = lowest_terms(in_rate, out_rate);
  require(ratio.up > 0, "res_type='polyphase' needs whole numbers as rates; use soxr_hq");
  constexpr double kCrossings = 10, kBeta = 5;
  // Past this many taps per crossing, their sum no longer changes.
  const double density = std::min<Index>(std::max(ratio.up, ratio.down), 1024);
  const Lowpass dense(1 / density, kCrossings * density, kBeta);
  double sum = dense(0);
  for (double time = 1; time <= dense.half_width(); ++time) sum += 2 * dense(time);
  const double scale = std::min(1.0, out_rate / in_rate);
  return {{step_of(in_rate, out_rate, {scale, kCrossings / scale, kBeta}, 1 / sum)}, {}, {}, 1};
}

}  // namespace

Ratio lowest_terms(double in_rate, double out_rate) {
  if (in_rate != std::floor(in_rate) || out_rate != std::floor(out_rate)) return {0, 0};
  const Index up = std::llrint(out_rate), down = std::llrint(in_rate), common = std::gcd(up, down);
  return {up / common, down / common};
}

ResamplerDesign design_resampler(double in_rate, double out_rate, const std::string& res_type) {
  if (in_rate == out_rate)
    return {{{1, 1, 1, [](double, Index tap) { return tap == 0; }}}, {}, {}, 1};
  if (res_type == "soxr_hq") return soxr_hq(in_rate, out_rate);
  if (res_type == "polyphase") return polyphase(in_rate, out_rate);
  if (res_type == "kaiser_best")
    return from_table(in_rate, out_rate, {0.9173473712608761, 50, 12.984585247040012}, 8192);
  require(res_type == "kaiser_fast", "the core has no resampler '", res_type, "'");
  return from_table(in_rate, out_rate, {0.8682120388377784, 24, 9.90322441645527}, 512);
}

}  // namespace pv
