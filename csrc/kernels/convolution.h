// A layer of the voice network: a convolution over time, one step's channels after another.
#pragma once

#include "kernels/simd.h"

namespace pv::PV_ISA {

constexpr int kPanelVectors = kRegisters == 32 ? 4 : 2;
constexpr int kPanelChannels = kPanelVectors * kLanes<float>;
// With a panel's weights and one input, the sums of this many steps fill the registers.
constexpr int kPanelSteps = kVectorBytes == 16 ? 5 : 6;

// Each sum runs in one order whatever kSteps is, so chunking cannot change a bit.
template <int kSteps>
PV_INLINE void convolve_panel(const ConvolutionView& layer, Index channel, const float* in,
                              float* out) {
  constexpr int lanes = kLanes<float>;
  Vec<float> sums[kSteps][kPanelVectors];
  repeat<kSteps>([&](auto t) {
    repeat<kPanelVectors>([&](auto v) { sums[t][v] = load(layer.bias + channel + v * lanes); });
  });
  const float* weights = layer.weights + channel * layer.taps * layer.n_inputs;
  for (Index tap = 0; tap < layer.taps; ++tap) {
    const float* x = in - (layer.taps - 1 - tap) * layer.dilation * layer.in_stride;
    for (Index i = 0; i < layer.n_inputs; ++i, weights += kPanelChannels) {
      Vec<float> w[kPanelVectors];
      repeat<kPanelVectors>([&](auto v) { w[v] = pinned(load(weights + v * lanes)); });
      repeat<kSteps>([&](auto t) {
        const Vec<float> value = splat(x[t * layer.in_stride + i]);
        repeat<kPanelVectors>([&](auto v) { sums[t][v] += value * w[v]; });
      });
    }
  }
  repeat<kSteps>([&](auto t) {
    repeat<kPanelVectors>([&](auto v) {
      Vec<float> y = max(sums[t][v], splat(layer.least));
      if (layer.residual) y += load(in + t * layer.in_stride + channel + v * lanes);
      store(out + t * layer.out_stride + channel + v * lanes, y);
    });
  });
}

PV_FLATTEN inline void convolve(const ConvolutionView& layer, const float* in, Index n_steps,
                                float* out) {
  for (Index channel = 0; channel < layer.out_stride; channel += kPanelChannels) {
    Index t = 0;
    const auto run = [&](auto steps) {
      for (; t + steps <= n_steps; t += steps)
        convolve_panel<steps.value>(layer, channel, in + t * layer.in_stride,
                                    out + t * layer.out_stride);
    };
    run(Constant<kPanelSteps>{});
    run(Constant<2>{});
    run(Constant<1>{});
  }
}

}  // namespace pv::PV_ISA
