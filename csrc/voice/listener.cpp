#include "voice/listener.h"

#include <algorithm>
#include <cmath>
#include <cstring>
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

void Evidence::add(const Evidence& other) noexcept {
  steps += other.steps;
  weight += other.weight;
  for (Index k = 0; k < length_of(logits); ++k) logits[k] += other.logits[k];
}

void Evidence::clear() noexcept {
  steps = weight = 0;
  std::fill(logits.begin(), logits.end(), 0);
}

VoiceEstimate estimate_from(const VoiceNetwork& network, const Evidence& evidence,
                            double* probabilities) noexcept {
  const Index n = network.n_labels();
  for (Index k = 0; k < n; ++k) probabilities[k] = evidence.logits[k] / evidence.weight;
  if (evidence.steps == 0) return {VoiceEstimate::kNoSpeech, 0};
  network.calibrate(probabilities, evidence.steps);
  const Index best = std::max_element(probabilities, probabilities + n) - probabilities;
  return {probabilities[best] >= kSure ? best : VoiceEstimate::kUncertain,
          evidence.steps * Net::kStep / Net::kRate};
}

Listener::Listener(std::shared_ptr<const VoiceNetwork> network)
    : network_(std::move(network)),
      front_end_(network_->front_end().open_stream()),
      step_{0, 0, std::vector<double>(network_->n_labels())},
      pending_(step_),
      total_(step_) {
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
  const OutputPlaces& places = network_->places();
  const float speech_logit = outputs[places.speech];
  step_.clear();
  if (speech_logit > 0) {
    pause_ = 0;
    burst_logits_ += speech_logit;
    burst_ = burst_logits_ >= network_->least_evidence() ? counted : doubtful;
    step_.steps = 1;
    step_.weight = 1e-6 + logistic(speech_logit) * logistic(outputs[places.weight]);
    for (Index k = 0; k < network_->n_labels(); ++k)
      step_.logits[k] = step_.weight * outputs[places.labels[k]];
    pending_.add(step_);
  } else if (++pause_ > kLongestPause) {
    burst_ = none;
    burst_logits_ = 0;
    pending_.clear();
  }
  if (burst_ == counted) {
    total_.add(pending_);
    pending_.clear();
  }
  if (rows_) write_row();
}

void Listener::write_row() noexcept {
  const Step step{static_cast<float>(burst_), static_cast<float>(step_.steps),
                  static_cast<float>(step_.weight)};
  float* row = rows_ + n_rows_++ * row_size();
  std::memcpy(row, &step, sizeof step);
  std::copy(step_.logits.begin(), step_.logits.end(), row + sizeof step / sizeof *row);
}

StreamResult Listener::process(const Chunk& chunk, float* steps) noexcept {
  return exclusive_.run([&]() -> StreamResult {
    if (flushed_) return {StreamResult::flushed, 0};
    if (const Index bad = first_bad_sample(network_->kernels().f32, chunk); bad < chunk.length)
      return {StreamResult::bad_sample, bad};
    const FlushDenormals flush;
    rows_ = steps;
    n_rows_ = 0;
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
    rows_ = steps;
    n_rows_ = 0;
    std::fill_n(input_of(0), Net::kDelay * Net::kBands, 0.0f);
    if (!std::exchange(flushed_, true)) advance(Net::kDelay);
    return {StreamResult::ok, n_rows_};
  });
}

StreamResult Listener::reset() noexcept {
  return exclusive_.run([&] {
    for (auto& buffer : buffers_) std::fill(buffer.begin(), buffer.end(), 0.0f);
    pending_.clear();
    total_.clear();
    n_steps_ = pause_ = 0;
    burst_logits_ = peak_ = 0;
    burst_ = none;
    flushed_ = false;
    return front_end_->reset();
  });
}

StreamResult Listener::estimate(VoiceEstimate* estimate, double* probabilities) noexcept {
  return exclusive_.run([&]() -> StreamResult {
    *estimate = estimate_from(*network_, total_, probabilities);
    return {StreamResult::ok, 0};
  });
}

}  // namespace pv
