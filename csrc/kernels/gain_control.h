// Per-channel energy normalisation (Wang et al. 2017, equation 1).
#pragma once

#include "kernels/elementary.h"
#include "kernels/signal_api.h"

namespace pv::PV_ISA {

// ln(1 + x) for x >= 0. The quotient makes up for the rounding of the sum.
template <class V>
PV_INLINE V log1p(V x) {
  const V sum = 1 + x;
  return sum == 1 ? x : log(sum) * (x / (sum - 1));
}

// e^x - 1 for x >= 0.
template <class V>
PV_INLINE V expm1(V x) {
  const V series = x * (1 + x * (1.0 / 2 + x * (1.0 / 6 + x * (1.0 / 24 + x * (1.0 / 120)))));
  return x < 0.002 ? series : exp(x) - 1;
}

// In separate passes, each short enough for the processor to overlap its vectors.
PV_FLATTEN inline void control_gain(const double* energies, const double* smoothed, Index n,
                                    const GainControl& options, double* out) {
  using V = Vec<double>;
  const double gain = options.gain, bias = options.bias, power = options.power, eps = options.eps;
  const auto levelled = [=](V energy, V level) { return energy * exp(level * -gain); };
  map(n, out, [=](V level) { return log(level + eps); }, smoothed);
  map(n, out, levelled, energies, out);
  if (power == 0) return map(n, out, [](V x) { return log1p(x); }, out);
  if (bias == 0) return map(n, out, [=](V x) { return pow(x, power); }, out);
  const V scale = pow(splat(bias), power);
  map(n, out, [=](V x) { return log1p(x * (1 / bias)); }, out);
  map(n, out, [=](V x) { return scale * expm1(x * power); }, out);
}

}  // namespace pv::PV_ISA
