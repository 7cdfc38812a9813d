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

void power_to_db(const Target& target, const Array& in, const double* refs, double amin,
                 const FloorOptions& floor, const Array& out) {
  require_positive("amin", amin);
  check_floor(floor);
  with_kernels(target, [&](const auto& kernels, auto zero) {
    using T = decltype(zero);
    const Index n = in.rows * in.columns;
    for (Index channel = 0; channel < in.channels; ++channel) {
      const T* powers = in.channel<const T>(channel);
      T* levels = out.channel<T>(channel);
      require_finite_values(kernels, powers, n);
      require_finite("ref", refs[channel]);
      const T loudest = to_decibels(kernels, powers, n, {amin, refs[channel]}, levels);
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

}  // namespace pv
