#include "voice/listener.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/denormals.h"
#include "base/numbers.h"

namespace pv {
namespace {

using Net = VoiceNetwork;

constexpr Index kBlock = 48, kLongestPause = 12;
// In natural logarithms of power: the range shown, the peak's fall per step, and its lowest value.
constexpr float kRange = 14, kFall = 0.06f, kQuietest = 2;
constexpr double kSure = 0.7;

Index history_of(const ConvolutionView& layer) {
  return (layer.taps - 1) * layer.dilation * layer.in_stride;
}

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

}  // namespace

VoiceEstimate estimate_from(const VoiceNetwork& network, const double* sums,
                            double* probabilities) noexcept {
  const Index n = network.n_labels();
  for (Index k = 0; k < n; ++k) probabilities[k] = sums[2 + k] / sums[1];
  if (sums[0] == 0) return {VoiceEstimate::kNoSpeech, 0};
  network.calibrate(probabilities, sums[0]);
  const Index best = std::max_element(probabilities, probabilities + n) - probabilities;
  return {probabilities[best] >= kSure ? best : VoiceEstimate::kUncertain,
          sums[0] * Net::kStep / Net::kRate};
}

Listener::Listener(std::shared_ptr<const VoiceNetwork> network)
    : network_(std::move(network)),
      front_end_(network_->front_end().open_stream()),
      sums_(2 + network_->n_labels()),
      burst_sums_(sums_) {
  for (const ConvolutionView& layer : network_->layers())
    buffers_.emplace_back(history_of(layer) + kBlock * layer.in_stride);
  buffers_.emplace_back(kBlock * network_->layers().back().out_stride);
  outputs_ = buffers_.back().data();
}

float* Listener::input_of(Index layer) noexcept {
  const auto& layers = network_->layers();
  return buffers_[layer].data() + (layer < length_of(layers) ? history_of(layers[layer]) : 0);
}

// Levels count from a peak that falls slowly, so that gain makes no difference.
void Listener::level(float* bands, Index n_steps) noexcept {
  for (Index t = 0; t < n_steps; ++t, bands += Net::kBands) {
    peak_ = std::max({peak_ - kFall, kQuietest, *std::max_element(bands, bands + Net::kBands)});
    const float floor = peak_ - kRange;
    for (Index i = 0; i < Net::kBands; ++i) bands[i] = (bands[i] - floor) * (1 / kRange);
    network_->kernels().f32.clamp_below(bands, Net::kBands, 0);
  }
}

void Listener::advance(Index n_steps) noexcept {
  const auto& layers = network_->layers();
  for (Index i = 0; n_steps > 0 && i < length_of(layers); ++i) {
    network_->kernels().convolve(layers[i], input_of(i), n_steps, input_of(i + 1));
    const float* kept = buffers_[i].data() + n_steps * layers[i].in_stride;
    std::copy(kept, kept + history_of(layers[i]), buffers_[i].data());
  }
  for (Index t = 0; t < n_steps; ++t)
    if (++n_steps_ > Net::kDelay) tally(buffers_.back().data() + t * layers.back().out_stride);
}

void Listener::tally(const float* outputs) noexcept {
  outputs_ = outputs;
  const bool speech = outputs[0] > 0;
  pause_ = speech ? 0 : pause_ + 1;
  if (pause_ > kLongestPause) {
    burst_ = none, evidence_ = 0;
    std::fill(burst_sums_.begin(), burst_sums_.end(), 0);
  }
  if (speech) {
    evidence_ += outputs[0];
    burst_ = evidence_ >= network_->least_evidence() ? counted : doubtful;
  }
  const Index n = length_of(sums_);
  float* row = rows_ ? rows_ + n_rows_++ * (1 + n) : nullptr;
  if (row) row[0] = burst_;
  const double weight = speech ? 1e-6 + logistic(outputs[0]) * logistic(outputs[1]) : 0;
  for (Index i = 0; i < n; ++i) {
    const double share = i == 0 ? speech : i == 1 ? weight : weight * outputs[i];
    if (row) row[1 + i] = static_cast<float>(share);
    burst_sums_[i] += share;
    if (burst_ == counted) sums_[i] += std::exchange(burst_sums_[i], 0);
  }
}

StreamResult Listener::process(const Chunk& chunk, float* steps) noexcept {
  return exclusive_.run([&]() -> StreamResult {
    if (flushed_) return {StreamResult::flushed, 0};
    if (const Index bad = first_bad_sample(network_->kernels().f32, chunk); bad < chunk.length)
      return {StreamResult::bad_sample, bad};
    const FlushDenormals flush;
    rows_ = steps, n_rows_ = 0;
    for (Index begin = 0; begin < chunk.length; begin += kBlock * Net::kStep) {
      const Chunk part = chunk.part(begin, std::min(kBlock * Net::kStep, chunk.length - begin));
      const Index n = front_end_->process(part, {input_of(0), Net::kBands, true}, kBlock).count;
      level(input_of(0), n);
      advance(n);
    }
    return {StreamResult::ok, n_rows_};
  });
}

// Silence is fed in after the front end, where a DC offset cannot make a click of it.
StreamResult Listener::flush(float* steps) noexcept {
  return exclusive_.run([&]() -> StreamResult {
    const FlushDenormals flush;
    rows_ = steps, n_rows_ = 0;
    std::fill_n(input_of(0), Net::kDelay * Net::kBands, 0.0f);
    if (!std::exchange(flushed_, true)) advance(Net::kDelay);
    return {StreamResult::ok, n_rows_};
  });
}

StreamResult Listener::reset() noexcept {
  return exclusive_.run([&] {
    for (auto& buffer : buffers_) std::fill(buffer.begin(), buffer.end(), 0.0f);
    for (auto* sums : {&sums_, &burst_sums_}) std::fill(sums->begin(), sums->end(), 0);
    n_steps_ = pause_ = 0, evidence_ = peak_ = 0, burst_ = none, flushed_ = false;
    return front_end_->reset();
  });
}

StreamResult Listener::estimate(VoiceEstimate* estimate, double* probabilities) noexcept {
  return exclusive_.run([&]() -> StreamResult {
    *estimate = estimate_from(*network_, sums_.data(), probabilities);
    return {StreamResult::ok, 0};
  });
}

}  // namespace pv
