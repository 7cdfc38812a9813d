// The bundled model, on a clip of synthetic speech.
#include <fstream>

#include "support.h"

static std::vector<int16_t> male_speech() {
  std::vector<int16_t> samples(24000);
  std::ifstream file(SPEECH_FILE, std::ios::binary);
  CHECK(file.read(reinterpret_cast<char*>(samples.data()), samples.size() * sizeof(int16_t)));
  return samples;
}

static pv_prediction heard(pv_voice* voice, const std::vector<int16_t>& samples, std::size_t step) {
  pv_prediction found;
  CHECK(pv_voice_reset(voice) == PV_OK);
  for (std::size_t at = 0; at < samples.size(); at += step)
    CHECK(pv_voice_process_int16(voice, &samples[at], std::min(step, samples.size() - at)) ==
          PV_OK);
  CHECK(pv_voice_flush(voice) == PV_OK && pv_voice_predict(voice, &found) == PV_OK);
  return found;
}

int main() {
  pv_voice *first, *voice;
  CHECK(pv_voice_create(&first, nullptr) == PV_OK);
  CHECK(pv_voice_create_like(first, &voice, nullptr) == PV_OK);
  pv_voice_destroy(first);

  const pv_prediction whole = heard(voice, male_speech(), 24000);
  const pv_prediction chunked = heard(voice, male_speech(), 161);
  CHECK(whole.label == PV_MALE && whole.p_female < 0.3 && whole.speech_seconds > 1);
  CHECK(chunked.p_female == whole.p_female && chunked.speech_seconds == whole.speech_seconds);
  const pv_prediction silent = heard(voice, std::vector<int16_t>(4000), 4000);
  CHECK(silent.label == PV_NO_SPEECH && std::isnan(silent.p_female) && silent.speech_seconds == 0);

  const float bad = NAN;
  CHECK(pv_voice_process(voice, &bad, 1) == PV_FLUSHED && pv_voice_reset(voice) == PV_OK);
  CHECK(pv_voice_process(voice, &bad, 1) == PV_BAD_SAMPLE);
  CHECK(pv_voice_process(voice, nullptr, 0) == PV_OK);
  CHECK(pv_voice_process(voice, nullptr, 1) == PV_BAD_ARGUMENT);
  CHECK(pv_voice_process(nullptr, &bad, 1) == PV_BAD_ARGUMENT);
  CHECK(pv_voice_predict(voice, nullptr) == PV_BAD_ARGUMENT);
  pv_voice_destroy(voice);
  CHECK(pv_voice_create_like(nullptr, &voice, nullptr) == PV_BAD_ARGUMENT && !voice);
}
