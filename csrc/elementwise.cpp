#include "elementwise.h"

#include "base/denormals.h"
#include "transforms/framing.h"

namespace pv {
namespace {

// Calls body(kernels, T{}) for the target's type.
template <class Body>
void with_kernels(const Target& target, const Body& body) {
  const FlushDenormals flush;
  if (target.float64) body(target.kernels->f64, double{});
  else body(target.kernels->f32, float{});
}

}  // namespace

void check_signal(const Target& target, const Array& signal) {
  with_kernels(target, [&](const auto& kernels, auto) { require_valid_signal(kernels, signal); });
}

void to_decibels(const Target& target, const Array& in, bool amplitudes, const double* refs,
                 double amin, const FloorOptions& floor, const Array& out) {
  require_positive("amin", amin);
  check_floor(floor);
  with_kernels(target, [&](const auto& kernels, auto zero) {
    using T = decltype(zero);
    const Index n = in.rows * in.columns;
    for (Index channel = 0; channel < in.channels; ++channel) {
      const T* values = in.channel<const T>(channel);
      T* levels = out.channel<T>(channel);
      require_finite_values(kernels, values, n);
      require_finite("ref", refs[channel]);
      LogScale scale;
      scale.amin = amin;
      if (amplitudes) scale.gain *= 2;
      // The reference goes through the same logarithm, so that it comes out as exactly 0 dB.
      T ref = static_cast<T>(refs[channel]);
      scale.offset = -to_levels(kernels, &ref, 1, scale, &ref);
      const T loudest = to_levels(kernels, values, n, scale, levels);
      apply_floor(kernels, levels, n, floor, loudest);
    }
  });
}

void preemphasis(const Target& target, const Array& in, double coef, const double* states,
                 const Array& out) {
  require_finite("coef", coef);
  with_kernels(target, [&](const auto& kernels, auto zero) {
    using T = decltype(zero);
    require_valid_signal(kernels, in);
    for (Index channel = 0; channel < in.channels; ++channel) {
      const T* samples = in.channel<const T>(channel);
      T* filtered = out.channel<T>(channel);
      if (states) require_finite("zi", states[channel]);
      filtered[0] = states ? samples[0] + static_cast<T>(states[channel])
                           : first_preemphasized(samples, in.columns);
      kernels.preemphasize(samples + 1, in.columns - 1, static_cast<T>(coef), filtered + 1);
    }
  });
}

void deemphasis(const Target& target, const Array& in, double coef, const double* states,
                const Array& out) {
  require(std::abs(coef) <= 1, "coef=", coef, " would make the filter unstable; use -1 to 1");
  with_kernels(target, [&](const auto& kernels, auto zero) {
    using T = decltype(zero);
    require_valid_signal(kernels, in);
    const double pole = static_cast<T>(coef), pole_squared = pole * pole;
    for (Index channel = 0; channel < in.channels; ++channel) {
      const T* x = in.channel<const T>(channel);
      T* y = out.channel<T>(channel);
      if (states) require_finite("zi", states[channel]);
      // By default the state undoes the extrapolation that pre-emphasis starts with.
      double last =
          x[0] + (states ? states[channel] : (x[in.columns > 1] - (2 - coef) * x[0]) / (3 - coef));
      y[0] = static_cast<T>(last);
      Index t = 1;
      for (; t + 1 < in.columns; t += 2) {  // two steps at once halve the chain of dependent sums
        y[t] = static_cast<T>(x[t] + pole * last);
        last = (x[t + 1] + pole * x[t]) + pole_squared * last;
        y[t + 1] = static_cast<T>(last);
      }
      if (t < in.columns) y[t] = static_cast<T>(x[t] + pole * last);
    }
  });
}

void split_polar(const Target& target, const void* values, Index n, void* magnitudes,
                 void* phasors) {
  with_kernels(target, [&](const auto& kernels, auto zero) {
    using T = decltype(zero);
    const FlushDenormals keep(false);
    require_finite_values(kernels, static_cast<const T*>(values), 2 * n);
    kernels.split_polar(static_cast<const T*>(values), n, static_cast<T*>(magnitudes),
                        static_cast<T*>(phasors));
  });
}

}  // namespace pv
