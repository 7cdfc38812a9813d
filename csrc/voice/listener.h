// The voice network running over a stream. Once a listener exists, it never allocates or throws.
#pragma once

#include "voice/network.h"

namespace pv {

struct VoiceEstimate {
  // A label's number, or one of these.
  static constexpr Index kNoSpeech = -1, kUncertain = -2;
  Index label;
  double speech_seconds;
};

// `sums` holds steps of speech, their weight, and each label's weighted logits. Writes the labels'
// probabilities, which are NaN without speech.
VoiceEstimate estimate_from(const VoiceNetwork& network, const double* sums,
                            double* probabilities) noexcept;

class Listener {
 public:
  // A burst is speech-like sound with no long pause. It counts once there is enough evidence.
  enum Burst { none, doubtful, counted };

  explicit Listener(std::shared_ptr<const VoiceNetwork> network);

  Index max_steps(Index n_samples) const noexcept {
    return n_samples / VoiceNetwork::kStep + 1 + VoiceNetwork::kDelay;
  }

  // Unless `steps` is null, each finished step writes a row there: its Burst, then its share of
  // the `sums` of estimate_from. The result counts the rows.
  StreamResult process(const Chunk& chunk, float* steps) noexcept;
  StreamResult flush(float* steps) noexcept;
  StreamResult reset() noexcept;
  StreamResult estimate(VoiceEstimate* estimate, double* probabilities) noexcept;
  // The network's 2 + n_labels outputs for the last finished step.
  const float* outputs() const noexcept { return outputs_; }

 private:
  float* input_of(Index layer) noexcept;
  void level(float* bands, Index n_steps) noexcept;
  void advance(Index n_steps) noexcept;
  void tally(const float* outputs) noexcept;

  std::shared_ptr<const VoiceNetwork> network_;
  std::unique_ptr<Stream> front_end_;
  // For each layer, the past steps that it still needs, then a block of new ones.
  std::vector<AlignedVector<float>> buffers_;
  std::vector<double> sums_, burst_sums_;
  const float* outputs_;
  float* rows_ = nullptr;
  Index n_rows_ = 0, n_steps_ = 0, pause_ = 0;
  double evidence_ = 0;
  float peak_ = 0;
  Burst burst_ = none;
  bool flushed_ = false;
  Exclusive exclusive_;
};

}  // namespace pv
