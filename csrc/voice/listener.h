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

// Sums over some steps of speech.
struct Evidence {
  double steps = 0, weight = 0;
  std::vector<double> logits;  // of each label, times the step's weight

  void add(const Evidence& other) noexcept;
  void clear() noexcept;
};

// Writes the labels' probabilities, which are NaN without speech.
VoiceEstimate estimate_from(const VoiceNetwork& network, const Evidence& evidence,
                            double* probabilities) noexcept;

class Listener {
 public:
  // A burst is speech-like sound with no long pause. It counts once there is enough evidence.
  enum Burst { none, doubtful, counted };

  // What one step adds to the Evidence. In a row, each label's weighted logit follows.
  struct Step {
    float burst, speech, weight;
  };

  explicit Listener(std::shared_ptr<const VoiceNetwork> network);

  Index max_steps(Index n_samples) const noexcept {
    return n_samples / VoiceNetwork::kStep + 1 + VoiceNetwork::kDelay;
  }

  Index row_size() const noexcept { return sizeof(Step) / sizeof(float) + network_->n_labels(); }

  // Unless `steps` is null, each finished step writes a row there. The result counts the rows.
  StreamResult process(const Chunk& chunk, float* steps) noexcept;
  StreamResult flush(float* steps) noexcept;
  StreamResult reset() noexcept;
  StreamResult estimate(VoiceEstimate* estimate, double* probabilities) noexcept;
  // The last finished step's outputs, in the order of VoiceNetwork::output_names.
  const float* outputs() const noexcept { return outputs_; }

 private:
  float* input_of(Index layer) noexcept;
  void level(float* bands, Index n_steps) noexcept;
  void advance(Index n_steps) noexcept;
  void tally(const float* outputs) noexcept;
  void write_row() noexcept;

  std::shared_ptr<const VoiceNetwork> network_;
  std::unique_ptr<Stream> front_end_;
  // For each layer, the past steps that it still needs, then a block of new ones.
  std::vector<AlignedVector<float>> buffers_;
  Evidence step_, pending_, total_;  // pending in a burst that does not count yet
  const float* outputs_;
  float* rows_ = nullptr;
  Index n_rows_ = 0, n_steps_ = 0, pause_ = 0;
  double burst_logits_ = 0;
  float peak_ = 0;
  Burst burst_ = none;
  bool flushed_ = false;
  Exclusive exclusive_;
};

}  // namespace pv
