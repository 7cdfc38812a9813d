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

constexpr std::string_view kLabelPrefix = "label ";

std::vector<std::string> take_names(std::string_view& bytes, Index n_outputs) {
  std::vector<std::string> names;
  while (length_of(names) < n_outputs) {
    const Index length = take<std::int32_t>(bytes, "name length", 1, 1024);
    require(length_of(bytes) >= length, "the weights are cut short");
    names.emplace_back(bytes.substr(0, length));
    bytes.remove_prefix(length);
  }
  return names;
}

// The first format stores no names, and always has these outputs.
std::vector<std::string> implied_names(Index n_outputs) {
  std::vector<std::string> names{"speech", "weight"};
  for (Index label = 0; length_of(names) < n_outputs; ++label)
    names.push_back(std::string(kLabelPrefix) + to_text(label));
  return names;
}

OutputPlaces places_of(const std::vector<std::string>& names) {
  const auto place_of = [&](const char* name) {
    require(std::count(names.begin(), names.end(), name) == 1, "the network needs one output '",
            name, "'");
    return std::find(names.begin(), names.end(), name) - names.begin();
  };
  OutputPlaces places{place_of("speech"), place_of("weight"), {}};
  for (Index i = 0; i < length_of(names); ++i)
    if (names[i].compare(0, kLabelPrefix.size(), kLabelPrefix) == 0) places.labels.push_back(i);
  require(!places.labels.empty(), "the network has no output for a label");
  return places;
}

}  // namespace

VoiceNetwork::VoiceNetwork(const KernelSet& kernels, std::string_view bytes)
    : kernels_(kernels), front_end_(log_bands(kernels)) {
  const bool named = bytes.substr(0, 4) == "PVN2";
  require(named || bytes.substr(0, 4) == "PVN1", "these are not the weights of a voice network");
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
    layer.n_inputs = n_inputs;
    layer.in_stride = in_stride;
    layer.out_stride = divide_up(channels, panel) * panel;
    layer.least = index + 1 < n_layers ? 0 : -std::numeric_limits<float>::infinity();

    const Index depth = layer.taps * n_inputs;
    require(length_of(bytes) >= (depth + 1) * channels * 4, "the weights are cut short");
    auto& table = tables_.emplace_back((depth + 1) * layer.out_stride);
    float* bias = table.data() + depth * layer.out_stride;
    for (Index row = 0; row < depth; ++row) {
      for (Index c = 0; c < channels; ++c) {
        float* panel_row = table.data() + (c / panel * depth + row) * panel;
        panel_row[c % panel] = take<float>(bytes, "weight", -1e6, 1e6);
      }
    }
    for (Index c = 0; c < channels; ++c) bias[c] = take<float>(bytes, "weight", -1e6, 1e6);
    layer.weights = table.data();
    layer.bias = bias;
    layers_.push_back(layer);
    n_inputs = channels;
    in_stride = layer.out_stride;
  }
  output_names_ = named ? take_names(bytes, n_inputs) : implied_names(n_inputs);
  require(bytes.empty(), "there are bytes after the weights");
  places_ = places_of(output_names_);
}

// Little speech gives less certainty, and some of the corpora's labels are simply wrong.
void VoiceNetwork::calibrate(double* values, double n_steps) const noexcept {
  const Index n = n_labels();
  const double factor = sharpness_ * n_steps / (n_steps + half_steps_);
  const double largest = *std::max_element(values, values + n);
  double sum = 0;
  for (Index k = 0; k < n; ++k) {
    values[k] = std::exp(factor * (values[k] - largest));
    sum += values[k];
  }
  for (Index k = 0; k < n; ++k) values[k] = wrong_share_ / n + (1 - wrong_share_) * values[k] / sum;
}

}  // namespace pv
