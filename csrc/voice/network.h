// The voice network's weights, read from the format in docs/voice-model.md. Immutable.
#pragma once

#include <string_view>

#include "base/aligned.h"
#include "plan.h"

namespace pv {

// Where each output that the core understands lies among the last layer's channels.
struct OutputPlaces {
  Index speech;               // the logit that the step is speech
  Index weight;               // the logit of how much the step counts
  std::vector<Index> labels;  // each label's logit
};

class VoiceNetwork {
 public:
  static constexpr Index kRate = 16000, kStep = 400, kWindow = 640, kBands = 80;
  // A step's outputs come this many steps later, once they have heard what follows.
  static constexpr Index kDelay = 8;

  VoiceNetwork(const KernelSet& kernels, std::string_view weights);
  VoiceNetwork(const VoiceNetwork&) = delete;

  const KernelSet& kernels() const { return kernels_; }
  const Plan& front_end() const { return *front_end_; }
  const std::vector<ConvolutionView>& layers() const { return layers_; }
  const std::vector<std::string>& output_names() const { return output_names_; }
  const OutputPlaces& places() const { return places_; }
  Index n_labels() const { return length_of(places_.labels); }
  // What a run of speech logits must add up to before it counts as speech.
  double least_evidence() const { return least_evidence_; }

  // Turns the labels' mean logits over some steps of speech into probabilities, in place.
  void calibrate(double* values, double n_steps) const noexcept;

 private:
  const KernelSet& kernels_;
  PlanPtr front_end_;
  std::vector<AlignedVector<float>> tables_;
  std::vector<ConvolutionView> layers_;
  std::vector<std::string> output_names_;
  OutputPlaces places_;
  double sharpness_, half_steps_, wrong_share_, least_evidence_;
};

}  // namespace pv
