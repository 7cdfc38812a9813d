#include "bundled_weights.h"
#include "capi/boundary.h"
#include "voice/listener.h"

using namespace pv;
using namespace pv::capi;

struct pv_voice {
  explicit pv_voice(std::shared_ptr<const VoiceNetwork> shared)
      : network(shared), listener(std::move(shared)) {}
  std::shared_ptr<const VoiceNetwork> network;
  Listener listener;
};

namespace {

constexpr Index kLabels = 2;

pv_status listen(pv_voice* voice, const Chunk& chunk) {
  if (!voice || !is_readable(chunk)) return PV_BAD_ARGUMENT;
  return status_of(voice->listener.process(chunk, nullptr));
}

}  // namespace

pv_status pv_voice_create(pv_voice** voice, pv_error* error) {
  return create(voice, error, [] {
    const std::string_view weights(kBundledWeights, sizeof kBundledWeights - 1);
    auto network = std::make_shared<const VoiceNetwork>(default_kernels(), weights);
    require(network->n_labels() == kLabels, "the library was built with a model of ",
            network->n_labels(), " labels; pv_voice needs female and male");
    return network;
  });
}

pv_status pv_voice_create_like(const pv_voice* like, pv_voice** voice, pv_error* error) {
  return create(voice, error, [&] {
    require(like != nullptr, "like is NULL; give a voice");
    return like->network;
  });
}

void pv_voice_destroy(pv_voice* voice) { delete voice; }

pv_status pv_voice_process(pv_voice* voice, const float* samples, size_t n_samples) {
  return listen(voice, {samples, SampleType::float32, static_cast<Index>(n_samples)});
}

pv_status pv_voice_process_int16(pv_voice* voice, const int16_t* samples, size_t n_samples) {
  return listen(voice, {samples, SampleType::int16, static_cast<Index>(n_samples)});
}

pv_status pv_voice_flush(pv_voice* voice) {
  return voice ? status_of(voice->listener.flush(nullptr)) : PV_BAD_ARGUMENT;
}

pv_status pv_voice_reset(pv_voice* voice) {
  return voice ? status_of(voice->listener.reset()) : PV_BAD_ARGUMENT;
}

pv_status pv_voice_predict(pv_voice* voice, pv_prediction* prediction) {
  if (!voice || !prediction) return PV_BAD_ARGUMENT;
  constexpr pv_label labels[] = {PV_UNCERTAIN, PV_NO_SPEECH, PV_FEMALE, PV_MALE};
  VoiceEstimate found;
  double shares[kLabels];
  const pv_status status = status_of(voice->listener.estimate(&found, shares));
  if (status == PV_OK)
    *prediction = {labels[found.label - VoiceEstimate::kUncertain], shares[0],
                   found.speech_seconds};
  return status;
}
