#include "voice/network.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/numbers.h"
#include "features/front_ends.h"

namespace pv {
namespace {

PlanPtr log_bands(const KernelSet& kernels) {
  KaldiOptions options;
  options.frame_length_ms = 1000.0 * VoiceNetwork::kWindow / VoiceNetwork::kRate;
  options.frame_shift_ms = 1000.0 * VoiceNetwork::kStep / VoiceNetwork::kRate;
  options.n_mels = VoiceNetwork::kBands;
  options.window_type = "hann";
  options.preemph_coeff = 0.9;
  options.low_freq = 40;
  options.high_freq = 7600;
  return make_features({&kernels, false}, kaldi_features(options));
}

// Every processor that pyvoice runs on is little-endian, as the format is.
template <class T>
T take(std::string_view& bytes, const char* name, double least, double most) {
  T value;
  require(bytes.size() >= sizeof value, "the weights are cut short");
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes.remove_prefix(sizeof value);
  require_within(name, value, least, most);
  return value;
}

}  // namespace

VoiceNetwork::VoiceNetwork(const KernelSet& kernels, std::string_view bytes)
    : kernels_(kernels), front_end_(log_bands(kernels)) {
  require(bytes.substr(0, 4) == "PVN1", "these are not the weights of a voice network");
  bytes.remove_prefix(4);
  const int n_layers = take<std::int32_t>(bytes, "layers", 1, 64);
  sharpness_ = take<float>(bytes, "sharpness", 0, 1e3);
  half_steps_ = take<float>(bytes, "half_steps", 0, 1e6);
  wrong_share_ = take<float>(bytes, "wrong_share", 0, 1);
  least_evidence_ = take<float>(bytes, "least_evidence", 0, 1e6);

  const Index panel = kernels.panel_channels;
  Index n_inputs = kBands, in_stride = kBands;
  for (int index = 0; index < n_layers; ++index) {
    ConvolutionView layer{};
    layer.taps = take<std::int32_t>(bytes, "taps", 1, 16);
    layer.dilation = take<std::int32_t>(bytes, "dilation", 1, 64);
    const Index channels = take<std::int32_t>(bytes, "channels", 3, 1024);
    layer.residual = take<std::int32_t>(bytes, "residual", 0, index > 0 && channels == n_inputs);
    layer.n_inputs = n_inputs, layer.in_stride = in_stride;
    layer.out_stride = divide_up(channels, panel) * panel;
    layer.least = index + 1 < n_layers ? 0 : -std::numeric_limits<float>::infinity();

    const Index depth = layer.taps * n_inputs;
    require(length_of(bytes) >= (depth + 1) * channels * 4, "the weights are cut short");
    auto& table = tables_.emplace_back((depth + 1) * layer.out_stride);
    for (Index row = 0; row <= depth; ++row)  // the last row is the bias
      for (Index c = 0; c < channels; ++c)
        table[row < depth ? (c / panel * depth + row) * panel + c % panel
                          : depth * layer.out_stride + c] = take<float>(bytes, "weight", -1e6, 1e6);
    layer.weights = table.data(), layer.bias = table.data() + depth * layer.out_stride;
    layers_.push_back(layer);
    n_inputs = channels, in_stride = layer.out_stride;
  }
  require(bytes.empty(), "there are bytes after the weights");
  n_labels_ = n_inputs - 2;
}

// Little speech gives less certainty, and some of the corpora's labels are simply wrong.
void VoiceNetwork::calibrate(double* values, double n_steps) const noexcept {
  const double factor = sharpness_ * n_steps / (n_steps + half_steps_);
  const double largest = *std::max_element(values, values + n_labels_);
  double sum = 0;
  for (Index k = 0; k < n_labels_; ++k) sum += values[k] = std::exp(factor * (values[k] - largest));
  for (Index k = 0; k < n_labels_; ++k)
    values[k] = wrong_share_ / n_labels_ + (1 - wrong_share_) * values[k] / sum;
}

}  // namespace pv
